"""Arrange a snapshot for the page: one group and one field in detail, the rest in summary."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet

from agreement import kinds
from agreement.analysis import findings, label_shares
from agreement.dashboard.rows import (
    Cell,
    FieldPanel,
    FieldRow,
    GenreRow,
    MarksRow,
    MarksTable,
    Matrix,
    NamedCause,
    Overall,
    PairConfusion,
    Progress,
    Step,
)
from agreement.display import charts
from agreement.figures.shapes import Confusion, FieldDetail, Group, LabelRow
from agreement.figures.wording import ANY, LEADING, main_figure, short_name
from agreement.models import Snapshot
from annotation.models import Member
from annotation.schemes import Field, Scheme
from annotation.schemes.measures import ALPHA, MASI, is_pairwise

MATRIX_LABELS = CHART_LABELS = 50
HEAT_STEPS = 5
CROWD = 0  # the id under which workers are pooled


@dataclass(frozen=True)
class Dashboard:
    scheme: Scheme
    snapshot: Snapshot
    genre: str = ""
    field_name: str = ""
    pair: str = ""

    @property
    def genres(self) -> list[Group]:
        return self.snapshot.groups[1:]

    @cached_property
    def group(self) -> Group:
        chosen = [group for group in self.genres if group["name"] == self.genre]
        return chosen[0] if chosen else self.snapshot.groups[0]

    @cached_property
    def fields(self) -> list[Field]:
        """The fields that have labels, the headline first."""
        labelled = [field for field in self.scheme.measured if field.name in self.group["fields"]]
        return sorted(labelled, key=lambda field: field.name != self.scheme.headline.name)

    @cached_property
    def field(self) -> Field:
        return next((each for each in self.fields if each.name == self.field_name), self.fields[0])

    @cached_property
    def detail(self) -> FieldDetail:
        return self.group["fields"][self.field.name]

    @cached_property
    def measures(self) -> list[str]:
        """The leading two that speak for all annotators at once, the main one last."""
        fields = self.snapshot.groups[0]["fields"].values()
        found = {figure["measure"] for field in fields for figure in field["figures"]}
        is_pair = all(field["is_pair"] for field in fields)
        found |= {ALPHA} if MASI in found else set()
        fitting = [m for m in LEADING if m in found and (is_pair or not is_pairwise(m))]
        if all("label_figures" in field for field in fields):
            return LEADING[:1]
        return (fitting or LEADING[:1])[1::-1]

    def headings(self) -> list[str]:
        return list(map(short_name, self.measures))

    @cached_property
    def each_label(self) -> list[label_shares.LabelShare]:
        return list(label_shares.of(self.field, self.group).values())

    def progress(self, members: QuerySet[Member]) -> list[Progress]:
        """What each annotator has submitted, beside an even share of all the work."""
        judged = Counter({each["id"]: each["judged"] for each in self.group["annotators"]})
        team = {each.pk for each in members}
        for who, count in self.group.get("outside", {}).get("by", {}).items():
            judged[int(who) if int(who) in team else CROWD] += count
        people = [each for each in members if each.is_annotator and each.kind == Member.Kind.PERSON]
        most = self.group["items"] * max(sum(not each.experts for each in self.scheme.stages), 1)
        share = min(most, -(-self.group["places"] // max(len(people), 1)))
        rows: list[Progress] = [
            {"name": person.name, "judged": judged[person.pk], "share": share} for person in people
        ]
        if workers := self.group["workers"]:
            name, places = f"Crowd of {workers:,}", self.group["places"]
            rows.append({"name": name, "judged": judged[CROWD], "share": places})
        return rows

    def steps(self) -> list[Step]:
        """One for each stage."""
        if not self.scheme.stages:
            return []
        from agreement.reports import stages  # brings NumPy

        return [
            {
                **summary,
                "stage": stage,
                "tables": list(stages.experts(stage, self.group)),
                "charts": list(stages.confidences(stage, summary, self.scheme.unit)),
            }
            for stage, summary in stages.of(self.scheme, self.group)
        ]

    def panels(self, viewer: Member) -> list[FieldPanel]:
        """One for each field that marks the text."""
        groups = [self.group, *(() if self.genre else self.genres)]
        staged = [field for stage in self.scheme.stages for field in stage.fields]
        return [
            {
                "field": kind.field,
                "template": kind.template,
                "aside": kind.aside,
                "is_staged": kind.field in staged,
                **kind.panel(groups, viewer, self.pair),
            }
            for kind in kinds.in_scheme(self.scheme)
        ]

    def overview(self) -> list[FieldRow]:
        return [
            {
                "field": field,
                "skew": findings.skew(
                    field, self.group["fields"][field.name], self._allowed(field)
                ),
                **self._overall(self.group, field, self.genre),
            }
            for field in self.fields
        ]

    def main_findings(self) -> list[findings.Finding]:
        return findings.of(self.scheme, self.field, self.detail, self._allowed(self.field))

    def _allowed(self, field: Field) -> float:
        is_genre = any(group["name"] == self.genre for group in self.genres)
        sharing = len(self.genres) if is_genre else 1
        return findings.chance_allowed(self.scheme, self.group, field.name, sharing)

    def genres_ranked(self) -> list[GenreRow]:
        """Lowest in agreement first, and those with no figure last."""

        def level(row: GenreRow) -> float:
            value = row["main"]["value"] if row["main"] else None
            return 2 if value is None else value

        return sorted(self.by_genre(), key=level)

    def common_labels(self) -> list[LabelRow]:
        declared = self.field.categories()
        rows = self.detail["by_label"]
        return [row for row in rows if row["category"] in declared or row["share"] >= 0.01]

    def causes(self) -> list[NamedCause]:
        return [
            {**cause, "labels": [self.scheme.fields[name].label for name in cause["fields"]]}
            for cause in self.detail["causes"]
        ]

    def marks(self) -> list[MarksTable]:
        """Optional labels and segmentation problems as a table: a row for each genre."""
        groups = [self.group] if self.genre else [*self.genres, self.group]
        return [
            table
            for field in self.scheme.fields.values()
            if (table := _marks(field, groups, self.genre))
        ]

    def left_out(self) -> list[tuple[str, int]]:
        return [(cause, count) for cause, count in self.detail["left_out"].items() if count]

    def by_genre(self) -> list[GenreRow]:
        having = [group for group in self.genres if self.field.name in group["fields"]]
        return [
            {
                "name": group["name"],
                "disputed": group["fields"][self.field.name]["disputed"],
                "length": group["words"] / group["items"],
                **self._overall(group, self.field, group["name"]),
            }
            for group in having
        ]

    def labels_by_annotator(self) -> str:
        rows = zip(self.detail["names"], self.detail["labels"], strict=True)
        return self._chart("annotator", dict(rows))

    def labels_by_genre(self) -> str:
        rows = {
            group["name"]: [sum(column) for column in zip(*detail["labels"], strict=True)]
            for group in self.genres
            if (detail := group["fields"].get(self.field.name))
        }
        return self._chart("genre", rows)

    @cached_property
    def confusions(self) -> list[PairConfusion]:
        names = {annotator["id"]: annotator["name"] for annotator in self.group["annotators"]}
        return [
            {
                **each,
                "key": "-".join(map(str, each["annotators"])),
                "names": [names[pk] for pk in each["annotators"]],
            }
            for each in self.detail["confusions"]
        ]

    @cached_property
    def confusion(self) -> Matrix | None:
        """The chosen pair's matrix. Sets of values are many and rare, so they stand apart."""
        if not self.confusions:
            return None
        chosen = next((c for c in self.confusions if c["key"] == self.pair), self.confusions[0])
        categories, declared = self.detail["categories"], len(self.field.categories())
        counts = {(row, column): count for row, column, count in chosen["cells"]}
        uses: Counter[int] = Counter()
        most: Counter[bool] = Counter()  # on the diagonal, and off it
        for (row, column), count in counts.items():
            most[row == column] = max(most[row == column], count)
            for code in (row, column) if max(row, column) < declared else ():
                uses[code] += count
        used = sorted(code for code, _ in uses.most_common(MATRIX_LABELS))

        def label(code: int) -> str:
            return self.field.show_category(categories[code])

        def cell(row: int, column: int) -> Cell:
            count = counts.get((row, column), 0)
            return self._cell(chosen, row, column, count, most[row == column])

        return {
            **chosen,
            "columns": [*map(label, used)],
            "rows": [
                {"label": label(row), "cells": [cell(row, each) for each in used]} for row in used
            ],
            "sets": [
                {"labels": [label(row), label(column)], **cell(row, column)}
                for row, column in counts
                if max(row, column) >= declared
            ],
            "not_shown": len(uses) - len(used),
        }

    def _overall(self, group: Group, field: Field, genre: str) -> Overall:
        """A field's figure in each of `measures`, and the way to the items."""
        found = {figure["measure"]: figure for figure in group["fields"][field.name]["figures"]}
        if MASI in found:  # The others take sets that overlap as wholly different.
            found = {MASI: found[MASI]}
        figures = [main_figure(found, [measure]) for measure in self.measures]
        query = urlencode({"field": field.name, "compared": True})
        return {"figures": figures, "main": figures[-1], "genre": genre, "query": query}

    def _cell(self, confusion: Confusion, row: int, column: int, count: int, most: int) -> Cell:
        categories = self.detail["categories"]
        first, second = confusion["annotators"]
        query = {
            "field": self.field.name,
            "label": [f"{first}:{categories[row]}", f"{second}:{categories[column]}"],
            "genre": [self.genre] if self.genre else [],
        }
        return {
            "count": count,
            "agreed": row == column,
            "heat": round(HEAT_STEPS * (count / most) ** 0.5) if count else 0,
            "query": urlencode(query, doseq=True),
        }

    def _chart(self, by: str, rows: dict[str, Any]) -> str:
        categories: Sequence[str] = self.detail["categories"]
        declared = len(self.field.categories())
        uses = Counter({code: sum(row[code] for row in rows.values()) for code in range(declared)})
        shown = sorted(code for code, _ in uses.most_common(CHART_LABELS))
        series = [
            charts.Series(self.field.show_category(name), self.field.colour(name))
            for name in (categories[code] for code in shown)
        ]
        pooled: dict[str, Sequence[int]] = {}
        for name, counts in rows.items():
            own = [counts[code] for code in shown]
            pooled[name] = [*own, sum(counts[:declared]) - sum(own), sum(counts[declared:])]
        series += [charts.Series("rarer labels", 0), charts.Series("several", 0)]
        return charts.stacked_bars(f"{self.field.label} by {by}", series, pooled)


def _marks(field: Field, groups: Sequence[Group], genre: str) -> MarksTable | None:
    """The last of the groups holds all the others, and is the whole project or `genre`."""
    found = [
        {mark["category"]: mark for mark in group["marks"] if mark["field"] == field.name}
        for group in groups
    ]
    categories = [category for category in field.categories() if category in found[-1]]
    labels = [field.show_category(category) for category in categories]
    if len(categories) > 1:
        categories, labels = [*categories, ANY], [*labels, "any"]
    rows: list[MarksRow] = [
        {
            "group": group,
            "genre": genre if group is groups[-1] else group["name"],
            "marks": list(map(marks.get, categories)),
        }
        for group, marks in zip(groups, found, strict=True)
        if group["judged"]
    ]
    return {"field": field, "labels": labels, "rows": rows} if categories else None
