import json
import subprocess
import sys

import pytest

from corpora.formats import ReadOptions, collect, read
from corpora.formats.bundle import KnownDocument
from tests.corpora.formats import tool_files
from tests.corpora.formats.samples import problems, reading
from tests.prerequisites import shared

OPEN = ReadOptions(builds_scheme=True)
HEADER = "#FORMAT=WebAnno TSV 3.3\n"


def described(thing):
    return " ".join(
        filter(None, [thing.name, *(f"{n}={c}" for n, (c, _) in thing.details.items())])
    )


def found(files, options=OPEN):
    """The first judgment's spans and links, in words."""
    result = reading(files, options=options)
    document = result.documents[0]

    def words(mark):
        return document.text[slice(*mark.extent)]

    marks = document.judgments[0].values
    spans = [(words(mark), described(mark)) for mark in marks.spans]
    links = [(words(each.source), described(each), words(each.target)) for each in marks.links]
    return spans, links, [note.partition(": ")[2] for note in result.notes]


def tsv(header, *rows):
    lines = [row if row.startswith("#") else row.replace(" ", "\t") for row in rows]
    return {"a.tsv": "\n".join([HEADER + header, "", "", *lines])}


def test_webanno_slots_and_chains_become_links_and_a_parsers_layers_are_counted():
    header = (
        f"#T_SP={tool_files.DKPRO}lexmorph.type.pos.POS|PosValue\n"
        "#T_SP=x.Frame|ROLE_x.Frame:my_args_x.FrameMy_argsLink|x.Lu|name\n#T_SP=x.Lu|\n"
        "#T_CH=x.CoreferenceLink|referenceType|referenceRelation"
    )
    spans, links, notes = found(
        tsv(
            header,
            "#Text=Mo fed her owl",
            "1-1 0-2 Mo NN _ _ _ * name[1] anaphor->1-1",
            "1-2 3-6 fed VB who;what 1-1;1-3[4] feed _ _ _",
            "1-3 7-10 her PR _ _ _ *[4] pr[1] *->1-2",
            "1-4 11-14 owl NN _ _ _ *[4] _ _",
        )
    )
    assert spans[:3] == [("fed", "Frame name=feed"), ("Mo", "Lu"), ("her owl", "Lu")]
    assert links == [("Mo", "anaphor", "her"), ("fed", "who", "Mo"), ("fed", "what", "her owl")]
    assert notes == ["parts of speech and morphology were left out: 4"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1-2 5-9 hide _", "line 7: the token “hide” is not at its place"),
        (
            "1-2 5-9 hunt",
            "line 7: the header declares 1 columns after the token, and the row has 0",
        ),
        ("1-2 hunt _", "line 7: the line is not a token of WebAnno TSV"),
        ("1-1.1 0-9 Owl X", "line 7: “Owl” is not that part of “Owls”"),
    ],
)
def test_a_wrong_webanno_row_is_named(row, cause):
    files = tsv("#T_SP=x.A|value", "#Text=Owls hunt", "1-1 0-4 Owls X", row)
    assert cause in problems(files, options=OPEN)[0]


def test_relations_between_bare_tokens_make_them_spans():
    token = f"{tool_files.DKPRO}segmentation.type.Token"
    rows = tsv(f"#T_RL=x.R|v|BT_{token}", "#Text=Mo fed", "1-1 0-2 Mo who 1-2", "1-2 3-6 fed _ _")
    types = tool_files.cassis.TypeSystem()
    for name in (
        "segmentation.type.Token",
        "lexmorph.type.pos.POS_VERB",
        "metadata.type.DocumentMetaData",
    ):
        types.create_type(tool_files.DKPRO + name)
    relation = types.create_type("x.R")
    for name, kind in (("v", "uima.cas.String"), ("Governor", token), ("Dependent", token)):
        types.create_feature(relation, name, kind)
    cas = tool_files.cassis.Cas(types, sofa_string="Mo fed")
    mo, fed = (types.get_type(token)(begin=b, end=e) for b, e in ((0, 2), (3, 6)))
    verb = types.get_type(f"{tool_files.DKPRO}lexmorph.type.pos.POS_VERB")(begin=3, end=6)
    about = types.get_type(f"{tool_files.DKPRO}metadata.type.DocumentMetaData")(begin=0, end=6)
    cas.add_all(
        [mo, fed, verb, about, relation(begin=0, end=2, v="who", Governor=fed, Dependent=mo)]
    )
    wanted = [("fed", "Token"), ("Mo", "Token")], [("fed", "R v=who", "Mo")]
    assert found(rows) == (*wanted, [])
    assert found({"a.xmi": cas.to_xmi(), "TypeSystem.xml": types.to_xml()}) == (
        *wanted,
        ["parts of speech and morphology were left out: 1"],
    )


