"""Which columns hold the labels of a scheme's fields: by heading, or else by the labels."""

from collections import Counter
from collections.abc import Mapping, Sequence

from corpora.formats.any_table import annotators
from corpora.formats.any_table.columns import Columns, chosen_keys, field_spellings
from corpora.formats.any_table.survey import Survey
from corpora.formats.labels import GOLD
from corpora.formats.sources import BadInput
from corpora.formats.tables import column_key, headings

GAPS = ":._ -("
YES_OR_NO = {"yes", "no", "true", "false"}


def named_columns(survey: Survey, keys: Sequence[str]) -> Columns:
    """Those that the user has mapped, and those of `keys` with a field in their heading."""
    options, spellings = survey.options, field_spellings(survey.options.fields)
    roles = {
        key: role
        for role in options.columns
        for key in chosen_keys(survey, role)
        if role.rpartition(":")[2] in options.fields
    }
    found = {key: role for key in keys if (role := _role_in(survey.headings[key], spellings))}
    columns_of = Counter(role.rpartition(":")[2] for role in found.values())
    for key, role in found.items():
        field = role.rpartition(":")[2]
        is_open = role not in roles.values() and options.columns.get(role) != ""
        # `subject` may hold each clause's subject, beside the labels in `Ann subject`.
        is_doubtful = columns_of[field] > 1 or role != field
        if is_open and not (is_doubtful and _holds_other_things(survey, key, field)):
            roles[key] = role
    columns: Columns = {}
    for key, role in roles.items():
        who, _, field = role.rpartition(":")
        columns.setdefault(who, {})[field] = key
    return columns


def _role_in(heading: str, spellings: Mapping[str, str]) -> str:
    """`Ann:habituality`, `Ann Habituality` and `Habituality (Ann)` are Ann's column for a field."""
    if field := spellings.get(column_key(heading)):
        return field
    cuts = [at for at, letter in enumerate(heading[:300]) if at and letter in GAPS]
    for at in sorted(cuts, key=lambda at: heading[at] != ":"):
        if field := spellings.get(column_key(heading[at + 1 :])):
            return f"{heading[:at].strip()}:{field}"
    cuts.append(len(heading.rstrip("0123456789")))
    for at in sorted(cuts, reverse=True):
        who = heading[at:].strip(f"{GAPS})")
        is_name = who and not headings.ABOUT_THE_WORK.fullmatch(column_key(who))
        if is_name and (field := spellings.get(column_key(heading[:at]))):
            return f"{who}:{field}"
    return ""


def _holds_other_things(survey: Survey, key: str, field: str) -> bool:
    is_long = survey.size > 4 and len(survey.counts(key)) > 4
    is_categorical = field in survey.options.categorical
    return is_categorical and is_long and not survey.repeats(key) and not survey.fit(key, field)


def field_of(survey: Survey, keys: Sequence[str], *, is_labels: bool) -> str:
    """The field that has the columns' labels. Of columns that may be anything, only words tell."""
    options = survey.options
    words = {label for key in keys for label in survey.counts(key)} - YES_OR_NO
    if not is_labels and (not words or any(map(survey.numbers, keys))):
        return ""
    fits = {f: sum(survey.fit(key, f) for key in keys) / len(keys) for f in options.categorical}
    best = [field for field in fits if fits[field] == max(fits.values()) >= 0.5]
    if options.headline in best or not best:
        return options.headline if best or is_labels else ""
    if len(best) == 1:
        return best[0]
    names = survey.names(keys)
    answers = {
        f"They are labels for {options.fields[field]}": {
            "column": [f"{name}:" * (len(keys) > 1) + f"{field}={name}" for name in names]
        }
        for field in best
    }
    raise survey.ask(f"the labels in {survey.quoted(keys)} fit several fields", answers)


def long_columns(survey: Survey, judged: Sequence[str], taken: Mapping[str, str]) -> dict[str, str]:
    """Fields for the columns that annotators filled in, beside the `taken` ones."""
    found: dict[str, str] = {}
    for key in judged:
        field = field_of(survey, [key], is_labels=len(judged) == 1 and not taken)
        if field in found:
            raise _ask_which(survey, field, [found[field], key])
        if field and field not in taken:
            found[field] = key
    if judged and not (found or taken):
        options = survey.options
        raise _ask_which(survey, options.headline or next(iter(options.fields)), judged)
    return found


