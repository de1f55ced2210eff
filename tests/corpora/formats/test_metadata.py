import pytest

from corpora.formats import KnownDocument, ReadOptions
from tests.corpora.formats.samples import TEXT, document, file, problems, reading


def metadata(contents):
    return {found.name: found.metadata for found in reading(contents).documents}


def test_a_table_among_the_files_describes_the_documents():
    table = "FILENAME\tGENRE\tWIKI CATEGORY\na.txt\twiki\tanimals\nb.txt\tblog\t\n"
    assert metadata({"c/raw/a.txt": TEXT, "c/raw/b.txt": TEXT, "c/categories.csv": table}) == {
        "a": {"genre": "wiki", "wiki_category": "animals"},
        "b": {"genre": "blog"},
    }


@pytest.mark.parametrize("written", ["a.1.txt", "a.1", "A.1.TXT", "a.1.xml", "texts\\a.1.txt"])
def test_a_row_may_name_its_file_in_several_ways(written):
    assert metadata({"a.1.txt": TEXT, "m.csv": f"File name,genre\n{written},news"}) == {
        "a.1": {"genre": "news"}
    }


@pytest.mark.parametrize(
    "tables",
    [
        {"m.csv": "file,n\nx/a.txt,1\ny/a.txt,2"},
        {"x/m.csv": "file,n\na.txt,1", "y/m.csv": "file,n\na.txt,2"},
    ],
)
def test_folders_tell_namesakes_apart(tables):
    found = metadata({"x/a.txt": TEXT, "y/a.txt": TEXT} | tables)
    assert found == {"x/a": {"n": "1"}, "y/a": {"n": "2"}}


@pytest.mark.parametrize(
    "texts", [{"x/a.txt": TEXT, "y/a.txt": TEXT}, {"t.csv": "document,text\nx/a,One.\ny/a,Two."}]
)
def test_a_row_with_a_folder_is_not_about_a_namesake_in_another(texts):
    assert metadata(texts | {"m.csv": "file,n\nx/a.txt,1"}) == {"x/a": {"n": "1"}, "y/a": {}}


def test_a_table_describes_a_document_of_the_project_whose_name_has_a_folder():
    options = ReadOptions(find_document={"x/a": KnownDocument("x/a", TEXT, {})}.get)
    assert document({"m.csv": "file,n\nx/a,1"}, options=options).metadata == {"n": "1"}


def test_a_given_table_wins_over_a_found_one():
    contents = {"a.txt": TEXT, "found.csv": "file,genre,year\na,blog,2024"}
    given = file("given.txt", "file,genre\na,news")
    assert document(contents, metadata=given).metadata == {"genre": "news", "year": "2024"}


def test_values_that_look_the_same_are_the_same():
    table = "file,genre\na,cafe\u0301\u00a0talk"
    assert metadata({"a.txt": TEXT, "m.csv": table}) == {"a": {"genre": "café talk"}}


def test_rows_without_a_document_give_one_note():
    table = "file,n\n" + "".join(f"{name},1\n" for name in "abcdef")
    notes = reading({"a.txt": TEXT, "m.csv": table}).notes
    assert notes == ["m.csv: no document matches b, c, d and 2 more"]


def test_rows_that_contradict_each_other_are_a_problem():
    assert problems({"a.txt": TEXT, "m.csv": "file,n\na,1\na,1\na,2"}) == [
        'm.csv, line 4: "a" has other values in an earlier row'
    ]