def test_gum_has_every_mention_and_relation_of_its_rows():
    folder = shared("data/gum/tsv")
    for document in read(collect([folder]), options=OPEN).documents:
        lines = (folder / f"{document.name}.tsv").read_text("utf-8").splitlines()
        rows = [line.split("\t") for line in lines if line[:1].isdigit()]
        mentions = {}
        for row in rows:
            for cell in {*row[3].split("|")} - {"_"}:
                mentions.setdefault(cell, []).append(row[2])
        marks = document.judgments[0].values
        given = [(m.details["entity"][0], document.text[slice(*m.extent)]) for m in marks.spans]
        assert sorted(given) == sorted((c.split("[")[0], " ".join(w)) for c, w in mentions.items())
        assert len(marks.links) == sum(len(row[8].split("|")) for row in rows if row[8] != "_")


def test_xmi_slots_chains_lists_and_what_has_no_place():
    types, entity, _ = tool_files.type_system()
    slot = types.create_type("x.Slot", "uima.cas.TOP")
    types.create_feature(slot, "role", "uima.cas.String")
    types.create_feature(slot, "target", entity)
    event = types.create_type("x.Event")
    types.create_feature(event, "args", "uima.cas.FSArray", elementType=slot)
    types.create_feature(event, "tags", "uima.cas.StringArray")
    types.create_feature(event, "negated", "uima.cas.Boolean")
    whole = types.create_type("x.Genre", "uima.cas.AnnotationBase")
    cas = tool_files.cassis.Cas(types, sofa_string="😀 Mo fed")
    mo = entity(begin=2, end=4, value="PER")
    args = types.get_type("uima.cas.FSArray")(elements=[slot(role="who", target=mo)])
    tags = types.get_type("uima.cas.StringArray")(elements=["a", "b"])
    fed = event(begin=5, end=8, args=args, tags=tags, negated=True)
    cas.add_all([mo, fed, *args.elements, entity(begin=1, end=1), whole()])
    for files in ({"a.xmi": cas.to_xmi(), "ts.xml": types.to_xml()}, {"a.json": cas.to_json()}):
        spans, links, notes = found(files)
        assert spans == [("Mo", "NamedEntity value=PER"), ("fed", "Event tags=a+b negated=true")]
        assert links == [("fed", "who", "Mo")]
        assert notes == [
            "annotations of Genre, on no words, were left out: 1",
            "spans of no width were left out: 1",
        ]


@pytest.mark.parametrize("name", ["Zoe/a.xmi", "TypeSystem.xml"])
def test_xml_with_entities_is_refused_before_cassis_sees_it(name, tmp_path):
    (tmp_path / "private").write_text("private")
    files = tool_files.xmi()
    declaration, rest = files[name].split("?>", 1)
    entity = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    files[name] = f"{declaration}?>{entity}{rest}"
    [problem] = problems(files, options=OPEN)
    assert problem.startswith(f"{name}, line 1: XML with a DTD or entities is not read")


def test_xmi_needs_its_own_type_system():
    files = tool_files.xmi()
    assert "TypeSystem.xml, is not among" in problems({"a.xmi": files["Zoe/a.xmi"]})[0]
    files["TypeSystem.xml"] = files["TypeSystem.xml"].replace("custom.Relation", "custom.Other")
    assert "webanno.custom.Relation" in problems(files)[0]


