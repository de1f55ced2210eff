"""Arrange agreement on chains for the dashboard: all pairs in summary, and one in detail."""

from collections.abc import Sequence
from typing import TypedDict

from agreement.figures.figure import Figure
from agreement.figures.shapes import DocumentRow
from agreement.figures.wording import interval_note
from agreement.kinds.base import Panel, Tile
from agreement.kinds.chains.figures import MEASURES, Pair, Summary, mean, met
from agreement.kinds.chains.tallies import APPOSITIVES, IDENTITY, LAYERS, WITHOUT_SINGLETONS
from annotation.models import Member
from annotation.schemes.kinds import ChainsField
from annotation.work import blind

SHOWN_DOCUMENTS = 8
MEANINGS = {
    "mention_f1": "Did both mark the same words, however they linked them?",
    "muc": "Counts links. Lenient about merged chains, and blind to chains of one.",
    "b_cubed": "For each mention, how much of its chain is shared.",
    "ceaf_m": "Pairs the chains one to one, and counts the mentions that fit.",
    "ceaf_e": "Pairs them likewise, but a short chain weighs as much as a long one.",
    "lea": "The share of each chain’s links that both have, weighted by its size.",
    "blanc": "Pairs of mentions that both linked, and pairs that both kept apart.",
    "conll_f1": "The mean of MUC, B³ and CEAF-e: the figure that papers compare.",
    "krippendorff_alpha_masi": "Beyond chance. Harsh on long chains: one slip costs every mention.",
}


class MeasureRow(TypedDict):
    meaning: str
    figure: Figure
    shares: list[float | None] | None
    beside: list[Figure]


class GenreRow(TypedDict):
    name: str
    conll_f1: float | None
    alpha: Figure


class ChainsPanel(Panel, total=False):
    people: list[Pair]
    gold: list[Pair]
    alpha: Figure | None
    chosen: Pair | None
    has_intervals: bool
    measures: list[MeasureRow]
    lowest: list[DocumentRow]
    genres: list[GenreRow]


def arrange(
    field: ChainsField, summaries: Sequence[tuple[str, Summary]], viewer: Member, pair: str
) -> ChainsPanel:
    """The first summary is of what the page shows, and any others are of its genres."""
    whole = summaries[0][1]
    people = met(whole["pairs"])
    compared = [*people, *whole["gold"]]
    alpha = whole["alphas"][IDENTITY]
    of_crowd = [
        Tile(label=f"{field.label}, α (MASI)", value=alpha["value"], note="with the crowd")
    ] * whole["has_crowd"]
    if not compared:
        return {"tiles": of_crowd, "chosen": None}
    busiest = max(people or compared, key=lambda each: each["documents"])
    chosen = next((each for each in compared if each["id"] == pair), busiest)
    return {
        "tiles": [_tile(field, people)] if people else of_crowd,
        "people": people,
        "gold": whole["gold"],
        "alpha": alpha if len(people) > 1 or of_crowd else None,
        "chosen": chosen,
        "has_intervals": bool(chosen["layers"][IDENTITY]["figures"]["mention_f1"]["interval"]),
        "measures": [_measure(chosen, measure) for measure in MEASURES],
        "lowest": _visible(whole.get("lowest", []), viewer)[:SHOWN_DOCUMENTS],
        "genres": [_genre(name, each) for name, each in summaries[1:] if met(each["pairs"])],
    }


def _tile(field: ChainsField, pairs: Sequence[Pair]) -> Tile:
    note = f"mean over {len(pairs)} pairs"
    if len(pairs) == 1:
        figure = pairs[0]["layers"][IDENTITY]["figures"]["conll_f1"]
        note = interval_note(figure) or " and ".join(figure["annotators"])
    value = mean(pairs, IDENTITY, "conll_f1")
    return {"label": f"{field.label}, CoNLL F1", "value": value, "note": note}


def _measure(pair: Pair, measure: str) -> MeasureRow:
    figures = {layer: pair["layers"][layer]["figures"][measure] for layer in LAYERS}
    return {
        "meaning": MEANINGS[measure],
        "figure": figures[IDENTITY],
        "shares": pair["layers"][IDENTITY]["shares"].get(measure),
        "beside": [figures[WITHOUT_SINGLETONS], figures[APPOSITIVES]],
    }


def _genre(name: str, summary: Summary) -> GenreRow:
    conll = mean(summary["pairs"], IDENTITY, "conll_f1")
    return {"name": name, "conll_f1": conll, "alpha": summary["alphas"][IDENTITY]}


def _visible(rows: Sequence[DocumentRow], viewer: Member) -> list[DocumentRow]:
    items = blind.items_for(viewer).filter(pk__in=[row["item"] for row in rows])
    allowed = set(items.values_list("pk", flat=True))
    return [row for row in rows if row["item"] in allowed]
