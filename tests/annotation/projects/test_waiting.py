"""In a project that is not small, the worker does what grows with it."""

import io
import re
from contextlib import ExitStack

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from annotation.crowd import questions
from annotation.gold import rulings
from annotation.models import Item, Judgment, Member, Prepared, Project, Task
from annotation.projects import guidelines, lifecycle, prepared, sizes
from annotation.repair import actions, boundaries, rescheming
from annotation.suggestions import sample
from annotation.suggestions.lots import lot_of
from annotation.work import batches
from clausewise import anonymising, archive
from common import lanes
from jobs.running import run_pending
from tests.api.calls import Api
from tests.cast import EVENT, GENERIC, STATE, Team, document

SEVERAL = STATE | {"segmentation": ["several"]}


@pytest.fixture
def labelled(team):
    team.add(document("lion", ["Lions roar.", "It ended.", "They hunt and sleep."], genre="news"))
    team.label(team.ann, [GENERIC, EVENT, SEVERAL])
    team.label(team.ben, [STATE, EVENT, STATE])
    return team


@pytest.fixture
def large(labelled, monkeypatch):
    monkeypatch.setattr(sizes, "SMALL", 0)
    return labelled


def followed(client, response):
    """Do as a browser does, with a worker that runs in between."""
    for _ in range(8):
        if response.status_code == 302:
            address = response.url
        elif "Refresh" in response.headers:
            address = response.headers["Refresh"].partition("url=")[2]
            run_pending()
        else:
            return response
        response = client.get(address)
    raise AssertionError("It never came.")


def opened(client, address):
    return followed(client, client.get(address))


def timeless(response):
    return re.sub(r'since_ms=\d+|<time.*?</time>|value="\w{64}"|&amp;|\?', "", response.text)


def test_the_worker_prepares_what_the_request_would_have_shown(labelled, visit, monkeypatch):
    lena = visit(labelled.lena)
    paths = """
        report/ report.latex?by= report.json?by=genre dashboard/groups/?by=genre repair/ doubts/
        items/?agreement=disputed items/?q=lions dashboard/items/?field=se_type&disputed=on
        dashboard/diagnosis/words/?field=se_type dashboard/suggestions/
        labels/merge/?field=se_type&old=REPORT&new=EVENT crowd/questions/
        guideline/2/send-back/?imported=on
    """
    guidelines.revise(labelled.lena, "Think twice.", base=1)
    addresses = [labelled.url(path) for path in paths.split()]
    expected = [timeless(lena.get(address)) for address in addresses]
    monkeypatch.setattr(sizes, "SMALL", 0)
    for address, text in zip(addresses, expected, strict=True):
        assert lena.get(address).status_code == 202, address
        assert timeless(opened(lena, address)) == text, address
        assert lena.get(address).status_code == 200, address


def test_a_stale_report_is_never_shown_as_current(large, visit):
    lena, address = visit(large.lena), large.url("report/")
    opened(lena, address)
    batches.reopen(large.ben.batches.get())
    again = lena.get(address).headers["Refresh"].partition("url=")[2]
    run_pending()
    assert "has changed since" not in lena.get(again).text
    large.label(large.ben, [GENERIC, EVENT, STATE])
    assert "has changed since" in lena.get(again).text
    assert lena.get(address).status_code == 202


def test_a_script_gets_current_figures_with_no_worker(large):
    api = Api(large.lena)
    before = api.get("report/").json()
    began = Prepared.objects.get().began_at
    assert api.get("report/").json() == before
    assert Prepared.objects.get().began_at == began
    batches.reopen(large.ben.batches.get())
    assert api.get("report/").json()["figures"] != before["figures"]


def test_a_kept_list_shows_nothing_that_its_reader_has_come_to_owe(large, visit):
    mo = large.join("Mo", "lead")
    client = visit(mo)
    for path in ["items/?agreement=disputed", "repair/"]:
        assert "They hunt" in opened(client, large.url(path)).text
    large.project.main_round.passages.update(overlap=3)
    large.project.members.filter(pk=mo.pk).update(is_annotator=True)
    for path in ["items/?agreement=disputed&since_ms=1", "repair/"]:
        assert "They hunt" not in opened(client, large.url(path)).text


