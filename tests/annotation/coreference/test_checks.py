"""A sentence is written as word/TAG, and [1 ... ] is a mention of entity 1."""

import re
from collections import defaultdict
from dataclasses import replace

import pytest

from annotation.coreference.checks import CHECKS, review
from annotation.schemes.kinds.chains import Appositive, value_of
from corpora.formats.sources import Syntax, Token
from corpora.syntax import parser
from tests.corpora.formats.samples import document
from tests.corpora.test_syntax import spacy  # noqa: F401

# A check, a sentence, and the mention that it warns of, if any.
CASES = [
    ("singleton", "[1 Mara/NNP ] rows/VBZ", "Mara"),
    ("singleton", "[1 Mara/NNP ] rows/VBZ [1 her/PRP$ ] boat/NN", None),
    (
        "bare-plurals",
        "I/PRP like/VBP [1 dogs/NNS ] but/CC fear/VBP [1 big/JJ dogs/NNS ]",
        "big dogs",
    ),
    ("bare-plurals", "[1 Dogs/NNS ] bark/VBP and/CC [1 they/PRP ] bite/VBP", None),
    ("bare-plurals", "[1 Dogs/NNS ] bark/VBP and/CC [1 those/DT dogs/NNS ] bite/VBP", None),
    ("bare-plurals", "[1 Dogs/NNS ] bark/VBP and/CC [1 Bo/NNP 's/POS dogs/NNS ] bite/VBP", None),
    ("expletive", "[1 There/EX ] is/VBZ a/DT boat/NN", "There"),
    ("expletive", "[1 It/PRP ] is/VBZ not/RB clear/JJ that/IN we/PRP won/VBD", "It"),
    ("expletive", "[1 It/PRP ] is/VBZ hard/JJ to/TO steer/VB a/DT boat/NN", "It"),
    ("expletive", "[1 It/PRP ] seems/VBZ that/IN we/PRP won/VBD", "It"),
    ("expletive", "[1 It/PRP ] was/VBD raining/VBG", "It"),
    ("expletive", "[1 It/PRP ] is/VBZ hard/JJ to/TO steer/VB", None),
    ("expletive", "We/PRP sailed/VBD [1 there/RB ]", None),
    ("adjectival-premodifier", "We/PRP saw/VBD the/DT [1 Danish/JJ ] coast/NN", "Danish"),
    ("adjectival-premodifier", "We/PRP run/VBP a/DT [1 U.K./NNP ] firm/NN", "U.K."),
    ("adjectival-premodifier", "We/PRP met/VBD an/DT [1 FBI/NNP ] agent/NN", None),
    ("adjectival-premodifier", "They/PRP gave/VBD [1 us/PRP ] bread/NN", None),
    ("nested-name", "We/PRP left/VBD the/DT University/NNP of/IN [1 Oslo/NNP ]", "Oslo"),
    ("nested-name", "We/PRP left/VBD the/DT [1 Oslo/NNP ] Opera/NNP House/NNP", "Oslo"),
    ("nested-name", "We/PRP met/VBD the/DT Mayor/NNP of/IN [1 Oslo/NNP ]", None),
    ("nested-name", "We/PRP met/VBD [1 Nokia/NNP ] Chairman/NNP Bo/NNP Lind/NNP", None),
    ("date-part", "It/PRP sank/VBD on/IN [1 June/NNP ] 4/CD ,/, 2019/CD", "June"),
    ("date-part", "It/PRP sank/VBD on/IN 4/CD June/NNP [1 2019/CD ]", "2019"),
    ("date-part", "It/PRP sank/VBD on/IN [1 4/CD June/NNP 2019/CD ]", None),
    ("long-verb", "The/DT dam/NN [1 has/VBZ burst/VBN ]", "has burst"),
    ("long-verb", "They/PRP [1 sold/VBD the/DT boat/NN ]", "sold the boat"),
    ("long-verb", "[1 Prices/NNS rose/VBD ] again/RB", "Prices rose"),
    ("long-verb", "The/DT dam/NN has/VBZ [1 burst/VBN ]", None),
    ("long-verb", "We/PRP ate/VBD [1 frozen/VBN peas/NNS ]", None),
    ("long-verb", "We/PRP thanked/VBD [1 those/DT who/WP came/VBD ]", None),
    ("long-verb", "[1 The/DT people/NNS Mara/NNP met/VBD ] were/VBD kind/JJ", None),
    ("quantifier", "[1 All/DT of/IN [1 the/DT crew/NN ] ] left/VBD", "the crew"),
    ("quantifier", "[1 Both/DT ] of/IN [1 them/PRP ] left/VBD", "them"),
    ("quantifier", "[1 Half/NN of/IN [2 the/DT crew/NN ] ] left/VBD", None),
    ("quantifier", "[1 The/DT city/NN of/IN [1 Oslo/NNP ] ] grew/VBD", None),
    ("quantifier", "[1 She/PRP ] spoke/VBD of/IN [1 herself/PRP ]", None),
    ("possessive-ending", "[1 Mara/NNP ] 's/POS boat/NN sank/VBD", "Mara"),
    ("possessive-ending", "[1 Mara/NNP 's/POS ] boat/NN sank/VBD", None),
    ("possessive-ending", "[1 It/PRP ] 's/VBZ late/JJ", None),
    ("possessive-ending", "[1 The/DT king/NN of/IN [2 Spain/NNP ] 's/POS ] boat/NN", None),
]
ATTRIBUTES = [
    (
        "[1 Mara ] is [1 the captain ]",
        "(S (NP-SBJ (NNP Mara)) (VP (VBZ is) (NP-PRD (DT the) (NN captain))))",
        "PROPN/4/nsubj AUX/4/cop DET/4/det NOUN/0/root",
        ["the captain"],
    ),
    (
        "We consider [1 her ] [1 a hero ]",
        "(S (NP-SBJ (PRP We)) (VP (VBP consider)"
        " (S (NP-SBJ (PRP her)) (NP-PRD (DT a) (NN hero)))))",
        "PRON/2/nsubj VERB/0/root PRON/2/obj DET/5/det NOUN/2/xcomp",
        ["a hero"],
    ),
    (
        "[1 She ] seems to be [1 a hero ]",
        "(S (NP-SBJ (PRP She)) (VP (VBZ seems)"
        " (S (VP (TO to) (VP (VB be) (NP (DT a) (NN hero)))))))",
        "PRON/2/nsubj VERB/0/root PART/6/mark AUX/6/cop DET/6/det NOUN/2/xcomp",
        ["a hero"],
    ),
    (
        "[1 Mara ] is [2 [1 her ] hero ]",
        "(S (NP-SBJ (NNP Mara)) (VP (VBZ is) (NP-PRD (PRP$ her) (NN hero))))",
        "PROPN/4/nsubj AUX/4/cop PRON/4/nmod:poss NOUN/0/root",
        [],
    ),
    (
        "[1 Mara ] is by [1 herself ]",
        "(S (NP-SBJ (NNP Mara)) (VP (VBZ is) (PP-PRD (IN by) (NP (PRP herself)))))",
        "PROPN/4/nsubj AUX/4/cop ADP/4/case PRON/0/root",
        [],
    ),
]


