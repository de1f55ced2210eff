import csv
import io
import json
import random
import re
import tomllib
import zipfile

import cassis
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import exporting, importing, schemes
from annotation.models import Gold, Judgment
from annotation.schemes.spelling import spelling
from corpora.formats import BadInput, SourceFile
from jobs.running import run_pending
from tests.annotation.importing.test_span_files import gold, labels
from tests.annotation.importing.test_tables import send
from tests.api.calls import Api
from tests.cast import STATE, Team, document
from tests.corpora.formats import tool_files
from tests.corpora.formats.tool_files import LINKS, SPANS, TEXT, TOOLS
from tests.prerequisites import shared

pytestmark = pytest.mark.usefixtures("db")

WANTED_LINKS = sorted((SPANS[a][:2], SPANS[b][:2], label) for a, b, label in LINKS)


def built(files, name="Built", **options):
    team = Team.create("genericity", name)
    team.upload = send(team, files, build_scheme=True, **options)
    assert (team.upload.state, team.upload.problems) == ("done", [])
    team.project.refresh_from_db()
    assert schemes.problems(team.project.scheme_source) == []
    return team


def exported(team, format):
    export = exporting.Export(team.project)
    return b"".join(exporting.write(export, exporting.Options(format))), export.notes


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def contents(team):
    """Zoe's text, spans and links, with their labels as a file spells them."""
    found = {"spans": [], "relations": []}
    for judgment in Judgment.objects.filter(member__project=team.project, member__name="Zoe"):
        for field in team.project.scheme.fields.values():
            for each in judgment.values[field.name]:
                [label] = (field.classifier.by_name[name] for name in each[field.classifier.name])
                ends = [(end["begin"], end["end"]) for end in field.spans_in([each])]
                found[field.kind].append((*(ends if ends[1:] else ends[0]), spelling(label)))
    return team.project.documents.get().version.text, *map(sorted, found.values())


@pytest.mark.parametrize("tool", TOOLS)
def test_spans_and_relations_survive_a_trip_to_every_format_that_holds_them(tool):
    team = built(TOOLS[tool]())
    assert contents(team) == (TEXT, sorted(SPANS), WANTED_LINKS)
    for format in ("brat", "uima", "webanno", "bio"):
        data, notes = exported(team, format)
        links = [] if format == "bio" else WANTED_LINKS
        assert contents(built({"x.zip": data}, format)) == (TEXT, sorted(SPANS), links), format
    assert any(
        re.fullmatch(r"The format has no place for the relations of \w+: 4.", n) for n in notes
    )


@pytest.mark.parametrize("seed", range(3))
def test_spans_at_any_letters_survive_one_format_after_another(seed):
    chance = random.Random(seed)
    pieces = ["😀", "𝒜b", "\r\n", "\n\n", " ", " ", "\t", "\u00a0", "\\", "\\n", "#", "_", "*", "|"]
    pieces += ["[1]", "->", ". ", "Owl", "<&>", "O", "#Text=", "\u2028", "e\u0301"]
    text = "".join(chance.choices(pieces, k=150))
    visible = [at for at, letter in enumerate(text) if not letter.isspace()]
    starts = chance.sample(range(len(visible) - 9), 25)
    names = ["*", "_", "a[2]", "x->y", "\\t", "O", "A-B"]
    spans = [
        (visible[n], visible[n + chance.randrange(9)] + 1, chance.choice(names)) for n in starts
    ]
    links = {(*chance.sample(range(25), 2), chance.choice(names)) for _ in range(20)}
    wanted = text, sorted(spans), sorted((spans[a][:2], spans[b][:2], c) for a, b, c in links)
    files = tool_files.xmi() | {"Zoe/a.xmi": tool_files.cas(text, spans, links).to_xmi()}
    for format in chance.sample(["brat", "uima", "webanno"], 3):
        team = built(files, format)
        assert contents(team) == wanted
        files = {"x.zip": exported(team, format)[0]}
    team = built(files)
    assert contents(team) == wanted
    assert contents(built({"x.zip": exported(team, "bio")[0]}, "bio"))[:2] == wanted[:2]


def test_people_who_used_different_tools_label_the_same_fields():
    other = {name.replace("Zoe", "Yan"): data for name, data in tool_files.xmi().items()}
    team = built(tool_files.brat() | other)
    first, second = labels(team).values()
    assert (sorted(first), first) == (["entities", "relations"], second)


