"""Make one label of two in mid-project. Each judgment's history keeps what its annotator gave."""

import json
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.crowd import trust
from annotation.items import changes
from annotation.judgments import rewriting
from annotation.judgments.saving import IMPORTED
from annotation.judgments.stored_values import StoredValues
from annotation.models import Edit, Gold, Item, Judgment, Project, Ruling
from annotation.repair import rescheming
from annotation.repair.meanwhile import Watch
from annotation.schemes import Scheme, SchemeError, Values
from annotation.schemes.editing import Labels
from annotation.schemes.merging import mergeable, with_merged
from annotation.work import training
from common.bulk import consistent_reads
from common.errors import Refused

Changing = list[tuple[Values, Values, int]]

ADD_TO_HISTORIES = """
    INSERT INTO annotation_edit
        (judgment_id, "key", made_at, "values", removed, revision, comment, flagged)
    SELECT id, %s, %s, {values}, '{{}}', revision, comment, flagged
    FROM annotation_judgment WHERE {rows}
    ON CONFLICT DO NOTHING
"""


@dataclass(frozen=True)
class Preview:
    judgments: int
    gold: int
    rulings: int
    settled: int  # items on which people differ in this field, and no longer would
    derived: dict[str, int]  # by a derived field's label, the judgments that get another value
    rules: int
    presets: list[str]


class Merge:
    """The label `old` becomes `new`. Constructing it reads no labels, and stores nothing."""

    def __init__(self, project: Project, field: str, old: str, new: str) -> None:
        self.project, self.before = project, project.scheme
        self.labels = _labels(self.before, field, old, new)
        self.old, self.new = (self.labels.field.by_name[name] for name in (old, new))
        if old in self.new.counts_as:
            raise Refused(
                f"In the rules, “{self.new.label}” counts as “{self.old.label}”. "
                "Merge them the other way round."
            )
        try:
            self.after = with_merged(self.before, self.labels, old, new)
        except SchemeError as error:
            raise Refused(f"That does not fit the scheme: {error}.") from error

    def respell(self, values: Values) -> Values:
        """With the new label, and what the rules derive from it. An imported oddity stays one."""
        values = self.before.clean(values)  # A late draft has the names from before a renaming.
        field = self.after.fields[self.labels.within or self.labels.field.name]
        names = {field.name, field.column_by_rule(values)}
        merged = values | {name: field.clean(values[name]) for name in names if name in values}
        if merged == values:
            return values
        for derived, earlier in zip(self.after.derived, self.before.derived, strict=True):
            column = derived.column_by_rule(values)
            followed = values.get(column) == earlier.derived_from(values, self.before.fields)
            if column in values and (followed or derived.like):
                merged[column] = derived.derived_from(merged, self.after.fields)
        return merged

    def preview(self) -> Preview:
        changing = self._changing(self._items)
        self._refuse_forbidden(changing)
        derived: Counter[str] = Counter()
        for values, merged, count in changing:
            for each in self.after.derived:
                if each.name != self.labels.path and values.get(each.name) != merged.get(each.name):
                    derived[each.label] += count
        changes_it = StoredValues(lambda values: self.respell(values) != values)
        gold, rulings = (
            sum(map(changes_it, rows.values_list(StoredValues.AS_TEXT, flat=True)))
            for rows in (
                Gold.objects.filter(item__in=self._items),
                Ruling.objects.filter(item__in=self._items, undone_at=None),
            )
        )
        kept = {preset.key for preset in self.after.presets}
        return Preview(
            judgments=sum(count for *_, count in changing),
            gold=gold,
            rulings=rulings,
            settled=self._settled(),
            derived=dict(derived),
            rules=_rules_in(self.before) - _rules_in(self.after),
            presets=[preset.label for preset in self.before.presets if preset.key not in kept],
        )

    @property
    def _items(self) -> QuerySet[Item]:
        return Item.objects.current().filter(document__project=self.project)

    def _changing(self, items: QuerySet[Item]) -> Changing:
        """Each distinct judgment that would change, what it would be, and how many there are."""
        rows = Judgment.objects.filter(item__in=items)
        counts = Counter(rows.values_list(StoredValues.AS_TEXT, flat=True).iterator())
        found = ((json.loads(text), count) for text, count in counts.items())
        return [(old, new, n) for old, n in found if (new := self.respell(old)) != old]

    def _settled(self) -> int:
        name, cast = self.labels.within or self.labels.field.name, defaultdict(list)
        counted = Judgment.objects.counted().filter(item__in=self._items)
        for item, text in counted.values_list("item", StoredValues.AS_TEXT).iterator():
            cast[item].append(text)

        @cache
        def is_settled(*texts: str) -> bool:
            given = [json.loads(text) for text in texts]
            was = self.before.fields[name].is_disputed([each.get(name) for each in given])
            merged = [self.respell(each).get(name) for each in given]
            return was and not self.after.fields[name].is_disputed(merged)

        return sum(is_settled(*sorted(texts)) for texts in cast.values())

    def refuse_if_forbidden(self, items: QuerySet[Item]) -> None:
        self._refuse_forbidden(self._changing(items.filter(retired_at=None)))

    def _refuse_forbidden(self, changing: Changing) -> None:
        reasons: Counter[str] = Counter()
        for values, merged, count in changing:
            why = self.after.assess(merged).contradiction
            if why and not self.before.assess(values).contradiction:
                reasons[why] += count
        if reasons:
            why, count = reasons.most_common(1)[0]
            raise Refused(
                f"The scheme forbids what {count:,} of the judgments would become. {why} "
                "Merge the labels the other way round, or change that rule first."
            )