def marked(sentence):
    text, tokens, opened, chains = "", [], [], defaultdict(list)
    for piece in sentence.split():
        if piece.startswith("["):
            opened.append((piece, len(text)))
        elif piece == "]":
            entity, begin = opened.pop()
            chains[entity].append((begin, len(text) - 1))
        else:
            word, _, tag = piece.partition("/")
            tokens.append(Token(len(text), len(text) + len(word), tag=tag))
            text += f"{word} "
    return value_of(text, chains.values()), text, Syntax("test", tokens=tokens)


def warned_of(check, value, text, syntax):
    warnings = review(value, text, syntax).warnings
    return [text[warning.begin : warning.end] for warning in warnings if warning.check == check]


def by_spacy(text):
    return parser.parse(text, [(0, len(text))])


@pytest.mark.parametrize(("check", "sentence", "fault"), CASES)
def test_a_check_fires_only_on_its_fault(check, sentence, fault):
    assert warned_of(check, *marked(sentence)) == ([fault] if fault else [])


@pytest.mark.usefixtures("spacy")
@pytest.mark.parametrize(("check", "sentence", "fault"), CASES)
def test_a_check_finds_the_same_with_spacy(check, sentence, fault):
    value, text, _ = marked(sentence)
    assert warned_of(check, value, text, by_spacy(text)) == ([fault] if fault else [])


