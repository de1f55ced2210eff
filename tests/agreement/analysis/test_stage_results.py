import csv
import io
import json
import random

import pytest
from django.utils import timezone
from nltk.metrics import AnnotationTask

from agreement import estimates, reports
from agreement.snapshots import refreshing
from annotation import anaphors, exporting
from annotation.gold import rulings
from annotation.items import changes
from annotation.models import Batch, Gold, Item, Judgment, Member, Passage
from annotation.projects import lifecycle
from common.errors import Refused
from corpora.formats import SourceDocument
from jobs.running import run_pending
from tests.cast import EVENT, STATE, Team, document
from tests.gold_page import previewed

TEXT = "It rained. The old bridge will close in May. Traders regret this decision. "
RAIN, BRIDGE = (0, 10, "-2"), (11, 44, "-1")
CLAUSE, CLOSING, SUBJECT = (11, 43, "S"), (26, 43, "VP"), (11, 25, "NP")
VERDICTS = ["perfectly", "reasonably", "implicitly", "not_at_all"]
ON_THE_SLIDES = [[171, 44, 11, 7], [12, 27, 7, 4], [2, 4, 6, 1], [1, 2, 0, 1]]


@pytest.fixture
def team(db):
    team = Team.create("shell-nouns")
    team.crowd = workers(team, 4)
    lifecycle.configure(team.project, overlap=4)
    return team


def workers(team, count):
    return [
        team.project.members.create(name=f"worker {n}", is_worker=True, is_annotator=True)
        for n in range(count)
    ]


def find(team, count, name="bridge", **metadata):
    team.add(SourceDocument(name, TEXT * count, f"{name}.txt", metadata))
    places = [(n * len(TEXT) + 60, n * len(TEXT) + 73) for n in range(count)]
    found = [(place, {"noun": "decision"}) for place in places]
    return anaphors.add(team.project.documents.get(name=name), found)


def pick(item, answer):
    if answer == "none":
        return answer
    begin, end, kind = answer
    shift = item.begin - 60
    return {"begin": shift + begin, "end": shift + end, "text": TEXT[begin:end], "type": kind}


def store(team, judged, kind="main"):
    """Submit `(item, member, values)` in bulk, and count them."""
    round, now = team.project.round(kind), timezone.now()
    passage_of = dict(Passage.items.through.objects.values_list("item", "passage"))
    batches = Batch.objects.bulk_create(
        Batch(passage_id=passage_of[item.pk], member=member, state="submitted")
        for item, member, _ in judged
    )
    Judgment.objects.bulk_create(
        Judgment(batch=batch, item=item, member=who, values=values, round=round, submitted_at=now)
        for batch, (item, who, values) in zip(batches, judged, strict=True)
    )
    changes.announce(team.project.pk, team.project.documents.all())
    run_pending()


def answer(team, stage, ballots):
    field = ["sentence", "antecedent", "verdict"][stage]
    people = [team.ann, team.ben] if stage == 2 else team.crowd
    items = Item.objects.of(team.project).filter(stage=stage).order_by("begin")
    judged = [
        (item, member, {field: [given] if stage == 2 else pick(item, given)})
        for item, ballot in zip(items, ballots, strict=True)
        for member, given in zip(people, ballot, strict=False)
    ]
    store(team, judged)


def report(team):
    refreshing.recount(team.project)
    return json.loads(reports.write(team.project, "json"))


def figure(data, field, measure):
    (found,) = (f for f in data["figures"] if (f["field"], f["measure"]) == (field, measure))
    return found


@pytest.fixture
def study(team):
    """Seven anaphors, which end in every way there is."""
    find(team, 7)
    agreed = [[BRIDGE] * 4] * 3 + [[BRIDGE] * 3 + [RAIN]]
    answer(team, 0, [*agreed, ["none"] * 4, [BRIDGE, BRIDGE, RAIN, RAIN], [BRIDGE]])
    sure = [CLAUSE] * 3 + [CLOSING]
    answer(team, 1, [sure, sure, [CLOSING] * 4, [CLAUSE, CLOSING, SUBJECT, "none"]])
    answer(team, 2, [VERDICTS[:2], ["not_at_all"] * 2, ["perfectly", "not_at_all"]])
    return team


