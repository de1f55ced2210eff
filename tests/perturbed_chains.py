"""A simulated second annotator: someone's chains with seeded changes of every kind."""

import random
import re

from annotation.schemes.kinds.chains import Appositive, appositives, entities, value_of

RATE = 0.08


def perturbed(value, text, seed):
    """Mentions are dropped, added, resized and moved, chains split and merged, heads swapped."""
    chance = random.Random(seed)
    words = [word.span() for word in re.finditer(r"\S+", text)]
    chains = _regrouped(entities(value), chance)
    taken = {place for chain in chains for place in chain}
    changed = [[] for _ in chains]
    for own, chain in zip(changed, chains, strict=True):
        for place in chain:
            change = chance.choice(["drop", "add", "resize", "move"]) if _now(chance, 2) else None
            if change == "move":
                chance.choice(changed).append(place)
            elif change == "resize":
                own.append(_unless_taken(_resized(place, words), taken) or place)
            elif change == "add":
                own += filter(None, [place, _unless_taken(chance.choice(words), taken)])
            elif change is None:
                own.append(place)
    groups = [_reheaded(group, chance) for group in appositives(value) if not _now(chance, 2)]
    return value_of(text, sorted(sorted(chain) for chain in changed if chain), groups)


def _now(chance, times=1):
    return chance.random() < RATE * times


def _regrouped(chains, chance):
    found = []
    for chain in chains:
        if len(chain) > 3 and _now(chance, 3):
            cut = chance.randrange(2, len(chain) - 1)
            found += [chain[:cut], chain[cut:]]
        elif found and _now(chance):
            chance.choice(found).extend(chain)
        else:
            found.append(list(chain))
    return found


def _resized(place, words):
    """Without its first word, or with the next one if it has no other."""
    begin, end = place
    later = next((word for word in words if word[0] > begin), place)
    return (later[0], end) if later[0] < end else (begin, later[1])


def _unless_taken(place, taken):
    if place in taken:
        return None
    taken.add(place)
    return place


def _reheaded(group, chance):
    if not _now(chance, 2):
        return group
    head, *others = group.attributes
    return Appositive(head, tuple(sorted([group.head, *others])))
