import pytest

from corpora.formats import BadInput, collect, read
from tests.corpora.formats.samples import (
    GENERICS,
    TEXT,
    file,
    names,
    problems,
    reading,
    segment,
    xml,
)


def write(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(f"The text of {path}.")


def test_plain_texts_come_in_name_order_and_still_need_segmenting():
    result = reading({"d": "D", "c.md": "C", "b.v2.TEXT": "B", "z/a.txt": "A"})
    assert [document.name for document in result.documents] == ["a", "b.v2", "c", "d"]
    assert all(document.segments is None for document in result.documents)
    assert (result.notes, result.suggested_scheme) == ([], None)


def test_folders_and_extensions_stay_only_to_tell_documents_apart():
    paths = ["c/x/a.txt", "c/y/a.txt", "c/y/b.txt", "c/d.txt", "c/d.md"]
    assert names(dict.fromkeys(paths, TEXT)) == ["b", "d.md", "d.txt", "x/a", "y/a"]


def test_uploads_of_one_name_are_numbered_unless_they_are_the_same_file():
    result = read([file("a.txt", "One"), file("a.txt", "Two"), file("a.txt", "One")])
    assert [(d.name, d.text) for d in result.documents] == [("a", "One"), ("a (2)", "Two")]


def test_unknown_files_in_a_folder_are_skipped_with_a_note():
    result = reading({"c/a.txt": TEXT, "c/b.png": b"\x89PNG", "c/pom.xml": "<project/>"})
    assert result.notes == ["c/b.png, c/pom.xml: skipped, because the format is not known"]


def test_an_unknown_file_given_directly_is_a_problem():
    (problem,) = problems({"a.txt": TEXT, "b.json": "{}"})
    assert problem.startswith("b.json: the file is not recognised as")


def test_an_import_without_a_document_is_a_problem():
    (problem,) = problems({"photos/a.png": b"\x89PNG"})
    assert problem.startswith("photos: there is no document to import")


def test_the_problems_of_all_files_are_reported_together():
    assert problems({"c/a.txt": "", "c/b.zip": "text", "c/c.csv": "", "c/d.txt": TEXT}) == [
        "c/a.txt: the file is empty",
        "c/b.zip: the zip is damaged or is not a zip",
        "c/c.csv: the file is empty",
    ]


def test_a_bare_text_among_annotated_documents_gets_a_note():
    notes = reading({"c/lions.csv": GENERICS, "c/README.md": "About"}).notes
    assert notes == ["c/README.md: read as plain text, with no annotations"]


def test_labels_of_two_schemes_are_not_mixed():
    (problem,) = problems({"a.xml": xml(segment(0, 5)), "a.txt": TEXT, "b.csv": GENERICS})
    assert "import them apart" in problem


def test_collected_files_are_sorted_and_named_from_the_given_folder(tmp_path):
    write(tmp_path, "z.txt", "c/b.txt", "c/sub/a.txt", "c/.git/config", "c/Thumbs.db")
    files = collect([str(tmp_path / "z.txt"), tmp_path / "c", tmp_path / "c/b.txt"])
    assert [file.name for file in files] == ["c/b.txt", "c/sub/a.txt", "z.txt"]


def test_collected_namesakes_keep_their_folders(tmp_path):
    write(tmp_path, "x/a.txt", "y/a.txt")
    files = collect([tmp_path / "x/a.txt", tmp_path / "y/a.txt"])
    assert [document.name for document in read(files).documents] == ["x/a", "y/a"]


def test_a_loop_of_links_is_walked_once(tmp_path):
    write(tmp_path, "c/a.txt")
    (tmp_path / "c/again").symlink_to(tmp_path / "c")
    assert len(collect([tmp_path / "c"])) == 1


def test_every_missing_path_is_named(tmp_path):
    with pytest.raises(BadInput, match="no such file or folder") as raised:
        collect([tmp_path / "a", tmp_path / "b"])
    assert len(raised.value.problems) == 2


def test_an_empty_folder_is_a_problem(tmp_path):
    with pytest.raises(BadInput, match="no file in it"):
        collect([tmp_path])