def test_the_experts_table_on_the_slides_gives_its_kappa_and_its_share(team):
    team.add(SourceDocument("bridge", TEXT * 5, "bridge.txt"))
    text = team.project.documents.get()
    pairs = [
        (VERDICTS[row], VERDICTS[column])
        for row, counts in enumerate(ON_THE_SLIDES)
        for column, count in enumerate(counts)
        for _ in range(count)
    ]
    items = Item.objects.bulk_create(
        Item(document=text, number=n + 1, begin=n, end=n + 1, overlap=2, stage=2)
        for n in range(len(pairs))
    )
    passages = Passage.objects.bulk_create(
        Passage(round=team.project.main_round, document=text, overlap=2, stage=2) for _ in items
    )
    Passage.items.through.objects.bulk_create(
        Passage.items.through(item=item, passage=passage)
        for item, passage in zip(items, passages, strict=True)
    )
    answer(team, 2, pairs)
    data = report(team)
    assert round(figure(data, "verdict", "cohen_kappa")["value"], 4) == 0.3286
    assert figure(data, "verdict", "share_acceptable")["value"] == 284 / 300
    paper = reports.write(team.project, "markdown")
    assert "κ is 0.3286. In 94.7% of 300, no expert said “not at all”" in paper


def test_the_funnel_accounts_for_every_anaphor_once(study):
    data = report(study)
    assert data["found"] == 7
    assert [list(each["fates"].values()) for each in data["stages"]] == [
        [4, 1, 1, 1],
        [3, 0, 1, 0],
        [1, 0, 1, 1],
    ]
    assert data["stages"][1]["confidence"] == [0, 0, 1, 0, 0, 0, 0, 2, 0, 1]
    assert data["winners"]["antecedent"] == {"S": 2, "VP": 1}
    assert [list(row.values())[2:] for row in data["left_out"]] == [[0, 0, 0]]
    paper = reports.write(study.project, "markdown")
    assert "The corpus has 7 anaphors" in paper
    assert "2 annotators and 4 crowd workers judged 7 anaphors" in paper


def test_the_alphas_are_those_of_nltk(team):
    choose = random.Random(8).choices
    find(team, 12)
    answer(team, 0, sentences := [[BRIDGE] * 3 + choose([BRIDGE, RAIN, "none"]) for _ in range(12)])
    answer(team, 1, words := [choose([CLAUSE, CLOSING, SUBJECT, "none"], k=4) for _ in range(12)])
    tokens = {CLAUSE: range(7), CLOSING: range(3, 7), SUBJECT: range(3)}

    def positions(item, given):
        return frozenset([given] if given == "none" else [(item, n) for n in tokens[given]])

    def by_nltk(ballots, label, distance):
        rows = [(k, n, label(n, x)) for n, row in enumerate(ballots) for k, x in enumerate(row)]
        return pytest.approx(AnnotationTask(rows, distance).alpha())

    data = report(team)
    assert figure(data, "sentence", "krippendorff_alpha")["value"] == by_nltk(
        sentences, lambda _, given: given, lambda a, b: a != b
    )
    assert figure(data, "antecedent", "krippendorff_alpha_jaccard")["value"] == by_nltk(
        words, positions, lambda a, b: 1 - len(a & b) / len(a | b)
    )
    assert figure(data, "antecedent", "krippendorff_alpha_dice")["value"] == by_nltk(
        words, positions, lambda a, b: 1 - 2 * len(a & b) / (len(a) + len(b))
    )
    assert figure(data, "antecedent", "unitizing_alpha_2004")["n"] == 12