def test_the_kept_passages_for_questions_follow_ticks_and_blindness_at_once(large, visit):
    large.add(document("tiger", 1))
    for item in (large.item(1, "lion"), large.item(1, "tiger")):
        rulings.rule(item, large.judith, [STATE], revision=0, basis="")
    lion, tiger = large.project.main_round.passages.order_by("pk")
    lena, address = visit(large.lena), large.url("crowd/questions/")
    assert [passage for passage, _ in opened(lena, address).context["rows"]] == [lion, tiger]
    questions.choose(large.project, [tiger])
    page = lena.get(address)
    assert [passage for passage, _ in page.context["rows"]] == [tiger, lion]
    assert f'value="{tiger.pk}" checked' in page.text
    assert f'value="{lion.pk}" checked' not in page.text
    assert "has changed since" not in page.text
    rulings.rule(large.item(2, "lion"), large.judith, [STATE], revision=0, basis="")
    assert "has changed since" in lena.get(address).text
    batch = lion.batches.create(member=large.lena)
    batches.add_missing_judgments(batch)
    assert [passage for passage, _ in lena.get(address).context["rows"]] == [tiger]


def test_a_proposal_leaves_the_list_before_the_worker_has_run(large, visit):
    lena, address = visit(large.lena), large.url("repair/")
    assert len(opened(lena, address).context["shown"]) == 1
    item = large.item(3)
    boundaries.split(item, at=item.begin + 10, version=item.document.version_id)
    assert lena.get(address).context["shown"] == []


def test_an_anonymised_name_is_kept_nowhere(large, visit):
    opened(visit(large.lena), large.url("report/"))
    assert Prepared.objects.filter(content__contains="Ben").exists()
    anonymising.anonymise_account(large.ben.user)
    assert not Prepared.objects.exists()


def test_one_that_crashes_says_so_and_holds_up_no_other(large, visit, monkeypatch):
    lena = visit(large.lena)
    broken = prepared.PREPARATIONS["open_proposals"]._replace(work=None)
    monkeypatch.setitem(prepared.PREPARATIONS, "open_proposals", broken)
    again = lena.get(large.url("repair/")).headers["Refresh"].partition("url=")[2]
    assert opened(lena, large.url("items/?q=lions")).context["excerpts"]
    assert "The last attempt failed" in lena.get(again).text


@pytest.mark.parametrize(
    ("path", "data", "said"),
    [
        ("report/frozen/", {"name": "Paper"}, "frozen as “Paper”"),
        ("report/frozen/", {"name": " "}, "Give the report a name"),
        ("texts/language/", {"language": "de"}, "The language is saved"),
        ("settings/", {"name": "Lions", "overlap": 3, "passage_size": 9}, "settings are saved"),
        ("assignment/genre/", {"genre": "news", "overlap": 3}, "The genre news is saved"),
        ("guideline/2/send-back/", {}, "6 judgments went back"),
        (
            "labels/rename/",
            {"field": "se_type", "old": "EVENT", "name": "DEED", "label": "Deed"},
            "now “Deed” (DEED)",
        ),
    ],
)
def test_a_change_to_the_whole_project_is_a_task(large, visit, path, data, said):
    guidelines.revise(large.lena, "Think twice.", base=1)
    lena = visit(large.lena)
    response = lena.post(large.url(path), data)
    assert "/tasks/" in response.url
    assert said in followed(lena, response).text


def test_a_scheme_that_the_worker_refuses_is_still_there_to_correct(large, visit):
    lena, source = visit(large.lena), rescheming.source_of(large.project) + "\nunfinished ="
    page = followed(lena, lena.post(large.url("scheme/"), {"source": source}))
    assert "The scheme cannot be used" in page.text
    assert page.context["source"] == source


def test_slow_requests_beyond_the_limit_are_asked_to_come_back(labelled):
    with ExitStack() as places:
        for _ in range(lanes.MOST_SLOW_REQUESTS):
            places.enter_context(lanes._admitted)
        refused = Api(labelled.lena).get("report/")
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert Api(labelled.lena).get("report/").status_code == 200


def test_a_new_overlap_reaches_passages_and_items(large, visit):
    lena = visit(large.lena)
    followed(lena, lena.post(large.url("assignment/genre/"), {"genre": "news", "overlap": 3}))
    assert large.project.main_round.passages.get().overlap == large.item(1).overlap == 3


def test_a_script_s_new_settings_reach_the_passages_through_the_worker(large):
    large.add(document("cats", 4))
    assert (
        Api(large.lena).send("patch", "", {"passage_size": 2, "overlap": 3}).json()["overlap"] == 3
    )
    passages = large.project.main_round.passages
    assert passages.count() == 2
    run_pending()
    assert list(passages.values_list("overlap", flat=True)) == [3, 3, 3]


def test_feedback_that_was_open_stays_seen_when_it_is_turned_off(large):
    for gives_feedback in (True, False):
        lifecycle.configure_beside_work(large.project, gives_feedback=gives_feedback)
    assert set(large.project.main_round.passages.get().seen_by.all()) == {large.ann, large.ben}


