"""UIMA CAS XMI with its type system, and CAS JSON, as INCEpTION writes them. cassis reads both."""

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from common.text import storable
from corpora.formats import limits
from corpora.formats.bundle import Bundle
from corpora.formats.decoding import peek
from corpora.formats.markup import checked_xml, root_tag
from corpora.formats.names import shared_length
from corpora.formats.sources import BadInput, SourceFile, Span, Syntax, Token
from corpora.formats.standoff import layers
from corpora.formats.standoff.record import Details, Link, Mark, Sheet, SheetFormat
from corpora.segmenter.language import tag_in_file

NAME = "UIMA CAS XMI"
DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
# XML 1.1 can refer to control characters, which no parser of 1.0 takes.
CONTROL = re.compile(r"&#(?:x0*(?:[1-8bcef]|1[0-9a-f])|0*(?:[1-8]|1[124-9]|2[0-9]|3[01]));", re.I)
ENDS = [("Governor", "Dependent"), ("source", "target"), ("arg1", "arg2")]
PLACE = ("sofa", "begin", "end")
CONNECTORS = (
    {"sofa", "first"},
    {"role", "target"},
)  # The features of a chain's head, and a slot's.
# What a tool notes about the document for itself.
BOOKKEEPING = re.compile(r"uima\.|.*\.(metadata\.type\.\w+|CASMetadata|(Layer|Feature)Definition)$")


def _recognises(file: SourceFile, bundle: Bundle) -> bool:
    if file.suffix == ".json":
        return bool(re.match(r'\s*\{\s*"%(TYPES|HEADER|FEATURE_STRUCTURES)"', peek(file)))
    return file.suffix == ".xmi" or (file.suffix == ".xml" and root_tag(file) == "xmi:XMI")


def _read(file: SourceFile, bundle: Bundle) -> list[Sheet]:
    cas = _load(file, bundle)
    if not (text := storable(cas.sofa_string or "")).strip():
        raise BadInput.at(file.name, "the CAS has no text in its first view")
    bundle.count(file.name, "views other than the first were left out", len(cas.views) - 1)
    sheet = Sheet(file.name, file.path.stem.removesuffix(".txt"), text, tool="UIMA")
    _Annotations(sheet, bundle).read(cas.select_all_fs())
    return [sheet]


def _load(file: SourceFile, bundle: Bundle) -> Any:
    import cassis  # It takes a quarter of a second.

    try:
        with warnings.catch_warnings(action="ignore"):  # of features that it renames
            if file.suffix == ".json":
                limits.check_brackets(file.name, content := bundle.decode(file))
                return cassis.load_cas_from_json(content)
            types = _type_system_of(file, bundle)
            content = _harmless(file.name, bundle.decode(file))
            return cassis.load_cas_from_xmi(content, _types(types.name, bundle.decode(types)))
    except (BadInput, MemoryError):
        raise
    except Exception as error:  # cassis lets through whatever Python raises on a wrong value.
        detail = storable(str(getattr(error, "message", error))[:200])
        cause = f"this is no CAS that fits its type system ({type(error).__name__}: {detail})"
        raise BadInput.at(file.name, cause) from error


def _harmless(name: str, content: str) -> str:
    """cassis gets only XML without a DTD, which therefore has no entity and names no file."""
    content = CONTROL.sub("\ufffd", DECLARATION.sub("", content))
    checked_xml(name, content)
    return content


def _types(name: str, content: str) -> Any:
    try:
        return _parsed_types(content)
    except BadInput as error:
        raise BadInput.at(name, error.problems[0].cause, error.problems[0].line) from error


@lru_cache(maxsize=1)  # INCEpTION repeats it beside every file.
def _parsed_types(content: str) -> Any:
    import cassis

    return cassis.load_typesystem(_harmless("", content))


def _type_system_of(file: SourceFile, bundle: Bundle) -> SourceFile:
    by_folder = bundle.shared(layers.type_systems)
    for folder in file.path.parents:
        if folder.parts in by_folder:
            return by_folder[folder.parts]
    if not by_folder:
        raise BadInput.at(file.name, "its type system, TypeSystem.xml, is not among the files")
    return by_folder[max(by_folder, key=lambda parts: shared_length(parts, file.path.parts))]