def of_stems(survey: Survey, stems: Mapping[str, str]) -> dict[str, str]:
    """The field of `label` in `label1`, `label2`, given the key of one such column."""
    spellings = field_spellings(survey.options.fields)
    named = {spellings[stem]: key for stem, key in stems.items() if stem in spellings}
    found = named | long_columns(
        survey, [k for k in stems.values() if k not in named.values()], named
    )
    return {stem: field for stem, key in stems.items() for field in found if found[field] == key}


def _ask_which(survey: Survey, field: str, keys: Sequence[str]) -> BadInput:
    names, label = survey.names(keys), survey.options.fields[field]
    answers = {f"“{name}” holds {label}": {"column": [f"{field}={name}"]} for name in names}
    answers["None of them does"] = {"ignore": [*survey.options.ignore, *names]}
    return survey.ask("it is not clear which column holds the labels", answers)


def wide_columns(survey: Survey, keys: Sequence[str], taken: Columns) -> Columns:
    """Annotators' columns whose headings name no field."""
    mapped = {key for own in taken.values() for key in own.values()}
    chosen = [key for key in map(survey.key, survey.options.annotators) if key not in mapped]
    fitting = [] if chosen else [key for key in keys if _fits_a_field(survey, key)]
    if not (chosen or fitting or taken):
        chosen = _unknown_labels(survey, keys)
    grid = annotators.grid_among(survey, fitting)
    sets = [chosen] if chosen else _sets_of_columns(survey, fitting, keys, grid)
    fields = {k: f for own in sets if (f := field_of(survey, own, is_labels=True)) for k in own}
    columns: Columns = {}
    for key, field in fields.items():
        is_alone = [*fields.values()].count(field) == 1 and not chosen
        who = grid[key][0] if key in grid else "" if is_alone else survey.headings[key]
        who = GOLD if headings.GOLD.fullmatch(key) else who
        if field not in taken.get(who, ()) and (who or not taken.keys() - {""}):
            columns.setdefault(who, {})[field] = key
    return columns


def _sets_of_columns(
    survey: Survey, fitting: list[str], keys: Sequence[str], grid: annotators.Grid
) -> list[list[str]]:
    """The `fitting` columns in sets that hold one field each."""
    names = dict.fromkeys(field for _, field in grid.values())
    sets = [[key for key in grid if grid[key][1] == name] for name in names]
    gold = [key for key in fitting if headings.GOLD.fullmatch(key)]
    rest = [key for key in fitting if key not in grid and key not in gold]
    groups = annotators.groups_among(survey, rest)
    outside = [key for key in keys if key not in fitting]
    sets += [annotators.checked(survey, group, outside) for group in groups]
    return sets + [[key] for key in rest + gold if not any(key in group for group in groups)]


def _fits_a_field(survey: Survey, key: str) -> bool:
    is_words = survey.counts(key).keys() - YES_OR_NO and not survey.numbers(key)
    return bool(is_words) and any(survey.fit(key, f) >= 0.5 for f in survey.options.categorical)


def _unknown_labels(survey: Survey, keys: Sequence[str]) -> list[str]:
    """Columns that look like annotators, though no field has their labels as words."""
    few = [
        key
        for key in keys
        if len(survey.counts(key)) <= 12 or (survey.repeats(key) and not survey.numbers(key))
    ]
    named = [
        key for key in keys if headings.AN_ANNOTATOR.fullmatch(key) and not survey.is_prose(key)
    ]
    if not (
        groups := annotators.groups_among(survey, [k for k in keys if k in few + named], named)
    ):
        return []
    found = groups[0]
    if all(survey.fit(key, survey.options.headline) >= 0.5 for key in found):
        return found
    names = survey.names(found)
    answers = {
        "They are annotators": {"annotators": names},
        "They are metadata": {"ignore": [*survey.options.ignore, *names]},
    }
    raise survey.ask(
        f"{survey.quoted(found)} look like annotators with labels of their own", answers
    )
