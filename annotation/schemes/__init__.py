"""Annotation schemes: TOML in, validation and derivation out. Needs no Django.

>>> scheme = builtin("genericity")
>>> scheme.assess({"subject": ["non-generic"]}).values["combined"]
['NON-GEN_non-gen']
"""

from annotation.schemes.checks import problems
from annotation.schemes.conditions import Values
from annotation.schemes.kinds import NONE, ChoiceField, DerivedField, Field, InvalidValue
from annotation.schemes.loading import builtin, builtin_names, parse
from annotation.schemes.scheme import Assessment, Scheme
from annotation.schemes.tables import SchemeError

__all__ = [
    "NONE",
    "Assessment",
    "ChoiceField",
    "DerivedField",
    "Field",
    "InvalidValue",
    "Scheme",
    "SchemeError",
    "Values",
    "builtin",
    "builtin_names",
    "parse",
    "problems",
]
