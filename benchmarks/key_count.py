"""The keys that the corpus's real judgments take, each sequence tried on the real page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotation import schemes
from annotation.schemes import Scheme, Values
from annotation.schemes.kinds.choice import ChoiceField
from annotation.schemes.kinds.flag import FlagField
from benchmarks import browser
from benchmarks.results import Result
from benchmarks.site import SCHEME, Site

TARGET_KEYS = 1.5
SHIFT = "Shift+"


@dataclass(frozen=True)
class Replay:
    """The keys that enter a judgment and move on, and what the server should then have."""

    keys: list[str]
    values: Values
    times: int

    @property
    def presses(self) -> int:
        return sum(2 if key.startswith(SHIFT) else 1 for key in self.keys)


def measure(site: Site) -> Iterator[Result]:
    scheme = schemes.builtin(SCHEME)
    judgments = site.arrange("distinct_judgments")
    replays = [found for each in judgments if (found := _replay(scheme, *each))]
    replayed = sum(replay.times for replay in replays)
    presses = sum(replay.presses * replay.times for replay in replays)
    yield Result("Keys per clause", presses / replayed, "keys", TARGET_KEYS)
    refused = sum(times for _, times in judgments) - replayed
    yield Result("Judgments that the form does not allow", refused, "")
    stored = _type(site, replays)
    wrong = sum(replay.values != values for replay, values in zip(replays, stored, strict=True))
    yield Result(f"Key sequences that gave other labels, of {len(replays)}", wrong, "", 0)


def _replay(scheme: Scheme, judgment: Values, times: int) -> Replay | None:
    entered = _entered(scheme, judgment)
    assessment = scheme.assess(entered)
    keys = list(_keys(scheme, entered))
    return Replay(keys, assessment.values, times) if assessment.complete and all(keys) else None


def _entered(scheme: Scheme, judgment: Values) -> Values:
    """The answers to give. The corpus has no flags, but a type such as Report implies one."""
    choices = [field for field in _choices(scheme) if judgment.get(field.name)]
    entered = {field.name: judgment[field.name] for field in choices}
    if any(field.required for field in choices) or not scheme.assess(entered).complete:
        entered = {field.name: [] for field in _choices(scheme) if field.required} | entered
    flags = [name for name, field in scheme.fields.items() if isinstance(field, FlagField)]
    headline = scheme.headline.name
    for guess in [entered, *(entered | {flag: True} for flag in flags)]:
        if scheme.assess(guess).values[headline] == judgment[headline]:
            return guess
    return entered


def _choices(scheme: Scheme) -> list[ChoiceField]:
    fields = scheme.fields.values()
    return [each for each in fields if isinstance(each, ChoiceField) and each not in scheme.derived]


def _keys(scheme: Scheme, entered: Values) -> Iterator[str]:
    """What is optional comes first, because the last feature moves on. An empty key is none."""
    features = {name: value for name, value in entered.items() if scheme.fields[name].required}
    for name in (name for name in entered if name not in features):
        yield from _keys_of_field(scheme, name, entered[name])
    presets = (each for each in scheme.presets if scheme.clean(each.values) == features)
    if preset := next(presets, None):
        yield preset.key
    elif features:
        for name, value in features.items():
            yield from _keys_of_field(scheme, name, value)
    elif not scheme.marks_problem(entered):
        yield "Enter"


def _keys_of_field(scheme: Scheme, name: str, value: Sequence[str]) -> list[str]:
    field = scheme.fields[name]
    if isinstance(field, FlagField):
        return [field.key]
    assert isinstance(field, ChoiceField)
    *others, last = [field.by_name[each].key for each in value] or [field.undecided_key]
    return [*(SHIFT + key for key in others), last]


def _type(site: Site, replays: Sequence[Replay]) -> list[Values]:
    """Give each sequence to a clause. One that does not move on spoils those after it."""
    client = site.join_longest_document("replayer")
    path = client.next_batch()
    with browser.opened(client, path) as page:
        page.wait_for_selector(browser.CURRENT_CLAUSE)
        for key in (key for replay in replays for key in replay.keys):
            page.keyboard.press(key)
        page.wait_for_selector("#save-status:has-text('All saved')")
    return client.sheet(path).stored_values[: len(replays)]
