"""The values of `figures`, from terms that add up over documents."""

from collections.abc import Sequence
from typing import Any

from agreement.kinds.relations import figures
from agreement.kinds.relations.tallies import Counts
from agreement.tallies.label_counts import LabelCounts
from agreement.tallies.terms import People, Terms, add, added, pair_key
from annotation.schemes.kinds import RelationsField

EVERYONE = "everyone"
NOTHING = Counts((0, 0, 0), (0, 0, 0), (0, 0, 0), {}, [], (0, 0), {})


def terms(tally: Sequence[Any], people: People) -> Terms:
    found: Terms = {}
    for _, rows in tally:
        pairs = {
            pair: _as_terms(counts)
            for pair, counts in figures.lower_id_first(rows)
            if all(rater in people.places for rater in pair)
        }
        if pairs:
            add(found, {EVERYONE: added(pairs.values()) | {"items": 1}})
        for pair, own in pairs.items():
            if all(rater in people.team for rater in pair):
                add(found, {pair_key(*pair): own | {"items": 1}})
    return found


def values(group: str, study: LabelCounts, field: RelationsField, sums: Terms) -> figures.Summary:
    pairs = [(min(a.id, b.id), max(a.id, b.id)) for a, b in study.pairs]
    by_pair = {pair: _as_rows(sums.get(pair_key(*pair))) for pair in pairs}
    return figures.summary(group, study, field, by_pair, _as_rows(sums.get(EVERYONE)))


def _as_terms(counts: Counts) -> Terms:
    confusions = added({own: {theirs: n}} for own, theirs, n in counts.confusions)
    return counts._asdict() | {"confusions": confusions}


def _as_rows(sums: Terms | None) -> list[figures.Row]:
    if not sums:
        return []
    own: Terms = {name: sums.get(name, zero) for name, zero in NOTHING._asdict().items()}
    confusions = sums.get("confusions", {})
    own["confusions"] = [(a, b, n) for a, row in confusions.items() for b, n in row.items()]
    return [figures.Row(0, 0, 0, Counts(**own), sums["items"])]
