from playwright.sync_api import expect

from annotation.models import Gold
from annotation.schemes.kinds.chains import entities
from jobs.running import run_pending
from tests.browser import steps
from tests.browser.chains_page import ChainsPage
from tests.cast import Team
from tests.corpora.formats.samples import document

TREES = """
(S (NP (NNP Mara)) (VP (VBD bought) (NP (DT a) (NN boat))) (. .))
(S (NP (PRP She)) (VP (VBD painted) (NP (DT the) (NN hull))) (. .))
(S (NP (PRP It)) (VP (VBD pleased) (NP (PRP her))) (. .))
"""


def label(batch, *moves):
    """For each offered mention, a key, or words by which to find its entity."""
    for move in moves:
        if move in ("n", "Space"):
            batch.press(move)
        else:
            batch.link(move)
    batch.submit()


def gold(team):
    text = team.item(1).document.version.text
    chains = entities(Gold.objects.get().values["chains"])
    return [[text[begin:end] for begin, end in chain] for chain in chains]


def test_two_annotators_link_mentions_and_an_adjudicator_settles_and_repairs_them(browse):
    team = Team.create("coreference")
    team.add(document({"boat.ptb": TREES}))
    label(ChainsPage.open(browse, team, team.ann), "n", "n", "Mara", "boat", "boat", "Mara")
    label(ChainsPage.open(browse, team, team.ben), "n", "n", "Mara", "n", "hull", "Space")
    run_pending()

    page = browse(team.judith, team.url("dashboard/"))
    # Five mentions are shared, of Ann's six and Ben's five.
    expect(page.locator("#chains-pairs")).to_contain_text("0.91")
    steps.go_to(page, "Adjudicate")
    expect(page.locator(".result")).to_contain_text("2 differences")
    steps.press_and_load(page, "Enter")
    steps.press_and_load(page, "Enter")

    difference = page.locator("#difference")
    expect(page.get_by_label("Context").locator("mark")).to_have_text("her")
    steps.press_and_load(page, "2")
    steps.press_and_load(page, "Backspace")
    expect(difference).to_have_text("A mention that only some marked")
    steps.press_and_load(page, "1")
    page.reload()
    expect(difference).to_have_text("One chain or two")
    steps.press_and_load(page, "2")
    steps.press_and_load(page, "Enter")
    expect(page.get_by_role("region", name="Gold")).to_contain_text("[the hull]3")
    assert gold(team) == [["Mara", "She", "her"], ["a boat"], ["the hull", "It"]]

    expect(page.locator("#own-save")).to_be_enabled()
    page.keyboard.press("o")
    page.locator("#own-reading [data-word]").get_by_text("boat", exact=True).click()
    page.keyboard.press("Delete")
    page.get_by_label("Your reason").fill("The boat is mentioned once.")
    steps.press_and_load(page, "Enter")
    assert gold(team) == [["Mara", "She", "her"], ["the hull", "It"]]
