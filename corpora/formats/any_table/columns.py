"""Which column of anyone's table is what: as the lead says, or else by its heading."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from corpora.formats.bundle import ReadOptions
from corpora.formats.labels import GOLD
from corpora.formats.tables import column_key

# Each role with the headings that suggest it, the likeliest first.
HEADINGS = {
    "document": "document document_name document_id doc doc_id docid filename file_name file",
    "text": "text full_text content body",
    "segment": "segment segment_text clause clause_text sentence utterance",
    "begin": "begin start begin_offset start_offset char_start",
    "end": "end stop end_offset char_end",
    "number": "number clause_number segment_number sentence_number",
    "item": "item item_id segment_id clause_id sentence_id id",
    "annotator": "annotator annotator_id annotator_name coder rater worker",
    "parts": "parts",
    "round": "round",
    "submitted": "submitted",
}
ROLES = tuple(HEADINGS)
EXPORT_KEYS = {"document", "item", "number", "begin", "end", "text"}


@dataclass(frozen=True, slots=True)
class Layout:
    """Each column's key with its role: one of `ROLES`, a field, or `ANNOTATOR:field`."""

    roles: dict[str, str]

    def key(self, role: str) -> str | None:
        return next((key for key, given in self.roles.items() if given == role), None)

    def has(self, *roles: str) -> bool:
        return all(map(self.key, roles))

    @property
    def labels(self) -> dict[str, dict[str, str]]:
        """For each annotator the key of each field. The annotator of a long table is ""."""
        found: dict[str, dict[str, str]] = {}
        for key, role in self.roles.items():
            if role not in ROLES:
                annotator, _, field = role.rpartition(":")
                found.setdefault(annotator, {})[field] = key
        return found

    @property
    def is_usable(self) -> bool:
        """Whether the rows hold texts, or say where in a text they lie."""
        numbered = self.has("document", "number") and bool(self.labels)
        return self.has("text") or self.has("segment") or self.has("begin", "end") or numbered


def is_export(keys: Iterable[str]) -> bool:
    return EXPORT_KEYS.issubset(keys)


def is_gold(annotator: str) -> bool:
    return annotator.casefold() == GOLD


def field_spellings(fields: Mapping[str, str]) -> dict[str, str]:
    """Each field's name, by the key of its label and of its name."""
    by_label = {column_key(label): name for name, label in fields.items()}
    return by_label | {column_key(name): name for name in fields}


def layout(headings: Mapping[str, str], options: ReadOptions) -> Layout:
    """A role that the lead gives to no column at all is not guessed either."""
    chosen = {role: column_key(heading) for role, heading in options.columns.items()}
    roles = {key: role for role, key in chosen.items() if key in headings}
    settled = {*roles.values(), *(role for role, key in chosen.items() if not key)}
    spellings = field_spellings(options.fields)
    # A field may be called "clause", and then that column does not hold the clause.
    guesses = [(key, spellings[key]) for key in headings if key in spellings]
    guesses += [(key, role) for role, keys in HEADINGS.items() for key in keys.split()]
    guesses += [(key, _wide(heading, spellings)) for key, heading in headings.items()]
    for key, role in guesses:
        if role and key in headings and key not in roles and role not in settled:
            roles[key] = role
            settled.add(role)
    return Layout(roles)


def _wide(heading: str, spellings: Mapping[str, str]) -> str:
    """`Ann:habituality`, `Ann.habituality` and `Ann Habituality` are Ann's column for a field."""
    cuts = [at for at, letter in enumerate(heading[:300]) if at and letter in ":._ -"]
    for at in sorted(cuts, key=lambda at: heading[at] != ":"):
        if field := spellings.get(column_key(heading[at + 1 :])):
            return f"{heading[:at].strip()}:{field}"
    return ""