def merge(project: Project, field: str, old: str, new: str, *, builds_on: str) -> None:
    """`builds_on` is the fingerprint of the scheme that the preview was made with."""
    with consistent_reads():
        _refuse_if_outdated(project, builds_on)
        plan, watch = Merge(project, field, old, new), Watch(project)
        plan.refuse_if_forbidden(watch.all_items())
        ahead = rewriting.plan(watch.all_items(), plan.respell, with_history=False)
    key = f"{Edit.MERGED}{uuid.uuid4().hex}"
    with transaction.atomic():
        changes.lock_project(project.pk)
        _refuse_if_outdated(project, builds_on)
        items = watch.touched_items()
        plan.refuse_if_forbidden(items)
        project.scheme_source = plan.after.source
        project.save(update_fields=["scheme_source"])
        _carry_out(ahead + rewriting.plan(items, plan.respell, with_history=False), key)
        _carry_out(rewriting.plan_in_hand(items, plan.respell), key)
        training.follow_answers(project)
        trust.rescore_all(project)
        changes.announce(project.pk, project.documents.all())


def _refuse_if_outdated(project: Project, builds_on: str) -> None:
    project.refresh_from_db()
    if builds_on != rescheming.fingerprint(project):
        raise Refused("The scheme has changed meanwhile. This is how the labels stand now.")


def _labels(scheme: Scheme, field: str, old: str, new: str) -> Labels:
    labels = mergeable(scheme).get(field)
    if labels is None or old == new or not {old, new} <= labels.field.by_name.keys():
        raise Refused("Choose two different labels of one field.")
    return labels


def _rules_in(scheme: Scheme) -> int:
    return len(scheme.implications) + sum(field.rule_count for field in scheme.fields.values())


def _carry_out(rewrites: list[rewriting.Rewrite], key: str) -> None:
    """The judgments keep their revision and last edit, so that open pages can go on saving."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for each in rewrites:
            if each.table == Judgment._meta.db_table:
                new, pairs = each.new_text()
                olds = ", ".join(["%s"] * len(each.texts))
                rows = f'id IN ({each.ids}) AND CAST("values" AS text) IN ({olds})'
                first = ADD_TO_HISTORIES.format(values='"values"', rows=f"{rows} AND revision = 0")
                cursor.execute(first, [IMPORTED, now, *each.texts])
                merged = ADD_TO_HISTORIES.format(values=new, rows=rows)
                cursor.execute(merged, [key, now, *pairs, *each.texts])
            each.carry_out()