def test_a_threshold_is_previewed_as_it_then_turns_out(study, visit):
    lead, address = visit(study.lena), study.url("stages/")
    page = lead.get(study.url("dashboard/")).text
    assert all(words in page for words in ("Sentence agreed", "α (Dice)", "Crowd of 4", "33.3%"))
    assert "needs 2 experts and has 0" in lead.get(address).text
    tried = {"threshold-sentence": 0.8, "threshold-antecedent": 0.8, "threshold-experts": 0.5}
    steps = lead.get(address, tried, headers={"HX-Request": "true"}).context["steps"]
    assert [step["change"] for step in steps] == [-1, -2, -1]
    assert lead.post(address, tried | {"threshold-sentence": 2}).status_code == 200
    lead.post(address, tried | {"experts": [study.ann.pk, study.ben.pk]})
    run_pending()
    study.project.refresh_from_db()
    assert [each["fates"] for each in report(study)["stages"]] == [s["fates"] for s in steps]
    assert "needs 2 experts" not in lead.get(address).text


def exported(team, reader=None):
    options = exporting.Options("csv", "antecedents")
    data = b"".join(exporting.write(exporting.Export(team.project, reader), options))
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_each_anaphor_is_exported_with_its_antecedents(study):
    Member.objects.filter(pk=study.crowd[3].pk).update(trust=0.75)
    rows = exported(study)
    shown = ["category", "status", "antecedent", "antecedent_confidence", "votes", "verdict"]
    assert [[row[key] for key in shown] for row in rows if row["number"] == "1"] == [
        ["mental", "passed", TEXT[11:43], "0.8", "3", "perfectly+reasonably"],
        ["mental", "passed", "will close in May", "0.2", "1", ""],
    ]
    assert [(row["sentence"], row["status"]) for row in rows if row["number"] in "57"] == [
        ("none", "ended"),
        ("", "waiting"),
    ]
    still_to_judge = study.join("Mo", "annotator", "adjudicator")
    assert [(r["sentence"], r["antecedent"]) for r in exported(study, still_to_judge)] == [
        ("", "")
    ] * 7


def test_a_ruling_on_the_experts_stage_is_exported_beside_their_verdicts(study):
    ruled = study.item(1, stage=2)
    rulings.rule(ruled, study.judith, [{"verdict": ["implicitly"]}], revision=0, basis="")
    shown = ["verdict", "verdict_gold", "verdict_source"]
    assert [[row[key] for key in shown] for row in exported(study) if row["verdict"]] == [
        ["perfectly+reasonably", "implicitly", "adjudicator"],
        ["not_at_all+not_at_all", "not_at_all", "vote"],
        ["not_at_all+perfectly", "", ""],
    ]


def test_a_scheme_without_antecedents_says_so(db):
    with pytest.raises(Refused, match="no antecedents"):
        exported(Team.create())


def test_a_crowd_is_pooled_and_its_weighted_vote_has_a_threshold(db, visit):
    team = Team.create()
    lifecycle.configure(team.project, overlap=3, passage_size=1)
    team.add(document("lions", 10))
    crowd, items = workers(team, 30), list(Item.objects.order_by("number"))
    Member.objects.filter(pk=crowd[0].pk).update(trust=0.5)
    state, event = (team.project.scheme.assess(each).values for each in (STATE, EVENT))
    store(team, [(items[n // 3], who, state if n % 6 else event) for n, who in enumerate(crowd)])
    before = report(team)["figures"]
    assert {tuple(each["annotators"]) for each in before} == {("crowd",)}
    assert figure({"figures": before}, "habituality", "fleiss_kappa")["n"] == 10
    store(team, [(items[1], crowd[0], event)], "question")
    assert report(team)["figures"] == before
    lead = visit(team.lena)
    for path in ("dashboard/", "dashboard/diagnosis/", "report/"):
        assert "worker 1" not in lead.get(team.url(path)).text
    choice = {"method": "weighted", "threshold": 0.75}
    preview = previewed(lead, team, **choice).context["preview"]
    assert (preview.with_gold, preview.unsettled) == (6, 4)
    assert [count for _, (count,) in preview.confidence.rows] == [0] * 6 + [4, 0, 1, 5]
    lead.post(team.url("gold/"), choice)
    run_pending()
    team.project.refresh_from_db()
    assert estimates.method_in_use(team.project) == "weighted"
    assert sorted(Gold.objects.values_list("confidence", flat=True)) == [0.8] + [1] * 5