def test_a_refusal_quotes_only_characters_that_can_be_stored():
    cas = {"%TYPES": {}, "%VIEWS": {}, "%FEATURE_STRUCTURES": [{"%ID": 1, "%TYPE": "a\ud800"}]}
    assert "[a\ufffd]" in problems({"a.json": json.dumps(cas)})[0]


def test_cassis_is_not_loaded_for_other_files():
    code = "import sys, corpora.formats.writers; sys.exit('cassis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_brat_events_equivalences_references_and_symmetric_relations():
    lines = [
        "A1\tNegated E1",
        "E1\tFeed:T2 Theme:T3 Theme2:T1",
        "T1\tP 0 2\tMo\nT2\tFeed 3 6\tfed\nT3\tP 7 9\tBo",
        "*\tSame T3 T1",
        "R1\tkin Arg2:T1 Arg1:T3\t\nA2\tSure R1 very",
        "N1\tReference T1 Wiki:5\tMo",
    ]
    files = {"Z/a.txt": "Mo fed Bo", "Z/a.ann": "\n".join(lines)}
    files["annotation.conf"] = "[relations]\nkin\tArg1:P, Arg2:P, <REL-TYPE>:symmetric-transitive"
    spans, links, notes = found(files)
    assert spans == [("Mo", "P Reference=Wiki:5"), ("fed", "Feed Negated="), ("Bo", "P")]
    assert links == [
        *[("Bo", "kin Sure=very", "Mo"), ("Mo", "Same", "Bo")],
        *[("fed", "Theme", "Bo"), ("fed", "Theme", "Mo")],
    ]
    assert notes == ["events were read as relations from their triggers: 1"]
    read_links = reading(files, options=OPEN).documents[0].judgments[0].values.links
    assert [each.is_directed for each in read_links] == [False, False, True, True]
    files["Z/a.ann"] += "\nR2\tkin Arg1:T1 Arg2:T9"
    assert problems(files) == ["Z/a.ann, line 10: there is no span T9"]


@pytest.mark.parametrize(
    "tags",
    ["B-P I-P B-P O B-L", "I-P I-P B-P O I-L", "B-P E-P S-P O S-L", "B-P L-P U-P O U-L"],
    ids=["IOB2", "IOB1", "BIOES", "BILOU"],
)
@pytest.mark.parametrize("line", ["{1}\t{2}", "{1} NN {2}", "{0}\t{1}\t{2}\tO"])
def test_every_kind_of_tags_gives_the_same_spans(tags, line):
    rows = zip(range(1, 6), ["Ада", "Bo", "#cy", "#", "Ghent"], tags.split(), strict=True)
    content = "# id = 1\n" + "".join(line.format(*row) + "\r\n" for row in rows)
    assert found({"a.txt": content})[0] == [("Ада Bo", "P"), ("#cy", "P"), ("Ghent", "L")]


def test_conll_2003_has_documents_chunks_and_names():
    start = "-DOCSTART- -X- -X- O\n\n"
    files = {"eng.train": f"{start}Mo NNP I-NP I-PER\n\nBo NNP I-NP I-PER\n\n{start}Hm UH O O\n"}
    first, second = reading(files, options=OPEN).documents
    marks = [(each.layer, each.type, each.extent) for each in first.judgments[0].values.spans]
    assert marks[1:3] == [("chunks", "NP", (3, 5)), ("", "PER", (0, 2))]
    assert (first.text, second.name, second.judgments[0].values.spans) == ("Mo\nBo", "eng-2", [])
    wrong = {"a.bio": "a O\n" * 9 + "Mo PER\n"}
    assert problems(wrong) == ["a.bio, line 10: “PER” is no tag, such as O, B-PER or I-PER"]


def test_prose_and_tables_are_not_taken_for_tags():
    files = {"a.txt": "Plan B-52\nis like plan O\nand no other.\n", "b.tsv": "id\ttext\n1\tO\n"}
    assert not any(each.judgments for each in reading(files, options=OPEN).documents)


