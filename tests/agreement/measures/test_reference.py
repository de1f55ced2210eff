"""Every figure of the shared reference cases."""

import json
from dataclasses import asdict
from functools import partial

import pytest

from agreement import measures
from agreement.measures import Continuum, Ratings
from tests.prerequisites import shared

ATTRIBUTES = {
    "p_observed": "observed",
    "p_expected": "expected",
    "n_items_used": "n",
    "se_jackknife": "se",
}


def ratings_of(given):
    if "table" in given:
        return Ratings.from_table(given["table"])
    if "counts" in given:
        return Ratings.from_votes(given["counts"])
    return Ratings.from_labels(given["ratings"], given.get("order"))


def coefficient(measure, given):
    options = {key: given[key] for key in ("weights", "distance") if key in given}
    result = getattr(measures, measure)(ratings_of(given), **options)
    assert result.measure == measure
    renamed = {key: getattr(result, attribute) for key, attribute in ATTRIBUTES.items()}
    return asdict(result) | renamed | {"ci95": [result.low, result.high]}


def set_distance(given):
    return {
        name: [measures.set_distance(a, b, name) for a, b in given["pairs"]]
        for name in ("jaccard", "dice", "masi")
    }


def unitizing(measure, given):
    begin, end = given["continuum"]
    result = getattr(measures, measure)(Continuum(given["raters"], end, begin=begin))
    assert result.measure == measure
    return asdict(result)


def coreference(given):
    return asdict(measures.coreference((d["key"], d["response"]) for d in given["documents"]))


def dawid_skene(given):
    items = given["repeated_ratings"]
    rows = [[answer for answers in item for answer in answers] for item in items]
    raters = [rater for rater, answers in enumerate(items[0]) for _ in answers]
    limit = {} if given["iterations"] == "converged" else {"max_iterations": given["iterations"]}
    ratings = Ratings.from_labels(rows, given["labels"])
    result = measures.dawid_skene(ratings, raters=raters, **limit)
    assert result.converged is (not limit)
    return asdict(result) | {"labels": result.labels}


def mace(given):
    priors = {key: given[key] for key in ("competence_prior", "strategy_prior")}
    result = measures.mace(Ratings.from_labels(given["ratings"], given["labels"]), **priors)
    assert result.converged
    return asdict(result) | {"labels": result.labels}


COEFFICIENTS = ["cohen_kappa", "fleiss_kappa", "gwet_ac1", "krippendorff_alpha"]
UNITIZING = ["unitizing_alpha_2004", "unitizing_alpha_2016"]
COMPUTE = (
    {name: partial(coefficient, name) for name in COEFFICIENTS}
    | {name: partial(unitizing, name) for name in UNITIZING}
    | {compute.__name__: compute for compute in (set_distance, coreference, dawid_skene, mace)}
)


@pytest.fixture(scope="module")
def cases():
    return json.loads(shared("expected/measures.json").read_text(encoding="utf-8"))


def assert_matches(found, expected, tolerance, where):
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert_matches(found[key], part, tolerance, f"{where}: {key}")
    elif isinstance(expected, list):
        for found_part, part in zip(found, expected, strict=True):
            assert_matches(found_part, part, tolerance, where)
    else:
        assert found == pytest.approx(expected, abs=tolerance), where


@pytest.mark.parametrize("measure", COMPUTE)
def test_a_measure_gives_every_expected_figure(measure, cases):
    for case in cases:
        if case["measure"] == measure:
            found = COMPUTE[measure](case["input"])
            assert_matches(found, case["expected"], case["tolerance"], case["id"])


def test_no_case_is_left_unclaimed(cases):
    assert len(cases) == 117
    assert {case["measure"] for case in cases} == set(COMPUTE)
