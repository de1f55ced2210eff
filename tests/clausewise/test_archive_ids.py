import pytest

from clausewise.archive.ids import NewIds


def test_runs_give_what_a_dictionary_would():
    pairs = {3: 10, 4: 11, 5: 13, 9: 14, 10: 15}
    ids = NewIds(pairs.items())
    assert (dict(ids), len(ids)) == (pairs, 5)
    assert [old for old in (2, 6, 8, 11, 3.5) if old in ids] == []


def test_an_id_that_is_there_twice_is_refused():
    with pytest.raises(ValueError, match="do not rise"):
        NewIds([(3, 10), (3, 11)])
