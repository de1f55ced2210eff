"""Items that are found by searching the texts, such as “this fact”."""

from annotation.anaphors.hits import (
    Hit,
    accept,
    accepted,
    add,
    decide,
    dropped,
    find,
    offer_dropped_again,
    sought,
    undecided,
    withdraw,
)

__all__ = [
    "Hit",
    "accept",
    "accepted",
    "add",
    "decide",
    "dropped",
    "find",
    "offer_dropped_again",
    "sought",
    "undecided",
    "withdraw",
]
