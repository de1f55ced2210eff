"""The mentions that an annotator is offered."""

from annotation.schemes.kinds.chains import Place
from corpora.formats.sources import Syntax
from corpora.syntax import Analysis


def offered(text: str, syntax: Syntax) -> list[Place]:
    """The largest noun phrase for each head, in the order of the text, outer before inner."""
    return Analysis(syntax, text).noun_phrases()
