import pytest

from corpora.formats import BadInput, ReadOptions, SourceFile, read
from tests.corpora.formats.samples import rows_by_file

TABLE = 'filename|id|note\na.txt|007|"one, two;\n""three"""\nb.txt|8|NA\n'
ROWS = {"a.txt": {"id": "007", "note": 'one, two;\n"three"'}, "b.txt": {"id": "8", "note": "NA"}}


def rows(content):
    return rows_by_file("t.csv", content)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("above", ["", "sep=;\n", '"Our corpus|2024\n||\n\n'])
def test_delimiters_and_titles_do_not_change_the_rows(delimiter, above):
    assert rows((above + TABLE).replace("|", delimiter)) == ROWS


def test_empty_rows_empty_columns_and_repeated_headers_are_passed_over():
    assert rows(",file,genre,\r\r,,,\r,file,genre,\r,a, news \r") == {"a": {"genre": "news"}}


def test_a_quotation_mark_is_text_in_a_tab_separated_table_without_quoting():
    assert rows('file\ttitle\na\t"Run," she said\n') == {"a": {"title": '"Run," she said'}}


def test_a_quotation_that_runs_over_two_rows_of_such_a_table_does_not_join_them():
    found = rows('file\tclause\na\t"We ran\nb\tas it rained."\n')
    assert found == {"a": {"clause": '"We ran'}, "b": {"clause": 'as it rained."'}}


def test_a_long_cell_is_read():
    assert len(rows("file,note\na," + "x" * 200_000)["a"]["note"]) == 200_000


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("genre,year\nnews,2024", "t.csv: the table needs a header"),
        ("file,Genre,genre\na,b,c", 't.csv, line 1: two columns are named "genre"'),
        ('Title\nfile,genre\na,"x\ny"\nb,c,d', "t.csv, line 5: the row has more cells"),
        ('file,genre\na,"news\nb,blog', "t.csv, line 2: a quoted cell is not closed"),
    ],
)
def test_a_broken_table_is_refused_with_its_line(content, problem):
    with pytest.raises(BadInput, match=problem):
        rows(content)


def test_an_unknown_column_of_labels_is_asked_about_even_if_no_field_leads():
    file = SourceFile("a.csv", b"id,text,annotator,guess\n1,Owls,P1,bird\n1,Owls,P2,fish\n")
    with pytest.raises(BadInput, match="which column holds the labels"):
        read([file], options=ReadOptions(fields={"kind": "Kind"}))
