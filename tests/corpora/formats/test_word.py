import io

import docx
import pytest

from corpora.formats import ReadOptions
from tests.corpora.formats.samples import document, problems, reading, zipped

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OLD = b"\xd0\xcf\x11\xe0" + bytes(100)


def word(body):
    return zipped({"word/document.xml": f'<document xmlns="{NAMESPACE}">{body}</document>'})


def run(text):
    return f"<r><t>{text}</t></r>"


def test_paragraphs_and_cells_are_read_in_order_also_inside_a_zip():
    written = docx.Document()
    written.add_heading("Müller’s zoo")
    written.add_paragraph()
    table = written.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Animals"
    table.cell(1, 0).text, table.cell(1, 1).text = "Lions", "Bears"
    written.add_paragraph("They\tsleep.\nAll day.").paragraph_format.tab_stops.add_tab_stop(99)
    written.save(saved := io.BytesIO())
    zoo = document({"texts.zip": zipped({"zoo.docx": saved.getvalue(), "~$zoo.docx": "lock"})})
    assert zoo.text == "Müller’s zoo\n\nAnimals\n\nLions\n\nBears\n\nThey\tsleep.\nAll day."


def test_tracked_changes_are_accepted_and_hidden_text_is_left_out():
    body = (
        f"<p><pPr><rPr><del/></rPr></pPr>{run('Lions ')}<moveFrom>{run('often ')}</moveFrom></p>"
        f"<p><del><r><delText>sleep</delText></r></del><ins>{run('hunt')}</ins>"
        f"<r><rPr><vanish/></rPr><t>secret</t></r><hyperlink>{run('.')}</hyperlink></p>"
        f"<tbl><tr><trPr><del/></trPr><tc><p>{run('Gone')}</p></tc></tr></tbl>"
    )
    found = reading({"a.docx": word(body)})
    assert found.documents[0].text == "Lions hunt."
    assert found.notes == ["a.docx: tracked changes were read as accepted"]


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<txbxContent><p>{run('Aside')}</p></txbxContent>"
    body = f"<p>{run('Lions ')}<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r>{run('eat')}"
    assert document({"a.docx": word(body + "</p>")}).text == "Lions eat\n\nAside"


def test_paragraphs_can_be_clauses():
    body = f"<p>{run('She left')}</p><p>{run('as it rained.')}</p>"
    found = document({"a.docx": word(body)}, options=ReadOptions(one_per_line=True))
    assert [(each.begin, each.end) for each in found.segments] == [(0, 8), (9, 22)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", OLD, "save it as .docx"),
        ("a.docx", OLD + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("a.docx", word("<p/>")[:-30], "damaged"),
        ("a.docx", word("<p>"), "damaged"),
        ("a.docx", word("<p/>"), "has no text"),
        ("a.docx", word("<p>" * 300 + "</p>" * 300), "nested more than 200"),
        ("a.docx", word(" " * 21 * 2**20), "expands to more than"),
    ],
    ids=["old", "password", "cut off", "malformed", "blank", "deep", "inflated"],
)
def test_a_document_that_cannot_be_read_says_why(name, content, cause):
    (problem,) = problems({name: content})
    assert cause in problem
