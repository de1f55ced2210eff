"""A guideline's versions: writing one, reading what changed, and revisiting older work."""

import re
from functools import cache
from operator import itemgetter

from django.db import IntegrityError, transaction
from django.db.models import Count, Q, QuerySet

from annotation.models import Guideline, Item, Judgment, Member, Passage, Project, Ruling
from annotation.review import excerpts
from annotation.schemes import Scheme, translations
from annotation.work import batches, blind
from common.errors import Refused
from common.pacing import in_turns, portions
from common.text import storable
from common.translation import stored

EXAMPLES = "## Examples from rulings"
JUDGMENTS_AT_ONCE = 2000


class Overtaken(Refused):
    """Someone else has saved a version since the one that an edit builds on."""


def revise(author: Member, text: str, *, base: int, note: str = "") -> Guideline:
    """Save the text as the version after `base`."""
    versions = author.project.guidelines
    text = storable(text).replace("\r\n", "\n").strip()
    previous = versions.filter(version=base).first()
    if previous is None:
        raise Refused(f"The guideline has no version {base}.")
    if text == previous.text:
        raise Refused(f"The text is the same as in version {base}.")
    try:
        with transaction.atomic():
            return versions.create(version=base + 1, text=text, author=author, note=storable(note))
    except IntegrityError as error:
        raise Overtaken("Someone else has just changed the guideline. Try again.") from error


def add_example(author: Member, item: Item, *, revision: int) -> Guideline:
    """Append the item's ruling, as it stood at `revision`, in a new version."""
    project = author.project
    if not blind.closed_items(project).filter(pk=item.pk).exists():
        raise Refused(
            f"Someone still has to label this {project.scheme.unit}, "
            "and the guideline would give them the answer."
        )
    if Passage.objects.questions().filter(items=item).exists():
        raise Refused("This is a gold question, and the guideline would give workers the answer.")
    gold = blind.gold_for(author).filter(item=item, item__ruling_revision=revision)
    ruling = Ruling.objects.filter(pk__in=gold.values("ruling")).first()
    if ruling is None:
        raise Refused("The ruling has changed or is gone. This is how it stands now.")
    current, example = project.guideline, _example(project.scheme, ruling)
    if example in current.text:
        raise Refused("The guideline already has this example.")
    parts = {
        code: _with_example(text, _example(project.scheme.in_language(code), ruling))
        for code, text in translations.sections(current.text).items()
    }
    note = stored("Added an example from %(name)s.", name=item.document.name[:200])
    return revise(author, translations.joined(parts), base=current.version, note=note)


def _with_example(text: str, example: str) -> str:
    under_heading = re.findall(r"^#+ .*", text, re.MULTILINE)[-1:] == [EXAMPLES]
    return "\n\n".join([text, example] if under_heading else [text, EXAMPLES, example])


def left_behind(before: str, after: str) -> list[str]:
    """The languages whose translation has stayed as it was, though the original has changed."""
    old, new = translations.sections(before), translations.sections(after)
    same = [code for code, text in new.items() if old.get(code) == text]
    return [] if "" in same or "" not in new else same


def changes_for(reader: Member, before: str, after: str) -> tuple[str, str]:
    """The two texts to compare. If a translation has not kept up, the original tells the news."""
    if reader.reviews:
        return before, after
    old, new = reader.project.own_part(before), reader.project.own_part(after)
    return (old, new) if old != new else (translations.section(before), translations.section(after))


def items_quoted_in(project: Project, text: str) -> set[int]:
    """The ruled items that a guideline gives as examples, with their labels."""
    if "> “" not in text:
        return set()
    ruled = Item.objects.of(project).filter(rulings__isnull=False).distinct()
    texts = cache(lambda pk: project.documents.values_list("version__text", flat=True).get(pk=pk))
    return {item.pk for item in ruled if _quotation(item, texts(item.document_id)) in text}


def has_missed_changes(member: Member, version: int) -> bool:
    """A newcomer has missed nothing: they read the guideline as it stands."""
    return 0 < member.guideline_seen < version


def mark_seen(member: Member, version: int) -> None:
    if version > member.guideline_seen:
        behind = Member.objects.filter(pk=member.pk, guideline_seen__lt=version)
        behind.update(guideline_seen=version)


def usage(project: Project) -> dict[int | None, int]:
    """The number of judgments made under each version. Imported ones have none."""
    return dict(_in_force(project).values_list("guideline_version").annotate(Count("pk")))


def made_before(
    project: Project, version: int, *, annotator: Member | None = None, imported: bool = False
) -> QuerySet[Judgment]:
    """Judgments under an older version, by people who could look at them again."""
    older = Q(guideline_version__lt=version)
    if imported:
        older |= Q(guideline_version=None)
    people = [annotator] if annotator else reachable_annotators(project)
    return _in_force(project).filter(older, member__in=people, needs_recheck=False)


def reachable_annotators(project: Project) -> QuerySet[Member]:
    """Crowd workers do not come back, and would lose their pay for what was sent to them."""
    signed_up = project.members.filter(is_annotator=True, is_worker=False, user__isnull=False)
    return signed_up.exclude(state=Member.State.REMOVED).order_by("name")


def send_back_older(
    project: Project, version: int, *, annotator: Member | None = None, imported: bool = False
) -> int:
    """Return the judgments made before a version to their annotators, and say how many went.

    A few whole batches go in each transaction, so that nobody's save has to wait for all.
    """
    older = made_before(project, version, annotator=annotator, imported=imported)
    because = stored(
        "The guideline changed in version %(version)s. Confirm or change your labels.",
        version=version,
    )
    sizes = older.values_list("batch").annotate(Count("pk")).order_by("batch")
    count = sum(
        batches.send_back(project, older.filter(batch__in=dict(some)), because)
        for some in in_turns(portions(sizes, itemgetter(1), count=500, total=JUDGMENTS_AT_ONCE))
    )
    if not count:
        raise Refused(f"No judgments from before version {version} are left to send back.")
    return count


def _in_force(project: Project) -> QuerySet[Judgment]:
    return Judgment.objects.voting().filter(round__project=project, item__retired_at=None)


def _example(scheme: Scheme, ruling: Ruling) -> str:
    label = " or ".join(map(scheme.summarize, ruling.readings or [ruling.values]))
    answers = "; ".join(
        f"{field.label.lower()}: {field.show(ruling.values[field.name])}"
        for field in scheme.measured
        if field.required and not field.is_derived and ruling.values.get(field.name)
    )
    verdict = f"Ruled **{_literal(label)}**" + (f" ({_literal(answers)})." if answers else ".")
    return f"{_quotation(ruling.item)}\n\n{verdict} {_literal(ruling.reason)}".strip()


def _quotation(item: Item, text: str | None = None) -> str:
    return f"> “{_literal(excerpts.around(item, 0, text).text)}”"


def _literal(text: str) -> str:
    """Markdown that reads as this text, anywhere but at the start of a line."""
    return re.sub(r"[\\`*_\[\]<&|~]", r"\\\g<0>", " ".join(text.split()))
