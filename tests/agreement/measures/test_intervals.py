import json
from dataclasses import asdict
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from scipy import stats

from agreement.measures import (
    MISSING,
    Continuum,
    Ratings,
    arrays,
    cohen_kappa,
    fleiss_kappa,
    gwet_ac1,
    intervals,
    krippendorff_alpha,
    unitizing_alpha_2004,
    unitizing_alpha_2016,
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


def coverage(measure, truth, studies):
    results = [result for result in map(measure, studies) if result.value is not None]
    return np.mean([result.low <= truth <= result.high for result in results])


@cache
def studies(documents):
    """With documents of 5 to 300 clauses."""
    sizes = np.geomspace(5, 300, 20).astype(int)
    choose = np.random.default_rng(documents).choice
    return [study(documents, seed, choose(sizes, documents)) for seed in range(1, 151)]


@cache
def population():
    return Ratings(study(20_000).codes, LEVELS).merged()


@pytest.mark.parametrize("name", ["cohen", "fleiss", "ac1", "nominal", "ordinal"])
@pytest.mark.parametrize("documents", [2, 3, 5, 9, 20])
def test_intervals_cover_the_truth_when_clauses_of_a_document_are_alike(name, documents):
    measure = MEASURES[name]
    assert coverage(measure, measure(population()).value, studies(documents)) >= 0.88


def test_intervals_are_no_wider_than_they_need_be():
    alike = [study(50, seed) for seed in range(1, 301)]
    assert 0.92 <= coverage(fleiss_kappa, fleiss_kappa(population()).value, alike) <= 0.98


@pytest.mark.parametrize("measure", [cohen_kappa, fleiss_kappa, gwet_ac1, krippendorff_alpha])
@pytest.mark.parametrize(
    ("table", "items"), [([[45, 5], [5, 45]], 5), ([[45, 5], [5, 45]], 20), ([[90, 3], [3, 4]], 30)]
)
def test_intervals_cover_the_truth_for_a_few_independent_items(measure, table, items):
    truth = measure(Ratings.from_table(np.array(table) * 10**4)).value
    draws = np.random.default_rng(0).multinomial(items, np.ravel(table) / 100, 150)
    samples = [Ratings.from_table(draw.reshape(2, 2)) for draw in draws]
    assert coverage(measure, truth, samples) >= 0.88


@every_measure
def test_the_sampling_unit_is_the_document_if_there_are_any(measure):
    one = study(1)
    results = [measure(each) for each in (study(2), one, Ratings(one.codes, LEVELS))]
    assert [(each.interval, each.interval_reason, each.low is None) for each in results] == [
        ("jackknife", None, False),
        (None, "one_document", True),
        ("formula", None, False),
    ]


@every_measure
def test_documents_that_happen_to_be_alike_give_no_more_certainty_than_their_items(measure):
    codes = np.tile(study(1).codes, (3, 1))
    copies = measure(Ratings(codes, LEVELS, documents=np.arange(90) // 30))
    independent = measure(Ratings(codes, LEVELS))
    assert (copies.low, copies.high) == pytest.approx((independent.low, independent.high))


@every_measure
@pytest.mark.parametrize("documents", [None, [0, 0, 1, 1], [0, 1, 2, 3]])
def test_four_agreeing_items_prove_little(measure, documents):
    result = measure(Ratings([[1] * 3, [2] * 3] * 2, LEVELS, documents=documents))
    assert (result.value, result.high) == (1, 1)
    assert result.low < 0.4


@every_measure
def test_three_long_agreeing_documents_leave_room_for_doubt(measure):
    ratings = Ratings(
        [[1] * 3, [2] * 3] * 3, LEVELS, counts=[5000] * 6, documents=[0, 0, 1, 1, 2, 2]
    )
    assert 0.8 < measure(ratings).low < 0.95


def test_perfect_agreement_has_the_exact_binomial_bound():
    result = cohen_kappa(Ratings.from_table([[50, 0], [0, 50]]))
    agreement = stats.binomtest(100, 100, alternative="greater").proportion_ci().low
    assert result.low == pytest.approx((agreement - 0.5) / 0.5)


@pytest.mark.parametrize("measure", [cohen_kappa, fleiss_kappa, gwet_ac1, krippendorff_alpha])
def test_no_end_leaves_the_range_in_any_small_table(measure):
    for cells in product(range(3), repeat=4):
        ratings = Ratings.from_table(np.reshape(cells, (2, 2)))
        if (result := measure(ratings)).value is not None and sum(cells) > 1:
            assert -1 <= result.low <= result.value <= result.high <= 1
            assert result.high - result.low > 0.3


def test_the_range_follows_the_raters_and_for_ac1_the_categories():
    ratings = Ratings([[0, 0, 1], [2, 2, 2]], LEVELS)
    assert fleiss_kappa(ratings).low == krippendorff_alpha(ratings).low == -0.5
    assert gwet_ac1(ratings).low == pytest.approx(-1 / 3)


def test_equal_documents_get_the_textbook_jackknife_and_a_long_one_widens_it():
    left_out = np.array([0.5, 0.6, 0.7, 0.6, 0.6])
    equal = intervals.error_by_document(left_out, np.full(5, 30))
    assert equal == pytest.approx((np.sqrt(4 / 5 * 0.02), 4))
    assert intervals.error_by_document(left_out, np.array([300, 30, 30, 30, 30])).degrees < 2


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
def test_the_jackknife_equals_recomputing_without_each_document(measure, monkeypatch):
    monkeypatch.setattr(arrays, "_CELLS_PER_BLOCK", 40)  # so that work spans several blocks
    ratings = study(12)
    values = [measure(ratings.select_items(ratings.documents != d)).value for d in range(12)]
    assert measure(ratings).se == pytest.approx(np.sqrt(11 * np.var(values)))


@pytest.mark.parametrize("alpha", [unitizing_alpha_2004, unitizing_alpha_2016])
def test_the_unitizing_jackknife_equals_recomputing_without_each_document(alpha):
    random = np.random.default_rng(0)

    def units():
        """One at each end too, so that no gap runs across a join."""
        ends = [0, *sorted(random.choice(range(1, 60), 8, replace=False)), 60]
        return [(*ends[at : at + 2], "x") for at in range(0, 9, 2)]

    texts = [Continuum([units(), units(), units()], 60) for _ in range(6)]
    values = [alpha(Continuum.end_to_end(texts[:d] + texts[d + 1 :])).value for d in range(6)]
    result = alpha(Continuum.end_to_end(texts).merged())
    assert result.se == pytest.approx(np.sqrt(5 * np.var(values)))
    assert result.low < result.value < result.high
    assert alpha(texts[0]).interval_reason == "one_document"


@pytest.mark.parametrize("alpha", ALPHAS.values(), ids=ALPHAS)
def test_the_jackknife_equals_recomputing_without_each_item(alpha, monkeypatch):
    monkeypatch.setattr(arrays, "_CELLS_PER_BLOCK", 12)  # so that work spans several blocks
    ratings = Ratings(study(1).codes, LEVELS)
    ratings = ratings.select_items((ratings.codes != MISSING).sum(axis=1) > 1)
    others = ~np.eye(len(ratings.codes), dtype=bool)
    values = [alpha(ratings.select_items(mask), interval=False).value for mask in others]
    assert alpha(ratings).se == pytest.approx(np.sqrt((len(values) - 1) * np.var(values)))


@every_measure
def test_documents_with_one_category_do_no_harm(measure):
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
    result = measure(Ratings([[0, 1, 2]], LEVELS))
    assert (result.low, result.interval, result.interval_reason) == (None, None, "one_item")


@pytest.mark.parametrize(
    "degrees_of_freedom", [1, 1.1, 1.5, 2, 2.7, 9, 30, 284, 5000, 400_000, np.inf]
)
def test_the_quantile_of_t_is_scipys(degrees_of_freedom):
    expected = stats.t.ppf(0.975, degrees_of_freedom)
    assert intervals.student_quantile(degrees_of_freedom) == pytest.approx(expected, rel=1e-8)
