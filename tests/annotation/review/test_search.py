import pytest
from django.core.paginator import Paginator
from django.utils import timezone

from annotation.gold import rulings
from annotation.importing import model_labels
from annotation.models import Item
from annotation.review.search import ByDocument, Search
from annotation.review.words import Words
from annotation.work import repeats, tiebreak
from jobs.running import run_pending
from tests.cast import EVENT, GENERIC, NO_SITUATION, STATE, document, save, to_do

CLAUSES = ["Müller’s CAFÉ shut.", "Sales fell 5% then.", "A snake_case name.", "Lions roar."]


@pytest.fixture
def labelled(team):
    team.add(document("lion", CLAUSES, genre="news"))
    team.label(team.ann, [STATE, STATE, GENERIC, NO_SITUATION], comment="Ann wonders", flagged=True)
    team.label(team.ben, [STATE, EVENT, STATE, STATE])
    return team


@pytest.fixture
def find(labelled, visit):
    def numbers(member, query):
        page = visit(member).get(labelled.url(f"items/?{query}"))
        return page.context.get("refusal") or [e.item.number for e in page.context["excerpts"]]

    return numbers


@pytest.fixture
def history(team, visit):
    return lambda member, item: visit(member).get(team.url(f"items/{item.pk}/history/"))


@pytest.mark.parametrize(
    ("query", "text", "matches"),
    [
        ("lion", "Lions roar.", False),
        ("lion*", "Lions roar.", True),
        ("roar lions", "Lions roar.", True),
        ('"roar lions"', "Lions roar.", False),
        ('"lions roar"', "Lions\n  roar.", True),
        ("STRASSE", "die Straße", True),
        ("café", "cafe\u0301", True),
        ("*狮子*", "这狮子叫", True),
        ("(", "Lions roar.", False),
        ("北京", "他从北京来。", True),
        ("Python", "我用Python写。", True),
        ("ข้าว", "ฉันกินข้าวแล้ว", True),
        ("서울", "서울에서 왔다", True),
        ("محمد", "وَصَلَ مُحَمَّدٌ", True),
        ("احمد", "\u200fوأحمد", True),
        ("كتاب", "بالكتاب", True),
        ("حمد", "محمد", False),
        ("שלום", "וְשָׁלוֹם", True),
        ("कम", "कमी है", False),
        ("कमी", "कमीज़ है", False),
        ("कमी", "कमी है", True),
        ("josé", "Jose\u0301 came", True),
    ],
)
def test_words_match_whole_and_in_any_case(query, text, matches):
    assert (Words(query).may_be_in(text) and Words(query).are_in(text)) is matches


def test_words_are_found_alike_on_any_database(labelled, find):
    expected = {"café": [1], "MÜLLER's": [1], "%25": [2], "_": [3], "l_ons": [], "café lions": []}
    assert {words: find(labelled.lena, f"q={words}") for words in expected} == expected


def test_words_are_found_in_any_part_of_a_discontinuous_item(labelled, find):
    first, last = labelled.item(1), labelled.item(4)
    first.metadata["parts"] = [[first.begin, first.end], [last.begin, last.end]]
    first.save()
    assert (find(labelled.lena, "q=café roar"), find(labelled.lena, "q=sales")) == ([1], [2])


def test_a_reviewer_finds_items_by_who_gave_what(labelled, find):
    ann, ben = labelled.ann.pk, labelled.ben.pk
    model_labels.store(labelled.project, "tagger", {labelled.item(1).pk: EVENT})
    labelled.add(document("tiger", 1, genre="wiki"))
    expected = {
        "gave=STATE": [1, 2, 3, 4],
        "gave=EVENT": [2],
        "gave=STATE&agreement=unanimous": [1],
        "gave=EVENT&other=STATE": [2],
        "gave=STATE&other=STATE": [1],
        "agreement=disputed": [2, 3, 4],
        "field=main_referent&agreement=disputed": [3],
        f"annotator={ann}&gave=STATE": [1, 2],
        f"field=se_type&label={ann}:STATE&label={ben}:EVENT&genre=news": [2],
        f"annotator={ben}&flagged=on": [],
        "flagged=on&q=lions": [4],
        "genre=wiki": [1],
        f"document={labelled.item(2).document_id}": [1, 2, 3, 4],
    }
    assert {query: find(labelled.judith, query) for query in expected} == expected