def test_an_import_that_was_read_for_the_replaced_scheme_is_not_stored():
    team = Team.create("genericity")
    stale = type(team.project).objects.get(pk=team.project.pk)
    reading = importing.read_files([SourceFile("b.txt", b"Owls hunt.")], {}, stale.scheme, stale)
    send(team, tool_files.brat(), build_scheme=True)
    with pytest.raises(BadInput, match="has just got another scheme"):
        importing.import_now(stale, reading, None, title="b.txt")
    assert team.project.documents.count() == 1


@pytest.mark.parametrize("format", ["brat", "uima", "webanno"])
def test_attributes_gold_and_unlabelled_items_come_back_into_the_same_scheme(format):
    team = Team.create("entity-class")
    team.add(document("a", ["Owls hunt.", "Mice hide.", "Hm"]))
    owls = {"mentions": [{"begin": 0, "end": 4, "entity_class": "GEN", "subject": True}]}
    for member, second in ((team.ann, "GEN"), (team.ben, "SPC")):
        mice = {"mentions": [{"begin": 11, "end": 15, "entity_class": second}]}
        team.label(member, [owls, mice, {"segmentation": "no_sentence"}])
    copy = Team.create("entity-class", "Copy")
    upload = send(copy, {"x.zip": exported(team, format)[0]})
    assert (upload.problems, upload.summary["notes"]) == ([], [])
    assert (labels(copy), gold(copy)) == (labels(team), gold(team))
    assert 11 not in gold(copy)


def test_labels_on_clauses_give_a_scheme_of_clauses():
    team = Team.create()
    team.add(document("a", 2))
    team.label(team.ann, [STATE, STATE])
    copy = built({"x.zip": exported(team, "webanno")[0]})
    assert copy.project.scheme.unit == "clause"
    assert [values["se_type"] for values in labels(copy).values()] == [["STATE"]] * 2


def test_cassis_follows_an_exported_relation_from_governor_to_dependent():
    files = zipfile.ZipFile(io.BytesIO(exported(built(tool_files.brat()), "uima")[0]))
    types = cassis.load_typesystem(files.read("TypeSystem.xml").decode())
    cas = cassis.load_cas_from_xmi(files.read("annotators/Zoe/a.xmi").decode(), types)
    links = cas.select("webanno.custom.RelationsLink")
    ends = [[(end.begin, end.end) for end in (each.Governor, each.Dependent)] for each in links]
    assert sorted((*pair, e.label) for pair, e in zip(ends, links, strict=True)) == WANTED_LINKS


def test_webanno_rows_count_utf16_units_and_escape_their_values():
    files = zipfile.ZipFile(io.BytesIO(exported(built(tool_files.brat()), "webanno")[0]))
    content = files.read("annotators/Zoe/a.tsv").decode()
    assert "BT_webanno.custom.EntitiesSpan\n\n\n#Text=😀 Ada|Bo_1 [x] left C:\\\\new." in content
    assert all(cell in content for cell in (r"ORG\_\[1\][", r"a\|b\;\*\\[", r"works\->for"))
    wide = TEXT.encode("utf-16-le")
    rows = re.findall(r"^\d+-\d+\t(\d+)-(\d+)\t([^\t]+)", content, re.MULTILINE)
    assert all(wide[int(b) * 2 : int(e) * 2].decode("utf-16-le") == form for b, e, form in rows)
    assert "".join(form for *_, form in rows) == "".join(TEXT.split())


def test_the_scheme_has_the_files_labels_flags_notes_and_undirected_relations():
    lines = "T1\tP 0 2\tMo\nT2\tP 7 9\tBo\nT3\tX 3 6\tfed\nA1\tIsNew T1\nA2\tsize T2 big\n"
    lines += "#1\tAnnotatorNotes T2\tA guess\n*\tSame T1 T2\nR1\tsees Arg1:T3 Arg2:T1\n"
    team = built({"Z/a.txt": "Mo fed Bo", "Z/a.ann": lines}, labels={"P": "person", "X": "none"})
    entities, relations = team.project.scheme.fields.values()
    kinds = {each.name: each.kind for each in entities.attributes}
    assert kinds == {"label": "choice", "note": "text", "is_new": "flag", "size": "choice"}
    assert ([*entities.classifier.by_name], relations.rules["Same"].directed) == (["person"], False)
    mo, bo = Judgment.objects.get().values["entities"]
    assert (mo["is_new"], bo["size"], bo["note"]) == (True, ["big"], "A guess")
    assert team.upload.summary["notes"] == [
        "Left out, being spans of a type that is mapped to “none”: X (1).",
        "Relations were left out with their spans: sees (1).",
    ]


