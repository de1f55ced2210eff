"""One annotator's chains beside the text and its parse, as the checks read them."""

from typing import NamedTuple

from annotation.schemes.kinds.chains import Chains, Place, appositives, entities
from corpora.formats.sources import Syntax
from corpora.syntax import Analysis, Words


class Mention(NamedTuple):
    """`span` and `head` are indices of words. Without a parse there are none."""

    begin: int
    end: int
    entity: int
    span: range
    head: int | None


class Document:
    def __init__(self, value: Chains, text: str, syntax: Syntax | None) -> None:
        syntax = syntax or Syntax("")
        self.text = text
        self.analysis = Analysis(syntax, text)
        self.has_tags, self.is_parsed = self.analysis.has_tags, syntax.is_parsed
        self.words = Words(syntax, text)
        self.appositives = appositives(value)
        self.chains = [
            [self._mention(place, entity) for place in chain]
            for entity, chain in enumerate(entities(value))
        ]
        self.mentions = [mention for chain in self.chains for mention in chain]

    def head_of(self, place: Place) -> int | None:
        return self.words.head(self.words.within(*place))

    def _mention(self, place: Place, entity: int) -> Mention:
        return Mention(*place, entity, self.words.within(*place), self.head_of(place))