@pytest.mark.parametrize(("check", "sentence", "fault"), CASES)
def test_with_no_parse_a_check_either_works_or_says_that_it_cannot(check, sentence, fault):
    value, text, _ = marked(sentence)
    is_unchecked = check in [each.name for each in review(value, text, None).unchecked]
    assert warned_of(check, value, text, None) == ([fault] if fault and not is_unchecked else [])


@pytest.mark.parametrize(("sentence", "tree", "arcs", "faults"), ATTRIBUTES)
def test_an_attribute_in_its_subjects_chain_is_found_in_dependencies_and_trees(
    sentence, tree, arcs, faults
):
    value, text, bare = marked(sentence)
    tokens = [
        token._replace(upos=pos, head=int(head) - 1 if int(head) else None, relation=relation)
        for token, (pos, head, relation) in zip(
            bare.tokens, (arc.split("/") for arc in arcs.split()), strict=True
        )
    ]
    trees = [document({"a.ptb": each}).syntax for each in (tree, re.sub("-SBJ|-PRD", "", tree))]
    for syntax in [replace(bare, tokens=tokens), *trees]:
        assert warned_of("attribute", value, text, syntax) == faults


@pytest.mark.usefixtures("spacy")
def test_spacy_finds_the_same_attributes():
    for sentence, _, _, faults in ATTRIBUTES:
        value, text, _ = marked(sentence)
        assert warned_of("attribute", value, text, by_spacy(text)) == faults


@pytest.mark.parametrize(("mention", "faults"), [((0, 4), ["Mara"]), ((0, 17), [])])
def test_only_the_whole_of_an_appositive_joins_a_chain(mention, faults):
    text = "Mara, the captain, said she won."
    value = value_of(text, [[mention, (24, 27)]], [Appositive((0, 4), ((6, 17),))])
    assert warned_of("appositive-part", value, text, None) == faults


def test_a_name_does_not_run_on_into_the_next_sentence():
    value, text, syntax = marked("[1 Oslo/NNP ] Mara/NNP rows/VBZ")
    assert warned_of("nested-name", value, text, syntax) == ["Oslo"]
    syntax.sentences = [(0, 4), (5, 14)]
    assert warned_of("nested-name", value, text, syntax) == []


def test_the_checks_that_lack_their_part_of_a_parse_are_named():
    def unchecked(value, text, syntax):
        return {check.name for check in review(value, text, syntax).unchecked}

    value, text, tagged = marked("Mara/NNP rows/VBZ")
    need_tags = {"long-verb", "expletive", "bare-plurals", "adjectival-premodifier", "nested-name"}
    assert unchecked(value, text, None) == {*need_tags, "attribute"}
    assert unchecked(*marked("Mara rows")) == {*need_tags, "attribute"}
    assert unchecked(value, text, tagged) == {"attribute"}
    tree = document({"a.ptb": "(S (NP (NNP Mara)) (VP (VBZ rows)))"})
    assert unchecked(value, text, tree.syntax) == set()


def test_warnings_come_in_text_order_and_each_is_dismissed_alone():
    value, text, syntax = marked("[1 Mara/NNP ] 's/POS [2 boat/NN ]")
    first, *others = review(value, text, syntax).warnings
    assert (first.check, first.section) == ("possessive-ending", "4.6")
    assert first.message.startswith("“Mara” stops before")
    assert [(each.check, each.begin) for each in others] == [("singleton", 0), ("singleton", 8)]
    value["dismissed"] = [{"check": first.check, "begin": 0, "end": 4, "text": "Mara"}]
    assert review(value, text, syntax).warnings == others


def test_any_stretch_of_the_text_can_be_reviewed():
    _, text, syntax = marked("It/PRP is/VBZ Bo/NNP 's/POS {}/SYM of/IN Oslo/NNP")
    places = [(begin, end) for end in range(len(text) + 1) for begin in range(end)]
    warnings = review(value_of(text, [places]), text, syntax).warnings
    assert warnings
    assert {(warning.begin, warning.end) for warning in warnings} <= set(places)


def test_every_check_has_a_case_that_fires_and_one_that_does_not():
    tested_apart = {"attribute", "appositive-part"}
    for fires in (True, False):
        tested = {check for check, _, fault in CASES if bool(fault) == fires}
        assert tested | tested_apart == {check.name for check in CHECKS}