def test_a_layers_label_is_found_and_what_a_given_scheme_cannot_keep_is_counted():
    spans = [(0, 2, "PER"), (7, 9, "organisation")]
    links = [(0, 1, "founded"), (0, 1, "works_for"), (0, 0, "family")]
    files = {"Z/a.xmi": tool_files.cas("Mo and Bo", spans, links).to_xmi()}
    files["TypeSystem.xml"] = tool_files.type_system()[0].to_xml()
    upload = send(Team.create("entities-relations"), files, labels={"PER": "person"})
    assert [link["label"] for link in Judgment.objects.get().values["relations"]] == [["founded"]]
    assert upload.summary["notes"] == [
        "Relations from a stretch to itself were left out: Relation (1).",
        "Left out, since the same two ends are linked already: works for (1).",
    ]


def test_layers_get_a_field_each_unless_they_are_linked_to_each_other():
    header = "#T_SP=x.Span|label\n#T_SP=x.Frame|ROLE_x.Frame:args_x.ArgsLink|x.Lu\n#T_SP=x.Lu|"
    rows = "1-1 0-2 Mo * _ _ *\n1-2 3-6 fed V who 1-1 _".replace(" ", "\t")
    team = built({"a.tsv": f"#FORMAT=WebAnno TSV 3.3\n{header}\n\n\n#Text=Mo fed\n{rows}"})
    scheme, [values] = team.project.scheme, labels(team).values()
    assert {name: scheme.fields[name].show(value) for name, value in values.items()} == {
        "span": "“Mo”; “fed” V",
        "entities": "“Mo” Lu; “fed” Frame",
        "args": "“fed” → “Mo” who",
    }


def test_a_type_that_is_named_as_the_unit_stays_a_span():
    files = {"Z/a.txt": "Mo signed it.", "Z/a.ann": "T1\tDocument 10 12\tit"}
    send(Team.create("entities-relations"), files, labels={"Document": "place"})
    assert [span["text"] for span in Judgment.objects.get().values["entities"]] == ["it"]


def test_bio_counts_what_it_drops_and_does_not_call_unread_words_outside():
    team = Team.create("entity-class")
    team.add(document("a", ["Owls hunt.", "Mice hide."]))
    span = {"begin": 0, "end": 3, "entity_class": "GEN", "subject": True}
    row = {"document": "a", "number": 1, "annotator": "Zoe", "mentions": [span]}
    send(team, {"a.jsonl": json.dumps(row)})
    Judgment.objects.update(comment="Hm")
    data, notes = exported(team, "bio")
    assert zipfile.ZipFile(io.BytesIO(data)).read("annotators/Zoe/a.conll").decode() == (
        "Owl\tB-GEN\ns\tO\nhunt\tO\n.\tO\n\nMice\t_\nhide\t_\n.\t_\n\n"
    )
    assert notes[1:] == [
        "Comments left out: 1.",
        "Tokens were cut for a span inside them: 1.",
        "Sentences without labels, whose tokens are tagged _: 1.",
        "The format has no place for subject: 1.",
    ]
    assert send(team, {"x.zip": data.replace(b"/Zoe/", b"/Yan/")}).problems == []
    assert [key for key in labels(team) if key[2] == "Yan"] == [(0, 10, "Yan")]


def inception(states, curation="CURATION_FINISHED"):
    def packed(user, *spans):
        xmi = tool_files.cas("Mo fed Bo.", spans, []).to_xmi()
        return zipped({f"{user}.xmi": xmi, "TypeSystem.xml": tool_files.type_system()[0].to_xml()})

    mo, bo = (0, 2, "PER"), (7, 9, "PER")
    settings = {
        "source_documents": [{"name": "a.txt", "state": curation}],
        "annotation_documents": [
            {"name": "a.txt", "user": u, "state": s} for u, s in states.items()
        ],
    }
    files = {
        "exportedproject123.json": json.dumps(settings),
        "event.log": "{}",
        "source/a.txt": "Mo fed Bo.",
        "source/untouched.txt": "Owls hunt.",
        "annotation_ser/a.txt/ann.ser": b"\xac\xed\0\5",
        "annotation/a.txt/INITIAL_CAS.zip": packed("INITIAL_CAS"),
        "annotation/a.txt/ann.zip": packed("ann", mo, bo),
        "annotation/a.txt/webanno1export.zip": packed("b2_8090299544098498525"),
        "annotation/a.txt/cy.zip": packed("cy", mo),
        "curation/a.txt/CURATION_USER.zip": packed("CURATION_USER", bo),
    }
    return {"project.zip": zipped(files)}


