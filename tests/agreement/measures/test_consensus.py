import numpy as np
import pytest

from agreement.measures import Ratings, dawid_skene, mace

ROWS = [list(row) for row in ["aab", "bbb", "aaa", "bba", "abb", "aaa", "bbb", "aab", "aaa"]]
both_models = pytest.mark.parametrize("model", [dawid_skene, mace])


@both_models
def test_patterns_with_counts_give_what_single_items_give(model):
    ratings = Ratings.from_labels(ROWS)
    assert model(ratings.merged()).reliability == pytest.approx(model(ratings).reliability)


@both_models
def test_an_unrated_item_and_an_idle_rater_change_nothing(model):
    padded = model(Ratings.from_labels([*([*row, None] for row in ROWS), [None] * 4]))
    plain = model(Ratings.from_labels(ROWS))
    assert padded.posteriors[:-1] == pytest.approx(plain.posteriors, abs=1e-6)
    assert np.isnan(padded.reliability).tolist() == [False, False, False, True]


@both_models
def test_bad_input_is_refused(model):
    with pytest.raises(ValueError, match="no ratings"):
        model(Ratings.from_labels([[None, None]], "ab"))
    with pytest.raises(ValueError, match="3 columns, but 2 raters"):
        model(Ratings.from_labels(ROWS), raters=[0, 1])
    with pytest.raises(ValueError, match="at least one iteration"):
        model(Ratings.from_labels(ROWS), max_iterations=0)
