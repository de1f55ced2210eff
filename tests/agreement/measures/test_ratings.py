import numpy as np
import pandas as pd
import pytest

from agreement.measures import MISSING, Ratings, cohen_kappa

THREE_RATERS = Ratings([[0, 0, 1], [1, MISSING, 1], [1, 1, 0]], ["a", "b"], counts=[5, 2, 1])


def test_none_and_nan_are_missing_but_the_word_nan_is_a_label():
    ratings = Ratings.from_labels([["nan", None, float("nan")]])
    assert ratings.categories == ("nan",)
    assert ratings.codes.tolist() == [[0, MISSING, MISSING]]


def test_lists_are_sets_and_an_empty_one_is_a_label():
    ratings = Ratings.from_labels([[["a", "b"], ["b", "a"], {"a", "b"}, []]])
    assert ratings.categories == (frozenset(), frozenset("ab"))
    assert ratings.codes.tolist() == [[1, 1, 1, 0]]


def test_documents_may_have_names():
    ratings = Ratings.from_labels([[1], [1], [2]], documents=["lions", "bees", "lions"])
    assert ratings.documents.tolist() == [1, 0, 1]


def test_columns_of_a_data_frame_are_read_with_its_missing_values():
    frame = pd.DataFrame({"ann": [1, 2], "ben": [1, None], "in": ["lions", "bees"]})
    labels = frame[["ann", "ben"]].convert_dtypes().to_numpy()
    ratings = Ratings.from_labels(labels, documents=frame["in"])
    assert ratings.codes.tolist() == [[0, 0], [1, MISSING]]
    assert ratings.documents.tolist() == [1, 0]


def test_a_table_counts_the_items_that_both_raters_labelled():
    assert THREE_RATERS.select_raters([0, 1]).table().tolist() == [[5, 0], [0, 1]]
    assert THREE_RATERS.select_raters([2, 0]).table().tolist() == [[0, 1], [5, 2]]


def test_selected_items_keep_their_counts():
    assert THREE_RATERS.select_items([False, True, True]).counts.tolist() == [2, 1]


def test_changing_the_input_afterwards_changes_nothing():
    codes = np.zeros((2, 2), dtype=np.int16, order="F")
    ratings = Ratings(codes, ["a"])
    codes[:] = 7
    assert ratings.table().tolist() == [[2]]


def test_merging_keeps_documents_apart_and_drops_empty_rows():
    merged = Ratings(
        [[1], [1], [1], [0]], "ab", counts=[1, 2, 4, 0], documents=[9, 3, 9, 3]
    ).merged()
    assert (merged.documents.tolist(), merged.counts.tolist()) == ([3, 9], [2, 5])


def test_merging_tells_patterns_apart_among_hundreds_of_raters():
    codes = np.eye(200, dtype=int)
    assert Ratings(np.vstack([codes, codes]), "abc").merged().counts.tolist() == [2] * 200


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda: Ratings([0, 1], "ab"), "2 dimension"),
        (lambda: Ratings([[0, 1], [0]], "ab"), "same length"),
        (lambda: Ratings([[0.5, 1]], "ab"), "integers"),
        (lambda: Ratings([[0, 2]], "ab"), "one of 2 labels"),
        (lambda: Ratings([[0, -2]], "ab"), "one of 2 labels"),
        (lambda: Ratings([[0, 2**16]], "ab"), "one of 2 labels"),
        (lambda: Ratings([[0, 1]], "aa"), "only once"),
        (lambda: Ratings([[0, 1]], ["a", None]), "cannot be categories"),
        (lambda: Ratings([[0, 1]], "ab", counts=[-1]), "negative"),
        (lambda: Ratings([[0, 1]], "ab", documents=[1, 2]), "1 rows, but 2 documents"),
        (lambda: Ratings.from_labels([[1], [1]], documents=["a", None]), "every row a document"),
        (lambda: Ratings.from_labels(["ab", "ba"]), "one label per rater"),
        (lambda: Ratings.from_labels([["a", "b"], ["a"]]), "one entry per rater"),
        (lambda: Ratings.from_labels([["a", "c"]], "ab"), "'c' is not one of the categories"),
        (lambda: Ratings.from_labels([[{"a": 1}]]), "hashable"),
        (lambda: Ratings.from_table([[1, 2, 3], [4, 5, 6]]), "square"),
        (lambda: Ratings.from_table([[1, 2], [3, 4]], "abc"), "2 columns, but 3 categories"),
        (lambda: Ratings.from_votes([[2, -1]]), "negative"),
        (lambda: THREE_RATERS.select_raters([1, 1]), "only once"),
        (lambda: THREE_RATERS.select_raters([0, 3]), "from 0 to 2"),
        (lambda: THREE_RATERS.select_items([0, 1, 1]), "one boolean"),
        (lambda: cohen_kappa(THREE_RATERS), "two raters, not 3"),
    ],
)
def test_bad_input_is_refused_with_a_reason(mistake, complaint):
    with pytest.raises(ValueError, match=complaint):
        mistake()
