"""Ask a parse for parts of speech, subjects and phrases, whatever its source and shape."""

from corpora.syntax.analysis import Analysis, Phrase, Word
from corpora.syntax.words import Words

__all__ = ["Analysis", "Phrase", "Word", "Words"]
