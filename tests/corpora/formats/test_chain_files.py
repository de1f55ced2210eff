import pytest

from tests.corpora.formats.samples import document, names, problems, reading

FULL = """\
#begin document (nw/zoo/owl); part 000
nw/zoo/owl  0  0  The    DT     (TOP(S(NP*   -      -  -  Ann  *  (ARG0*  (4
nw/zoo/owl  0  1  owl    NN     *)           owl    -  -  Ann  *  *)      4)
nw/zoo/owl  0  2  preens VBZ    (VP*         preen  01 -  Ann  *  (V*)    -
nw/zoo/owl  0  3  its    PRP$   (NP*         -      -  -  Ann  *  (ARG1*  (9|(4)
nw/zoo/owl  0  4  wing   NN     *))          -      -  -  Ann  *  *)      9)
nw/zoo/owl  0  5  /.     .      *))          -      -  -  Ann  *  *       -

nw/zoo/owl  0  0  -LRB-  -LRB-  (TOP(NP*     -      -  -  Ann  *  -
nw/zoo/owl  0  1  It     PRP    *            -      -  -  Ann  *  (4)
nw/zoo/owl  0  2  -RRB-  -RRB-  *))          -      -  -  Ann  *  -

#end document
"""
WORDS = [("The", "(4"), ("owl", "4)"), ("preens", ""), ("its", "(9(4)"), ("wing", "9)"), (".", "")]
CHAINS = [["The owl", "its"], ["its wing"]]
TREE = "(ROOT (S (NP (DT The) (NN owl)) (VP (VBZ preens) (NP (PRP$ its) (NN wing))) (. .)))"


def short(words=WORDS, line="{n}\t{word}\t{cell}", blank="_"):
    rows = (line.format(n=n, word=word, cell=cell or blank) for n, (word, cell) in enumerate(words))
    return "\n".join(["# begin document ", *rows, "# end document\n"])


def conllu(*rows, layout="GRP"):
    """A sentence from each row's ID, form and brackets."""
    lines = [
        "\t".join([number, form, *"_" * 7, f"Entity={cell}" if cell else "_"])
        for number, form, cell in rows
    ]
    return "\n".join([f"# global.Entity = {layout}", *lines, "\n"])


def chains(read):
    return [[read.text[begin:end] for begin, end in each] for each in read.chains[0].entities]


def test_the_full_form_gives_chains_tags_lemmas_and_trees():
    owl = document({"a.v4_gold_conll": FULL})
    assert (owl.name, owl.text) == ("owl", "The owl preens its wing. (It)")
    assert chains(owl) == [["The owl", "its", "It"], ["its wing"]]
    assert [(t.tag, t.lemma) for t in owl.syntax.tokens[1:3]] == [("NN", "owl"), ("VBZ", "preen")]
    phrases = [(c.label, owl.text[c.begin : c.end], c.parent) for c in owl.syntax.constituents]
    assert phrases[1:4] == [
        ("NP", "The owl", 0),
        ("VP", "preens its wing", 0),
        ("NP", "its wing", 2),
    ]


@pytest.mark.parametrize("blank", ["_", "-", ""])
@pytest.mark.parametrize(
    "line",
    [
        "{word}\t{cell}",
        "{n}\t{word}\t{cell}",
        "{n} {word} {cell}\r",
        "owl\t0\t{n}\t{word}\t{cell}",
        "owl\t0\t{n}\t{word}" + "\t_" * 8 + "\t{cell}",
    ],
)
def test_short_forms_give_words_that_are_not_yet_parsed(line, blank):
    found = reading({"owl.conll": short(line=line, blank=blank)})
    [owl] = found.documents
    assert (owl.name, owl.text, chains(owl)) == ("owl", "The owl preens its wing.", CHAINS)
    assert not owl.syntax.is_parsed
    assert found.suggested_scheme == "coreference"


def test_a_file_without_blank_lines_is_cut_into_sentences_that_split_no_mention():
    words = ["Owls", "hunt", ".", "Mice", "hide", ".", "They", "wait", ".", "Night", "falls", "."]
    cells = {3: "(1", 8: "1)"}
    owl = document({"a.conll": short([(w, cells.get(at, "")) for at, w in enumerate(words)])})
    sentences = [owl.text[begin:end] for begin, end in owl.syntax.sentences]
    assert sentences == ["Owls hunt.", "Mice hide. They wait.", "Night falls."]


def test_each_part_is_a_document():
    both = FULL + FULL.replace("part 000", "part 001").replace("wing", "tail")
    assert names({"a.conll": both}) == ["owl part 0", "owl part 1"]


def test_faults_are_listed_by_file_and_line():
    found = problems(
        {
            "a.conll": short([("Owls", "(1"), ("hunt", "2)"), ("mice", "3")]),
            "b.conll": FULL.replace("(VP*", "*"),
            "c.conll": FULL.replace("preen  01 -  Ann  *  (V*)    -", ""),
            "d.conllu": conllu(("1", "Owls", "(e1-animal-1")),
        }
    )
    assert found == [
        "a.conll, line 2: the mention of entity 1 that starts here is never closed",
        "a.conll, line 3: a mention of entity 2 ends here, but none was opened",
        'a.conll, line 4: "3" is not made of brackets such as (7, 7) and (7)',
        "b.conll, line 7: the tree has a ) too many here",
        "c.conll, line 4: the other lines have 12 columns or more, and this has 6",
        "d.conllu, line 2: the mention of entity e1 that starts here is never closed",
    ]


def test_a_very_long_cell_is_refused():
    text = f"#begin document (a); part 000\n1 Owls (0)\n2 hunt {'7' * 200_000}\n#end document\n"
    assert "is not made of brackets" in problems({"a.conll": text})[0]


def test_a_file_of_another_shared_task_is_skipped():
    found = reading({"x/a.txt": "Owls hunt.", "x/ner.conll": "Owls NNS B-NP O\nhunt VBP B-VP O\n"})
    assert found.notes == ["x/ner.conll: skipped, because the format is not known"]


def test_corefud_says_what_became_of_empty_nodes_pieces_and_double_mentions():
    text = conllu(
        ("1", "Owls", "(e1[1/2]-animal-1-)(e2-animal-1-infstat:new)(e5-animal-1)"),
        ("2", "came", ""),
        ("3", "that", "(e1[2/2]-animal-1-"),
        ("4", "hoot", "e1[2/2])"),
        ("4.1", "they", "(e2-animal-1)(e3-event-1"),
        ("5-6", "du", ""),
        ("5", "de", ""),
        ("6", "le", "e3)"),
        layout="eid-etype-head-other",
    )
    found = reading({"a.conllu": text})
    assert chains(found.documents[0]) == [["Owls"], ["Owls came that hoot"], ["du"]]
    for words in ("discontinuous", "empty nodes", "two entities"):
        assert sum(words in note for note in found.notes) == 1


def test_the_declaration_says_which_part_of_a_bracket_is_the_entity():
    rows = [("1", "R2", "(r2-7"), ("2", "D2", "7)"), ("3", "it", "(thing-7)")]
    assert chains(document({"a.conllu": conllu(*rows, layout="etype-GRP")})) == [["R2 D2", "it"]]


def test_one_document_in_several_formats_keeps_its_text_and_the_fullest_parse():
    text = "The  owl\r\npreens its wing .\n"
    owl = document({"conll/owl.conll": short(), "ptb/owl.ptb": TREE, "raw/owl.txt": text})
    assert (owl.name, owl.text, chains(owl)[1]) == ("owl", text, ["its wing"])
    assert [text[c.begin : c.end] for c in owl.syntax.constituents][1] == "The  owl"