def test_a_bad_address_gets_a_reason(labelled, find):
    for query in ["gave=NOPE", "label=x", "document=0", "q=%00", f"label={labelled.ann.pk}:NOPE"]:
        assert isinstance(find(labelled.lena, query), Exception), query


def test_no_filter_tells_an_annotator_about_other_peoples_labels(labelled, find):
    ben, ann = labelled.ben, labelled.ann.pk
    assert find(ben, "gave=STATE") == [1, 3, 4]
    assert find(ben, "field=main_referent&gave=generic") == find(ben, "flagged=on") == []
    for query in ["agreement=disputed", "other=STATE", f"annotator={ann}", f"label={ann}:STATE"]:
        assert isinstance(find(ben, query), Exception), query


def test_a_tie_breaker_finds_their_own_work_and_nothing_of_the_first_two(
    labelled, find, visit, history
):
    tiebreak.configure(labelled.project, is_on=True, fields=["aspectual_class"])
    run_pending()
    cleo = labelled.join("Cleo")
    assert find(cleo, "") == []
    labelled.label(cleo, [GENERIC, GENERIC])
    assert find(cleo, "field=main_referent&gave=generic") == [2, 4]
    seen = visit(cleo).get(labelled.url("items/")).text + history(cleo, labelled.item(2)).text
    assert not [word for word in ("Ann ", "Ann<", "Ben", "wonders", "split on") if word in seen]
    assert history(cleo, labelled.item(1)).status_code == 404


def test_a_first_pass_is_hidden_until_it_is_repeated(labelled, find, history):
    repeats.configure(labelled.project, labelled.project.documents.all(), wait_days=0)
    assert find(labelled.ann, "gave=STATE") == []
    assert history(labelled.ann, labelled.item(1)).status_code == 404
    labelled.label(labelled.ann, [EVENT], submit=False)
    assert "wonders" not in history(labelled.ann, labelled.item(1)).text
    labelled.label(labelled.ann, [EVENT] * 4)
    assert "wonders" in history(labelled.ann, labelled.item(1)).text


def test_history_has_each_edit_and_shows_rulings_to_reviewers_only(team, history):
    team.add(document("lion", 1))
    batch = team.label(team.ann, [STATE], submit=False, comment="at first")
    save(to_do(batch)[0], EVENT, comment="on reflection")
    rulings.rule(team.item(1), team.judith, [STATE], revision=0, basis="", reason="my reason")
    rulings.undo(team.item(1), team.judith, revision=1)
    parts = ["at first", "on reflection", "guideline 1", "my reason", "was undone"]
    assert [part for part in parts if part in history(team.lena, team.item(1)).text] == parts
    assert [part for part in parts if part in history(team.ann, team.item(1)).text] == parts[:3]


def test_history_goes_back_through_retired_items_unless_an_heir_is_owed(labelled, history):
    oldest, older, current = (labelled.item(number) for number in (1, 2, 3))
    Item.objects.filter(pk__in=[oldest.pk, older.pk]).update(retired_at=timezone.now())
    older.predecessors.add(oldest)
    current.predecessors.add(older)

    def shown(reader):
        return [chapter.excerpt.item for chapter in history(reader, current).context["chapters"]]

    both = labelled.join("Cleo", "annotator", "adjudicator")
    assert shown(both) == [current, older, oldest]
    labelled.add(document("tiger", 1))
    labelled.item(1, "tiger").predecessors.add(oldest)
    assert shown(both) == [current, older]


@pytest.mark.parametrize("size", [1, 2, 3, 5, 20])
def test_the_pages_of_a_plain_list_hold_every_item_once_and_in_order(team, size):
    items = Search(team.lena).candidates()
    assert list(Paginator(ByDocument(items), size).get_page(1)) == []
    team.add(*(document(f"text {n}", clauses) for n, clauses in enumerate([2, 1, 7, 3])))
    listed = [pk for page in Paginator(ByDocument(items), size) for pk in page]
    assert listed == [item.pk for item in items]
    assert len(listed) == 13


def test_a_document_s_name_stays_text_among_the_choices(team, visit):
    team.add(document('<b>"lion"</b>', 1))
    pk = team.project.documents.get().pk
    page = visit(team.lena).get(team.url(f"items/?document={pk}")).text
    assert f'<option value="{pk}" selected>&lt;b&gt;&quot;lion&quot;&lt;/b&gt;</option>' in page
