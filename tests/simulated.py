"""Texts and answers by chance, for a project of any built-in scheme."""

import re
from itertools import pairwise

from annotation import anaphors
from annotation.work import assignment, batches
from tests.cast import document, new_key, save, to_do

WORDS = ["owls", "mice", "hawks", "towns", "hunt", "hide", "near", "old", "small", "the", "all"]
SENTENCE = r"[A-Z][^.]*\."


def add_texts(team, names, sentences, chance, genres=("birds", "fish", "cats")):
    scheme, texts = team.project.scheme, []
    for number, name in enumerate(names):
        clauses = [
            " ".join(chance.choices(WORDS, k=chance.randint(4, 12))).capitalize()
            + (" regret this decision." if n == 2 else ".")
            for n in range(sentences)
        ]
        text = document(name, clauses, genre=genres[number % len(genres)])
        places = [(each.begin, each.end) for each in text.segments]
        text.linked = dict.fromkeys(scheme.linked_segments, places)
        if scheme.unit in ("document", "anaphor"):
            text.segments = None
        texts.append(text)
    team.add(*texts)
    if scheme.stages:
        anaphors.accept(team.project, anaphors.find(team.project, ["decision"], cap=10**6))


class Guesser:
    """Has a method for each scheme without presets. Two answers mostly agree in part."""

    def __init__(self, item, text, chance):
        self.item, self.text, self.chance = item, text, chance

    def places(self, pattern, begin, end):
        found = re.compile(pattern).finditer(self.text, begin, end)
        return [{"begin": each.start(), "end": each.end(), "text": each[0]} for each in found]

    def some(self, things):
        return [each for each in things if self.chance.random() < 0.8]

    def one_of(self, *things):
        return things[0] if self.chance.random() < 0.7 else self.chance.choice(things)

    def nouns(self):
        pattern = self.one_of("(?i)owls|mice|hawks", "(?i)(the |old )*(owls|mice|hawks)")
        return self.some(self.places(pattern, self.item.begin, self.item.end))

    def links(self, ends, *labels):
        pairs = pairwise({"begin": end["begin"], "end": end["end"]} for end in ends)
        return [{"from": a, "to": b, "label": self.one_of(*labels)} for a, b in self.some(pairs)]

    def coreference(self):
        found = [each | {"entity": self.one_of(len(each["text"]), 1, 2)} for each in self.nouns()]
        return {"chains": {"mentions": found}}

    def discourse_modes(self):
        return {"mode": self.one_of("narrative", "report")}

    def discourse_relations(self):
        clauses = self.places(SENTENCE, self.item.begin, self.item.end)
        return {"relations": self.links(clauses, "cause", "result", "list")}

    def entities_relations(self):
        found = [each | {"type": self.one_of("organisation", "person")} for each in self.nouns()]
        firms = [each for each in found if each["type"] == "organisation"]
        return {"entities": found, "relations": self.links(firms, "part_of", "founded")}

    def entity_class(self):
        said = [{"entity_class": "GEN"}, {"entity_class": "SPC", "subject": True}]
        return {"mentions": [each | self.one_of(*said) for each in self.nouns()]}

    def specificity(self):
        found = [each | {"question": "Which?", "answer": "nowhere"} for each in self.nouns()]
        rest = {"underspecified": found} if found else {"no_question": "very_specific"}
        return {"rating": self.chance.randint(0, 6)} | rest

    def shell_nouns(self):
        if self.item.stage == 0:
            *_, second, last = self.places(SENTENCE, 0, self.item.begin)
            return {"sentence": self.one_of(last, last, second, "none")}
        if self.item.stage == 1:
            begin, end = (self.item.given["sentence"][key] for key in ("begin", "end"))
            tails = [self.places(tail, begin, end)[0] for tail in (r"\w+ \w+\.", r"\w+\.")]
            return {"antecedent": self.one_of(*tails, "none")}
        return {"verdict": self.one_of("perfectly", "reasonably", "not_at_all")}


def answer(scheme, item, text, chance):
    """Values that may be submitted."""
    guesser = Guesser(item, text, chance)
    if own := getattr(guesser, scheme.name.replace("-", "_"), None):
        return own()
    return guesser.one_of(*(preset.values for preset in scheme.presets))


def fill_in_a_batch(member, chance):
    """None if there is none left."""
    if batch := assignment.next_batch(member):
        for judgment in to_do(batch):
            item, scheme = judgment.item, member.project.scheme
            save(judgment, answer(scheme, item, item.document.version.text, chance))
    return batch


def submit_a_batch(member, chance):
    if batch := fill_in_a_batch(member, chance):
        batches.submit(batch, new_key())
    return batch
