"""The main findings about a field in plain sentences, each with what to do about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from agreement.figure import Content
from agreement.wording import coefficient, counted, main_alpha
from annotation.schemes import Field, Scheme
from annotation.schemes.kinds import ScaleField

# Krippendorff (2004) relies on data from 0.8, and draws tentative conclusions from 0.667.
RELIABLE, TENTATIVE = 0.8, 0.667
FEW_ITEMS = 30
SKEWED_SHARE, SKEWED_GAP = 0.8, 0.2
ODD_RATIO, ODD_LEAST = 1.5, 10


@dataclass(frozen=True)
class Finding:
    text: str
    advice: str = ""
    query: str = ""  # selects the items that it is about


def of(scheme: Scheme, field: Field, detail: Content) -> list[Finding]:
    """`detail` is the field's part of a snapshot."""
    overall = {figure["measure"]: figure for figure in detail["figures"]}
    alpha = main_alpha(overall)
    if not alpha or alpha["value"] is None:
        return []
    if isinstance(field, ScaleField):  # the rest takes labels as unordered
        return [_level(scheme, field, alpha)]
    found = [
        _level(scheme, field, alpha),
        skew(field, detail),
        _cause(scheme, detail),
        _costliest(field, detail),
        _odd_one(field, detail),
        _drift(detail),
    ]
    return [finding for finding in found if finding]


def skew(field: Field, detail: Content) -> Finding | None:
    """Kappa is low beside high raw agreement when one label is nearly all there is."""
    overall = {figure["measure"]: figure for figure in detail["figures"]}
    kappa, ac1 = overall.get("fleiss_kappa"), overall.get("gwet_ac1")
    if not (kappa and ac1 and detail["by_label"]) or None in (kappa["value"], ac1["value"]):
        return None
    if detail["by_label"][0]["share"] < SKEWED_SHARE or ac1["value"] - kappa["value"] < SKEWED_GAP:
        return None
    shares = ", ".join(
        f"{field.show_category(row['category'])} {row['share']:.0%}"
        for row in detail["by_label"][:3]
    )
    return Finding(
        f"The labels are skewed ({shares}), so κ of {coefficient(kappa['value'])} rests on the "
        f"rare ones. Raw agreement is {kappa['observed']:.0%} and Gwet’s AC1 is "
        f"{coefficient(ac1['value'], 3)}.",
        "Report these beside κ. Only more cases can show agreement on the rare labels.",
    )


def _level(scheme: Scheme, field: Field, alpha: Content) -> Finding:
    # Rounded to two digits, 0.797 would be "0.80, short of 0.80".
    is_close = any(abs(alpha["value"] - bar) < 0.01 for bar in (RELIABLE, TENTATIVE))
    shown = coefficient(alpha["value"], 3 if is_close else 2)
    text = f"Agreement on {field.label.lower()} is α = {shown}"
    if alpha["n"] < FEW_ITEMS:
        return Finding(f"{text}, from only {counted(alpha['n'], scheme.unit)}.", "Wait for more.")
    if alpha["value"] >= RELIABLE:
        return Finding(f"{text}, above the 0.80 that Krippendorff asks of reliable data.")
    if alpha["value"] >= TENTATIVE:
        return Finding(f"{text}: enough for tentative conclusions, and short of 0.80.")
    return Finding(
        f"{text}, below the 0.667 that Krippendorff asks even for tentative conclusions."
    )


def _cause(scheme: Scheme, detail: Content) -> Finding | None:
    causes = [cause for cause in detail["causes"] if cause["fields"]][:2]
    if len(causes) < 2:
        return None
    first, second = (
        " with ".join(scheme.fields[name].label.lower() for name in cause["fields"])
        + f" ({cause['share']:.0%})"
        for cause in causes
    )
    return Finding(
        f"The disputes come most often from {first}, then from {second}.",
        "Start with that part of the guideline.",
        causes[0]["query"],
    )


def _costliest(field: Field, detail: Content) -> Finding | None:
    if len(detail["costly_pairs"]) < 2:
        return None
    pair = detail["costly_pairs"][0]
    one, other = map(field.show_category, pair["categories"])
    return Finding(
        f"“{one}” against “{other}” is {pair['share']:.0%} of all disagreement; "
        f"as one label they would give α = {coefficient(pair['alpha_if_merged'])}.",
        "Rule on a few and add them to the guideline.",
        pair["query"],
    )


def _odd_one(field: Field, detail: Content) -> Finding | None:
    rows = [row for row in detail["odd_ones"] if row["among_three"]]
    ranked = sorted(rows, key=lambda row: -row["count"] / row["among_three"])
    if len(ranked) < 3 or ranked[0]["count"] < ODD_LEAST:
        return None
    top, *rest = ranked
    rate = top["count"] / top["among_three"]
    usual = sum(row["count"] for row in rest) / sum(row["among_three"] for row in rest)
    if rate < ODD_RATIO * usual:
        return None
    own, others = (field.show_category(top["directions"][0][key]) for key in ("own", "others"))
    return Finding(
        f"{top['name']} is the odd one out in {rate:.0%} of their items and the others in "
        f"{usual:.0%}, most often with “{own}” for “{others}”.",
        "Go through some together.",
        top["directions"][0]["query"],
    )


def _drift(detail: Content) -> Finding | None:
    periods = list(_sound_periods(detail))
    if len(periods) < 2:
        return None
    best, last = max(periods[:-1], key=lambda row: row["figure"]["low"]), periods[-1]
    if last["figure"]["high"] >= best["figure"]["low"]:
        return None
    return Finding(
        f"Agreement has fallen from {coefficient(best['figure']['value'])} ({best['since']}) "
        f"to {coefficient(last['figure']['value'])} ({last['since']}).",
        "See whether the texts, the people or the guideline changed.",
        last["query"] + "&disputed=True",
    )


def _sound_periods(detail: Content) -> Iterator[Content]:
    for row in detail["over_time"]:
        if row["figure"]["interval"] and row["figure"]["n"] >= FEW_ITEMS:
            yield row
