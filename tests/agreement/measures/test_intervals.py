import json
from dataclasses import asdict
from functools import partial

import numpy as np
import pytest
from scipy import stats

from agreement.measures import (
    MISSING,
    Ratings,
    arrays,
    cohen_kappa,
    fleiss_kappa,
    gwet_ac1,
    intervals,
    krippendorff_alpha,
)

LEVELS = [1, 2, 3, 4]
SETS = [set(), {"a"}, {"a", "b"}, {"b", "c"}]


def first_pair(ratings, **options):
    return cohen_kappa(ratings.select_raters([0, 1]), **options)


def masi_alpha(ratings, **options):
    as_sets = Ratings(ratings.codes, SETS, counts=ratings.counts, documents=ratings.documents)
    return krippendorff_alpha(as_sets, "masi", **options)


ALPHAS = {
    name: partial(krippendorff_alpha, distance=name)
    for name in ("nominal", "ordinal", "interval", "ratio")
} | {"masi": masi_alpha}
MEASURES = {
    "cohen": first_pair,
    "weighted": partial(first_pair, weights="quadratic"),
    "fleiss": fleiss_kappa,
    "ac1": gwet_ac1,
} | ALPHAS
every_measure = pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)


def study(documents, seed=0, clauses=30):
    """Three raters. Each document has its own difficulty and its own commonest label."""
    random = np.random.default_rng(seed)
    document = np.repeat(np.arange(documents), clauses)
    shape = len(document), 3
    typical = random.choice(4, documents, p=[0.4, 0.3, 0.2, 0.1])[document]
    truth = np.where(random.random(shape[0]) < 0.4, typical, random.integers(4, size=shape[0]))
    careful = random.random(shape) < random.beta(6, 2, documents)[document, None]
    codes = np.where(careful, truth[:, None], random.integers(4, size=shape))
    codes[random.random(shape) < 0.1] = MISSING
    return Ratings(codes, LEVELS, documents=document)


@pytest.mark.parametrize("name", ["cohen", "fleiss", "ac1", "nominal", "ordinal"])
def test_intervals_cover_the_truth_when_clauses_of_a_document_are_alike(name):
    measure = MEASURES[name]
    truth = measure(Ratings(study(20_000).codes, LEVELS), interval=False).value
    results = [measure(study(50, seed)) for seed in range(1, 401)]
    assert 0.92 <= np.mean([result.low <= truth <= result.high for result in results]) <= 0.98


@every_measure
def test_the_bootstrap_starts_at_ten_documents(measure):
    assert measure(study(9)).interval == "formula"
    assert measure(study(10)).interval == "bootstrap"


@every_measure
def test_documents_without_a_usable_item_do_not_count(measure):
    nine = study(9)
    codes = [*nine.codes, [MISSING] * 3, [0, 0, 0]]
    counts = [1] * (len(codes) - 1) + [0]
    padded = Ratings(codes, LEVELS, counts=counts, documents=[*nine.documents, 10, 11])
    assert measure(padded) == measure(nine)


@every_measure
@pytest.mark.parametrize("documents", [5, 20])
def test_the_order_and_merging_of_rows_change_no_digit(measure, documents):
    ratings = study(documents)
    order = np.random.default_rng(1).permutation(len(ratings.codes))
    shuffled = Ratings(ratings.codes[order], LEVELS, documents=ratings.documents[order])
    assert measure(ratings) == measure(shuffled) == measure(ratings.merged())


@every_measure
def test_the_bootstrap_equals_recomputing_from_the_drawn_documents(measure, monkeypatch):
    ratings = study(12)
    draws = intervals._draws(12)[:20]
    resamples = [Ratings(ratings.codes, LEVELS, counts=draw[ratings.documents]) for draw in draws]
    values = [measure(resample, interval=False).value for resample in resamples]
    monkeypatch.setattr(intervals, "_draws", lambda documents: draws)
    assert measure(ratings).se == pytest.approx(np.std(values, ddof=1))


@pytest.mark.parametrize("alpha", ALPHAS.values(), ids=ALPHAS)
def test_the_jackknife_equals_recomputing_without_each_item(alpha, monkeypatch):
    monkeypatch.setattr(arrays, "_CELLS_PER_BLOCK", 12)  # so that work spans several blocks
    ratings = study(1)
    ratings = ratings.select_items((ratings.codes != MISSING).sum(axis=1) > 1)
    others = ~np.eye(len(ratings.codes), dtype=bool)
    values = [alpha(ratings.select_items(mask), interval=False).value for mask in others]
    assert alpha(ratings).se == pytest.approx(np.sqrt((len(values) - 1) * np.var(values)))


@every_measure
def test_resamples_with_one_category_are_left_out(measure):
    codes = [[0, 0, 0]] * 10 + [[1, 1, 0], [1, 0, 0]]
    result = measure(Ratings(codes, LEVELS, documents=range(12)))
    assert result.low <= result.value <= result.high


@every_measure
@pytest.mark.parametrize("documents", [1, 10])
def test_results_hold_plain_python_numbers(measure, documents):
    figure = asdict(measure(study(documents)))
    assert not any(isinstance(value, np.generic) for value in figure.values())
    assert json.dumps(figure, allow_nan=False)


@every_measure
def test_intervals_can_be_skipped(measure):
    result = measure(study(10), interval=False)
    assert (result.low, result.high, result.interval, result.se) == (None, None, None, None)
    assert result.value == measure(study(10)).value


@every_measure
def test_one_item_has_no_interval(measure):
    assert measure(Ratings([[0, 1, 2]], LEVELS)).interval is None


def test_draws_are_forgotten_beyond_the_budget_and_come_back_the_same(monkeypatch):
    monkeypatch.setattr(intervals, "_CACHE_BYTES", 25 * intervals.RESAMPLES)
    before = fleiss_kappa(study(20))
    fleiss_kappa(study(21))
    assert list(intervals._cached_draws) == [21]
    assert fleiss_kappa(study(20)) == before


@pytest.mark.parametrize("degrees_of_freedom", [1, 2, 3, 9, 30, 284, 5000, 400_000])
def test_the_quantile_of_t_is_scipys(degrees_of_freedom):
    expected = stats.t.ppf(0.975, degrees_of_freedom)
    assert intervals.student_quantile(degrees_of_freedom) == pytest.approx(expected, rel=1e-8)