class _Annotations:
    def __init__(self, sheet: Sheet, bundle: Bundle) -> None:
        self.sheet, self.bundle = sheet, bundle
        self._marks: dict[int, Mark] = {}
        self._tokens: dict[int, Span] = {}
        self._features: dict[str, dict[str, str]] = {}  # By type.

    def read(self, everything: list[Any]) -> None:
        syntax, spans, relations = Syntax(NAME), [], []
        kinds = {each.type.name: each.type for each in everything}
        self._features = {name: _features(kind) for name, kind in kinds.items()}
        pointing = {name: _ends(kind) for name, kind in kinds.items()}
        for each in everything:
            name, features = each.type.name, self._features[each.type.name]
            if name == layers.TOKEN:
                self._tokens[each.xmiID] = self._place(each)
            elif name == layers.SENTENCE:
                syntax.sentences.append(self._place(each))
            elif what := layers.left_out(name):
                self._count(f"{what} were left out")
            elif ends := pointing[name]:
                relations.append((each, ends))
            elif BOOKKEEPING.match(name) or features.keys() in CONNECTORS:
                if "language" in features:
                    self.sheet.language = tag_in_file(str(each["language"] or ""))
            elif "begin" in features:
                spans.append(each)
            else:
                self._count(f"annotations of {layers.short(name)}, on no words, were left out")
        self._add(spans, relations)
        syntax.tokens = [Token(*place) for place in sorted(self._tokens.values())]
        syntax.sentences.sort()
        self.sheet.syntax = syntax if syntax.sentences and syntax.tokens else None

    def _add(self, spans: list[Any], relations: list[tuple[Any, tuple[str, str]]]) -> None:
        for each in spans:
            self._marks[each.xmiID] = Mark([self._place(each)], layer=layers.short(each.type.name))
        self.sheet.marks = sorted(self._marks.values(), key=lambda mark: mark.extent)
        for each in spans:
            self._marks[each.xmiID].details = self._details(each, ())
        for each, ends in relations:
            source, target = (each[end] for end in ends)
            self._link(source, target, layers.short(each.type.name), "", self._details(each, ends))

    def _details(self, each: Any, ends: tuple[str, ...]) -> Details:
        """Its plain features. One that points to other spans gives links."""
        details: Details = {}
        features = self._features[each.type.name]
        in_chain = {"next", "referenceRelation"} <= features.keys()
        if in_chain and each["next"] is not None:
            self._link(each, each["next"], layers.CHAIN, each["referenceRelation"] or "", {})
        skipped = {*PLACE, *ends, *(("next", "referenceRelation") if in_chain else ())}
        for name, accessor in features.items():
            if name not in skipped and (value := each[accessor]) is not None:
                cell = "+".join(self._words(each, name, value))
                layers.add_detail(details, name, storable(cell), 0)
        return details

    def _words(self, host: Any, feature: str, value: Any) -> Iterator[str]:
        for one in (value.elements or ()) if hasattr(value, "elements") else [value]:
            if isinstance(one, str | int | float):
                yield str(one).lower() if isinstance(one, bool) else str(one)
            elif hasattr(one, "target"):  # a slot
                self._link(host, one.target, feature, getattr(one, "role", None) or "", {})
            elif one is not None:
                self._link(host, one, feature, "", {})

    def _link(self, source: Any, target: Any, layer: str, label: str, details: Details) -> None:
        first, second = self._end(source), self._end(target)
        if first and second:
            self.sheet.links.append(Link(first, second, type=label, layer=layer, details=details))
        else:
            self._count(f"relations of {layer} were left out, as an end is no one span")

    def _end(self, end: Any) -> Mark | None:
        """A bare token is a span only once it is linked."""
        key = getattr(end, "xmiID", -1)
        if key not in self._marks and key in self._tokens:
            self._marks[key] = Mark([self._tokens[key]], layer=layers.short(layers.TOKEN))
            self.sheet.marks.append(self._marks[key])
        return self._marks.get(key)

    def _place(self, each: Any) -> Span:
        begin, end = each.begin or 0, each.end or 0
        if not 0 <= begin <= end <= len(self.sheet.text):
            cause = f"the {layers.short(each.type.name)} {begin} to {end} is not within the text"
            raise BadInput.at(self.sheet.file, cause)
        return begin, end

    def _count(self, message: str) -> None:
        self.bundle.count(self.sheet.file, message)


def _ends(kind: Any) -> tuple[str, str] | None:
    """The features with which a relation points to its spans."""
    pointing = {f.name for f in kind.all_features if not kind.typesystem.is_primitive(f.rangeType)}
    return next((pair for pair in ENDS if pointing.issuperset(pair)), None)


def _features(kind: Any) -> dict[str, str]:
    """Each feature's name in the file, and in cassis."""
    names = [feature.name for feature in kind.all_features]
    return {name[:-1] if name in ("type_", "self_") else name: name for name in names}


FORMAT = SheetFormat(NAME, _recognises, _read)
