"""Memory follows the labels that were given, and not annotators × items or labels × labels."""

import json
import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from agreement.analysis.coincidences import ChangedAlpha
from agreement.figures.label_sets import LabelSets
from agreement.measures import MISSING, Ratings, cohen_kappa, krippendorff_alpha
from agreement.snapshots import taking
from agreement.standalone.coefficients import figures_of
from agreement.standalone.options import Options
from agreement.standalone.reading import read_judgments
from agreement.tallies.label_counts import Annotator, CountedDocument, _assemble
from agreement.tallies.patterns import TOTALS
from annotation import schemes
from corpora.formats import SourceFile

ITEMS = 2_000


def peak(function):
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def judged(annotators=3, labels=5, items=ITEMS):
    """For each item, three annotators with their labels."""
    random = np.random.default_rng(1)
    people = (sorted(random.choice(annotators, 3, replace=False).tolist()) for _ in range(items))
    return [{who: int(random.integers(labels)) for who in each} for each in people]


def table(items):
    rows = (f"i{n},w{who},l{label}\n" for n, own in enumerate(items) for who, label in own.items())
    return SourceFile("labels.csv", ("item,annotator,label\n" + "".join(rows)).encode())


def agree(file):
    return figures_of(read_judgments([file], Options()))


def study(annotators=3, labels=5, items=ITEMS):
    values = ", ".join(f'{{ name = "l{n}" }}' for n in range(labels))
    scheme = schemes.parse(
        'format = 1\nname = "many"\ntitle = "Many"\nunit = "sentence"\nheadline = "label"\n'
        f'[fields.label]\nkind = "choice"\nvalues = [{values}]\n'
    )
    main = [
        [1, 3, 0, 0, 0, *(n for who, label in own.items() for n in (who + 1, label))]
        for own in judged(annotators, labels, items)
    ]
    counts = dict.fromkeys(TOTALS, 0) | {"gold_readings": {}, "panels": {"main": main}}
    counts["readings"] = [json.dumps({"label": f"l{n}"}) for n in range(labels)]
    team = [Annotator(n + 1, f"w{n}") for n in range(annotators)]
    return _assemble(scheme, [CountedDocument(1, "all", 1, {}, counts)], team, "main")


def test_agree_needs_little_more_memory_for_a_crowd():
    team, crowd = (table(judged(people, labels=2, items=6_000)) for people in (3, 500))
    agree(table(judged(annotators=30, items=30)))  # Loading the libraries is no part of it.
    assert peak(lambda: agree(crowd)) < 2 * peak(lambda: agree(team))


def test_agree_lists_the_closest_pairs_of_a_crowd_with_their_own_kappas():
    items = judged(annotators=30, items=400)
    figures = agree(table(items))
    kappas = {frozenset(f["annotators"]): f for f in figures if f["measure"] == "cohen_kappa"}
    met = Counter(pair for own in items for pair in combinations(own, 2))
    assert sorted(f["n"] for f in kappas.values()) == sorted(met.values())[-190:]
    ratings = Ratings.from_labels([[own.get(who) for who in range(30)] for own in items])
    for (a, b), _ in met.most_common(20):
        wanted = cohen_kappa(ratings.select_raters([a, b]))
        assert kappas[frozenset({f"w{a}", f"w{b}"})]["value"] == pytest.approx(wanted.value)
    alpha = next(f for f in figures if f["measure"] == "krippendorff_alpha")
    assert alpha["value"] == pytest.approx(krippendorff_alpha(ratings).value)


def test_the_arrays_of_a_large_team_are_as_wide_as_the_overlap():
    crowd = study(annotators=200)
    assert len(crowd.team) == 200
    assert crowd.ratings(crowd.scheme.headline).codes.shape == (ITEMS, 3)


def test_a_group_and_its_diagnosis_need_no_table_of_all_pairs_of_labels():
    def summarize(counts):
        return taking._group("all", counts, False, True, [])

    summarize(study(items=20))  # Loading the libraries is no part of it.
    many = study(labels=2_000, items=100)
    assert peak(lambda: summarize(many)) < 2_000**2  # a byte for each pair


@pytest.mark.parametrize("sets", [None, [{"a"}, {"b"}, {"a", "b"}, set(), {"b", "c"}]])
def test_alpha_after_a_change_is_that_of_a_new_count(sets):
    def counted(codes):
        ratings = Ratings(codes, range(5), counts=counts)
        return (LabelSets(sets).alpha if sets else krippendorff_alpha)(ratings).value

    random = np.random.default_rng(2)
    codes, counts = random.integers(MISSING, 5, (60, 4)), random.integers(1, 4, 60)
    alpha = ChangedAlpha(Ratings(codes, range(5), counts=counts), sets and LabelSets(sets).sets)
    rows = np.flatnonzero(codes[:, 0] != MISSING)
    assert alpha.without(rows, 0 * rows) == pytest.approx(counted(codes[:, 1:]))
    assert alpha.recoded([4], [1]) == pytest.approx(counted(np.where(codes == 4, 1, codes)))
