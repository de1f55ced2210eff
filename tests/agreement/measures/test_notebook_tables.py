import lxml.html
import pytest

from agreement import measures
from agreement.measures import Continuum, Ratings
from clausewise.client import Rows

BAD = "<img src=x>&amp;"
RATINGS = Ratings.from_labels([[BAD, BAD, BAD], ["b", "b", "b"], [BAD, "b", "b"]] * 12)


def cells(result):
    page = lxml.html.fragment_fromstring(result._repr_html_(), create_parent=True)
    assert not page.xpath("//img")
    return [[cell.text_content() for cell in row] for row in page.xpath("//tr")]


def test_a_coefficient_shows_its_terms_or_why_it_has_no_value():
    shown = dict(
        zip(*cells(measures.cohen_kappa(Ratings.from_table([[20, 10], [20, 50]]))), strict=True)
    )
    assert (shown["n"], shown["value"], shown["observed"]) == ("100", "0.348", "0.700")
    shown = dict(zip(*cells(measures.cohen_kappa(Ratings.from_table([[5]]))), strict=True))
    assert (shown["value"], shown["reason"]) == ("–", "one_category")


@pytest.mark.parametrize("model", [measures.dawid_skene, measures.mace])
def test_a_consensus_shows_labels_as_text(model):
    result = model(RATINGS)
    assert cells(result)[5][:2] == ["0", BAD]
    assert "The first 30 of 36 rows." in result._repr_html_()


def test_other_results_have_a_row_for_each_part():
    spans = Continuum([[(0, 3, BAD)], [(0, 3, BAD)]], 10)
    assert [row[0] for row in cells(measures.unitizing_alpha_2004(spans))] == [
        "label",
        "all labels",
        BAD,
    ]
    chains = [[(0, 1), (2, 3)]]
    assert ["muc", "1.000", "1.000", "1.000"] in cells(measures.coreference([(chains, chains)]))
    assert [row[0] for row in cells(measures.alt_test(RATINGS, 2, epsilon=0.1))][2:] == [
        "rater",
        "0",
        "1",
    ]


def test_the_clients_rows_stay_text():
    assert cells(Rows([{BAD: BAD}, {"more": [BAD]}])) == [
        [BAD, "more"],
        [BAD, "–"],
        ["–", str([BAD])],
    ]
    assert Rows()._repr_html_() == "<p>No rows.</p>"