def marked(team):
    rows = Judgment.objects.filter(member__project=team.project)
    return {row.member.name: [each["text"] for each in row.values["named_entity"]] for row in rows}


def test_an_inception_project_gives_finished_work_and_curation_as_gold():
    files = inception({"ann": "FINISHED", "b2": "FINISHED", "cy": "IN_PROGRESS"})
    team = built(files)
    assert marked(team) == {"Ann": ["Mo", "Bo"], "b2": []}
    assert [span["text"] for span in Gold.objects.get(source="import").values["named_entity"]] == [
        "Bo"
    ]
    assert sorted(team.project.documents.values_list("name", flat=True)) == ["a", "untouched"]
    assert (
        "a.txt: documents that cy has not finished were left out" in team.upload.summary["notes"][0]
    )
    assert marked(built(files, "All", unfinished="keep"))["cy"] == ["Mo"]


def test_where_nobody_pressed_finish_all_begun_work_is_taken():
    team = built(inception(dict.fromkeys(["ann", "b2", "cy"], "IN_PROGRESS")))
    assert marked(team) == {"Ann": ["Mo", "Bo"], "cy": ["Mo"]}


def test_an_inception_backup_without_a_secondary_format_says_how_to_export():
    files = {"p/exportedproject.json": "{}", "p/annotation_ser/a.txt/ann.ser": b"\xac\xed"}
    [problem] = send(Team.create("entity-class"), files).problems
    assert "as the secondary format" in problem


def test_disrpt_relations_link_the_corpus_clauses_and_come_back_from_an_export():
    rels = shared("data/disrpt/deu.rst.pcc_dev.rels")
    files = {path.name: path.read_bytes() for path in (rels, rels.with_suffix(".conllu"))}
    team = built(files)
    assert team.project.scheme.name == "discourse-relations"
    field, wanted = team.project.scheme.headline, []
    lines = rels.read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        forward = row["dir"] == "1>2" or not field.rules[row["label"]].directed
        ends = (row["unit1_txt"], row["unit2_txt"])[:: 1 if forward else -1]
        wanted.append((*("".join(end.split()) for end in ends), row["label"]))
    found = []
    for judgment in Judgment.objects.all():
        clauses = judgment.item.document.version.segments.filter(kind="clause")
        ends = {(end["begin"], end["end"]) for end in field.spans_in(judgment.values["relations"])}
        assert ends <= set(clauses.values_list("begin", "end"))
        for link in judgment.values["relations"]:
            found.append(
                (*("".join(e["text"].split()) for e in field.spans_in([link])), *link["label"])
            )
    assert sorted(found) == sorted(wanted)
    for format in ("brat", "webanno"):
        copy = built({"x.zip": exported(team, format)[0]}, format)
        assert (copy.project.scheme.name, labels(copy)) == ("discourse-relations", labels(team))


def test_a_lead_sees_the_built_scheme_before_it_replaces_the_projects(visit):
    team = Team.create("shell-nouns")
    lena = visit(team.lena)
    [(name, content)] = tool_files.doccano().items()
    form = {"sources": SimpleUploadedFile(name, content.encode()), "build_scheme": "on"}
    lena.post(team.url("texts/"), form)
    run_pending()
    preview = team.url(f"imports/{team.project.imports.get().pk}/preview/")
    assert "[fields.relations]" in lena.get(preview).text
    team.project.refresh_from_db()
    assert team.project.scheme.name == "shell-nouns"
    lena.post(preview, {"build_scheme": "on", "confirm": "1"})
    run_pending()
    team.project.refresh_from_db()
    assert (contents(team)[2], team.project.vote) == (WANTED_LINKS, "majority")
    assert "Build the scheme" not in lena.get(team.url("texts/")).text


def test_the_api_builds_a_scheme_only_from_spans_and_only_for_a_project_without_texts():
    team = Team.create()
    lena = Api(team.lena)

    def upload(name, content):
        file = SimpleUploadedFile(name, content.encode())
        reply = lena.upload("imports/", files=file, build_scheme=True)
        run_pending()
        return lena.get(f"imports/{reply.json()['id']}/") if reply.status_code == 202 else reply

    assert "no spans or relations" in upload("a.txt", "Owls hunt.").json()["problems"][0]
    [prodigy] = tool_files.prodigy().items()
    built = upload(*prodigy).json()["summary"]["scheme"]
    # The project's file also has its settings, and the import has found one annotator an item.
    assert tomllib.loads(lena.get("scheme/").json()["source"]) == tomllib.loads(built) | {
        "overlap": 1
    }
    assert "has texts already" in upload(*prodigy).text