def test_an_annotator_with_much_work_waits_for_their_search(large, visit):
    ann, address = visit(large.ann), large.url("items/?q=hunt")
    assert "Die Suche läuft" in ann.get(address, headers={"Accept-Language": "de"}).text
    assert [each.item for each in opened(ann, address).context["excerpts"]] == [large.item(3)]


@pytest.mark.parametrize("share", [100, 50])
def test_a_dropped_question_is_work_again(large, share):
    large.add(document("cats", 1))
    lifecycle.configure(large.project, sample_share=share)
    passage = large.project.main_round.passages.last()
    for wanted, overlap in [([passage], 0), ([], 2)]:
        questions.choose(large.project, wanted)
        run_pending()
        passage.refresh_from_db()
        assert passage.overlap == overlap


def test_a_model_s_labels_are_imported_by_the_worker(large, visit):
    lena = visit(large.lena)
    table = SimpleUploadedFile("guesses.csv", b"document,number,se_type\nlion,2,EVENT\n")
    texts = lena.post(large.url("models/"), {"name": "Tagger", "table": table}).url
    assert not large.project.members.filter(name="Tagger").exists()
    run_pending()
    assert "1 label of the model Tagger" in lena.get(texts).text


def test_the_preview_of_stages_follows_its_page(db, visit, monkeypatch):
    team = Team.create("shell-nouns")
    lena, htmx = visit(team.lena), {"HX-Request": "true"}
    expected = lena.get(team.url("stages/")).context["steps"]
    monkeypatch.setattr(sizes, "is_small", lambda *_: False)
    again = lena.get(team.url("stages/")).context["again"]
    run_pending()
    part = lena.get(again, headers=htmx)
    assert (part.context["steps"], part.context["is_invalid"]) == (expected, False)


def test_the_archive_waits_among_the_exports(large, visit):
    lena = visit(large.lena)
    for _ in range(2):
        lena.get(large.url("archive.zip"))
    run_pending()
    [status] = lena.get(large.url("export/")).context["recent"]
    data = lena.get(large.url(f"exports/{status.file.pk}/file/")).getvalue()
    copy = archive.restore(io.BytesIO(data), "lions.zip", lead=large.lena.user)
    assert Judgment.objects.filter(member__project=copy).count() == 6
    assert Api(large.lena).results("exports/") == []


def test_the_page_of_an_account_takes_more_than_a_thousand_projects(team, visit):
    same = {"corpus": team.project.corpus, "scheme_source": team.project.scheme_source}
    made = Project.objects.bulk_create(Project(slug=f"p{n}", name="P", **same) for n in range(1100))
    Member.objects.bulk_create(Member(project=p, name="Ann", user=team.ann.user) for p in made)
    assert visit(User.objects.create_superuser("root")).get("/accounts/").status_code == 200


def test_suggestions_begin_once_every_item_has_its_lot(large, visit, monkeypatch):
    monkeypatch.setattr(sample, "ITEMS_AT_ONCE", 2)
    large.add(document("cats", 4))
    lena = visit(large.lena)
    asked = lena.post(large.url("suggestions/"), {"model": "", "share": 30})
    assert not Project.objects.get().suggests
    assert "New batches come with suggestions" in followed(lena, asked).text
    seed = large.project.sample_seed
    assert all(i.lot == lot_of(seed, i.document.name, i.begin) for i in Item.objects.all())


def test_second_looks_reach_the_passages_through_the_worker(large):
    large.add(document("cats", 40))
    cats = large.project.main_round.passages.filter(document__name="cats")
    lifecycle.configure_second_looks(large.project, is_on=True, budget=10, sample_share=50)
    assert cats.get().overlap == 2
    run_pending()
    assert cats.get().overlap == 1
    assert set(cats.get().items.values_list("overlap", flat=True)) == {1, 2}
    lifecycle.configure_second_looks(large.project, is_on=False, budget=10, sample_share=100)
    run_pending()
    assert cats.get().overlap == 2


def test_drawing_questions_again_after_a_crash_adds_no_more(large, visit):
    known = [document(name, 1) for name in "abc"]
    for each in known:
        each.segments[0].gold = large.project.scheme.assess(STATE).values
    large.add(*known)
    lifecycle.configure(large.project, passage_size=1)
    lena = visit(large.lena)
    asked = lena.post(large.url("crowd/questions/choice/"), {"count": 1})
    assert not questions.chosen(large.project)
    actions.draw_questions(large.lena, **Task.objects.get().arguments)
    assert "Questions added: 1." in followed(lena, asked).text
    assert questions.chosen(large.project).count() == 1
