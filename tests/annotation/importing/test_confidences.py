"""A model's labels keep their confidence, whichever way they come and go."""

import pytest

from annotation import exporting, importing
from annotation.importing import model_labels
from annotation.models import Item, Judgment
from corpora.formats import BadInput, SourceFile
from tests.api.calls import Api
from tests.cast import STATE, Team, document


def table(*cells):
    rows = "".join(f"lion;{number};STATE;{cell}\n" for number, cell in enumerate(cells, 1))
    return SourceFile("bot.csv", f"document;number;se_type;Confidence\n{rows}".encode())


def stored(project):
    given = Judgment.objects.filter(member__project=project, member__kind="model")
    return list(given.order_by("item__number").values_list("confidence", flat=True))


def imported(project, file, **options):
    reading = importing.read_files([file], options, project.scheme, project)
    importing.import_reading(project.imports.create(title="test", options=options), reading)


@pytest.fixture
def lions(team):
    team.add(document("lion", 6))
    return team


def test_a_table_gives_confidences_as_programs_and_spreadsheets_write_them(lions):
    model_labels.import_tables(lions.project, "Bot", table("0", "0,125", "85%", "1e-05", "", "NA"))
    assert stored(lions.project) == [0, 0.125, 0.85, 1e-05, None, None]
    assert all(item.metadata == {} for item in Item.objects.all())


@pytest.mark.parametrize("cell", ["85", "-0.1", "high", "inf"])
def test_what_is_no_confidence_is_refused_with_its_line(lions, cell):
    with pytest.raises(BadInput, match=f'line 3: a confidence is .* "{cell}"'):
        model_labels.import_tables(lions.project, "Bot", table("1", cell))
    assert stored(lions.project) == []


def test_a_persons_confidence_and_an_ignored_one_may_be_anything(lions):
    imported(lions.project, table("high"), annotator="Cleo")
    imported(lions.project, table("85"), annotator="Bot", model=True, ignore=["Confidence"])
    assert list(Judgment.objects.values_list("confidence", flat=True)) == [None, None]


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_confidences_go_from_the_api_through_an_export_to_another_project(lions, format):
    def exported():
        options = exporting.Options(format, "judgments", "long")
        return b"".join(exporting.write(exporting.Export(lions.project), options))

    lions.label(lions.ann, [STATE] * 6)
    assert b"confidence" not in exported()
    api, entries = Api(lions.lena), [{"item": lions.item(n).pk, "values": STATE} for n in (1, 2)]
    for confidence, status in [(1.5, 422), ("nan", 422), (0.25, 200)]:
        entries[0]["confidence"] = confidence
        reply = api.post("model-judgments/", {"model": "Bot", "judgments": entries})
        assert reply.status_code == status
    given = api.results("judgments/", annotator="Bot")
    assert [each["confidence"] for each in given] == [0.25, None]

    other = Team.create(name="Tigers").project
    imported(other, SourceFile(f"export.{format}", exported()))
    assert stored(other) == [0.25, None]