def test_prodigy_keeps_the_last_accepted_answer_and_links_bare_tokens():
    def row(who, answer, **more):
        return json.dumps({"text": "Mo fed Bo", "answer": answer, "_session_id": who} | more)

    mo, fed = {"start": 0, "end": 2, "label": "P"}, {"start": 3, "end": 6, "label": None}
    link = {"head_span": fed, "child_span": mo, "label": "who"}
    rows = [row("a", "accept", spans=[]), row("a", "accept", spans=[mo], relations=[link])]
    files = {"d.jsonl": "\n".join([*rows, row("b", "ignore"), row("c", "accept")])}
    spans, links, notes = found(files)
    assert (spans, links) == ([("Mo", "P"), ("fed", "")], [("fed", "who", "Mo")])
    assert notes[1] == "answers of “ignore” were left out: 1"
    assert [j.annotator for j in reading(files, options=OPEN).documents[0].judgments] == ["a", "c"]


def test_doccano_files_are_annotators_and_faults_have_their_line():
    row = {"text": "Mo fed Bo", "label": [[0, 2, "P"]]}
    files = {f"{who}.jsonl": json.dumps(row | {"id": who}) for who in ("ann", "ben")}
    [document] = reading(files, options=OPEN).documents
    assert [each.annotator for each in document.judgments] == ["ann", "ben"]
    files["ben.jsonl"] += "\n" + json.dumps(row | {"label": [[0, 20, "P"]]})
    assert "ben.jsonl, line 2: the span 0 to 20 is not within" in problems(files, options=OPEN)[0]


@pytest.mark.parametrize(
    "pattern", ["w/{}/a.tsv", "w/{}/train/a.tsv", "w/a/{}.tsv", "w/annotators/{}/x/a.tsv"]
)
def test_annotators_are_found_in_the_usual_layouts(pattern):
    [content] = tsv("#T_SP=x.A|value", "#Text=Owls", "1-1 0-4 Owls X").values()
    files = {pattern.format(who): content for who in ("ann", "ben")}
    [document] = reading(files, options=OPEN).documents
    assert (document.name, [j.annotator for j in document.judgments]) == ("a", ["ann", "ben"])


def two_copies(bens_text):
    begin = bens_text.index("Köln")
    return {
        "ann/a.txt": "Grüße\naus Köln",
        "ann/a.ann": "T1\tOrt 10 14\tKöln",
        "ben/a.txt": bens_text,
        "ben/a.ann": f"T1\tOrt {begin} {begin + 4}\tKöln",
    }


@pytest.mark.parametrize("copy", ["Grüße\r\naus Köln", "Grüße\naus Köln\n", " Grüße  aus Köln"])
def test_copies_that_differ_in_white_space_are_one_document(copy):
    [document] = reading(two_copies(copy), options=OPEN).documents
    marked = {each.annotator: each.values.spans[0].extent for each in document.judgments}
    assert (document.text, marked) == ("Grüße\naus Köln", {"ann": (10, 14), "ben": (10, 14)})


def test_a_later_copy_takes_the_white_space_of_the_projects_text():
    known = KnownDocument("a", "Grüße\r\naus Köln", {})
    options = ReadOptions(builds_scheme=True, find_document={"a": known}.get)
    [document] = reading(two_copies("Grüße aus Köln"), options=options).documents
    assert document.text == known.text
    assert [each.values.spans[0].extent for each in document.judgments] == [(11, 15)] * 2


def test_a_copy_with_other_words_is_named():
    result = reading(two_copies("Gruß aus Köln"), options=OPEN)
    assert len(result.documents) == 2
    assert any("ben/a.ann" in note and "not compared" in note for note in result.notes)


def test_an_exported_table_says_that_it_needs_its_scheme():
    table = "document,item,number,begin,end,text,annotator,tone\na,1,1,0,4,Owls,Ann,glad"
    (problem,) = problems({"a.csv": table}, options=OPEN)
    assert "does not hold its scheme" in problem
