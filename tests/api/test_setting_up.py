"""The routes by which a lead sets a study up and mends it."""

from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile

from agreement.models import FrequencyTable
from annotation import anaphors
from annotation.crowd import admission
from annotation.gold import rulings
from annotation.models import Crowd, Gold, Judgment
from annotation.projects import lifecycle, tasks
from annotation.work import assignment
from corpora.formats import SourceDocument
from jobs.running import run_pending
from tests.api.calls import Api
from tests.cast import EVENT, GENERIC, STATE, Team, document, work


def ok(reply):
    assert reply.status_code < 300, reply.text
    return reply.json()


def fields(reply):
    assert reply.status_code == 400, reply.text
    return [problem["field"] for problem in reply.json()["problems"]]


def finished(api, reply):
    assert (reply.status_code, reply.json()["state"]) == (202, "pending"), reply.text
    run_pending()
    return ok(api.get(f"tasks/{reply.json()['id']}/"))


def test_a_new_guideline_builds_on_the_latest_and_sends_older_work_back(team):
    team.add(document("lion", 2))
    team.label(team.ann, [STATE, EVENT])
    lena = Api(team.lena)
    assert ok(lena.post("guidelines/", {"base": 1, "text": "Look twice."}))["version"] == 2
    assert lena.post("guidelines/", {"base": 1, "text": "Look once."}).status_code == 422
    assert Api(team.ann).results("guidelines/")[0]["text"] == "Look twice."
    assert ok(lena.get("guidelines/2/send-back/", annotator=team.ben.pk)) == {"judgments": 0}
    assert fields(lena.post("guidelines/2/send-back/", {"annotator": 999})) == ["annotator"]
    assert ok(lena.post("guidelines/2/send-back/")) == {"judgments": 2}
    assert not Judgment.objects.submitted().exists()


def test_assigning_changes_only_what_is_named(team):
    team.add(document("lion", 1, genre="news"))
    lena, news = Api(team.lena), {"genre": "news"}
    ok(lena.post("assignment/genre/", news | {"people": [team.ann.pk]}))
    genres = ok(lena.post("assignment/genre/", news | {"overlap": 3}))["genres"]
    assert genres == [news | {"overlap": 3, "people": [team.ann.pk]}]
    assert assignment.next_batch(team.ben) is None
    assert "Known: news" in lena.post("assignment/genre/", {"genre": "nwes"}).json()["detail"]
    assert fields(lena.post("assignment/genre/", news | {"people": [team.judith.pk]})) == ["people"]
    path = f"batches/{assignment.next_batch(team.ann).pk}/reassign/"
    assert lena.post(path, {"to": team.judith.pk}).status_code == 422
    assert ok(lena.post(path, {"to": team.ben.pk}))["state"] == "released"
    assert team.ben.batches.count() == 1


def test_a_change_to_a_round_keeps_its_other_settings(team):
    team.add(document("lion", 1))
    lena, lion = Api(team.lena), team.item(1).document_id
    ok(lena.send("patch", "tie-break/", {"deciding": ["habituality"]}))
    assert ok(lena.send("patch", "tie-break/", {"is_on": True}))["deciding"] == ["habituality"]
    assert fields(lena.send("patch", "tie-break/", {"deciding": ["mood"]})) == ["deciding"]
    ok(lena.send("patch", "repeat/", {"documents": [lion]}))
    repeat = ok(lena.send("patch", "repeat/", {"wait_days": 0}))
    assert repeat == {"wait_days": 0, "documents": [lion]}
    assert fields(lena.send("patch", "repeat/", {"documents": [999]})) == ["documents"]


def test_a_trainee_gets_each_answer_after_their_own_and_can_be_let_in(team):
    lena, ann = Api(team.lena), Api(team.ann)
    lena.upload("imports/", files=SimpleUploadedFile("a.txt", b"Lions roar."), for_training=True)
    run_pending()
    assert lena.send("patch", "training/", {"is_on": True}).status_code == 422
    (item,) = lena.results("training/items/")
    answer = {"revision": item["revision"], "values": GENERIC, "reason": "A kind."}
    assert ok(lena.send("put", f"training/items/{item['id']}/", answer))["reason"] == "A kind."
    ok(lena.send("patch", "training/", {"is_on": True}))
    path = f"batches/{ok(ann.post('batches/'))['batch']['id']}/"
    edits = {"judgments": [{"item": item["id"], "values": EVENT}]}
    assert ok(ann.post(path + "judgments/", edits))["feedback"] == {}
    ok(ann.post(path + "submit/"))
    assert ok(ann.get(path))["feedback"][str(item["id"])]["explanation"] == "A kind."
    score = {"member": team.ann.pk, "right": 0, "answered": 1, "total": 1}
    assert score | {"is_admitted": False} in ok(lena.get("training/"))["trainees"]
    assert (
        score | {"is_admitted": True} in ok(lena.post(f"members/{team.ann.pk}/admit/"))["trainees"]
    )


def test_a_document_is_renamed_removed_and_restored_with_its_labels(team):
    team.add(document("lion", 1, genre="news"), document("tiger", 1))
    team.label(team.ann, [STATE])
    team.label(team.ann, [STATE])
    lena, path = Api(team.lena), f"documents/{team.item(1, 'lion').document_id}/"
    assert lena.send("patch", path, {"name": "tiger", "genre": "blog"}).status_code == 422
    assert ok(lena.send("patch", path, {"name": "puma"}))["metadata"]["genre"] == "news"
    assert ok(lena.send("delete", path))["removed_at"]
    assert [each["name"] for each in lena.results("documents/", removed=True)] == ["puma"]
    assert len(lena.results("judgments/")) == 1
    ok(lena.post(path + "restore/"))
    assert len(lena.results("judgments/")) == 2
    assert finished(lena, lena.post("documents/language/", {"language": "de"}))["state"] == "done"
    assert {each["language"] for each in lena.results("documents/")} == {"de"}


def test_clauses_are_cut_by_hand_and_repaired(team):
    team.add(document("lion", ["Lions roar when they hunt."]))
    lena, path = Api(team.lena), f"documents/{team.item(1).document_id}/clauses/"
    cut = ok(lena.get(path)) | {"starts": [0, 11]}
    assert ok(lena.send("put", path, cut))["starts"] == [0, 11]
    assert lena.send("put", path, cut).status_code == 422
    assert "two documents" in lena.post("segmenter/").json()["detail"]
    one, two = lena.results("items/")
    (whole,) = ok(lena.post(f"items/{one['id']}/merge/", {"other": two["id"]}))["results"]
    path, seen = f"items/{whole['id']}/", {"version": whole["version"]}
    (fixed,) = ok(lena.post(path + "correct/", seen | {"wording": "Cats roar when fed."}))[
        "results"
    ]
    assert lena.post(path + "split/", seen | {"at": 10}).status_code == 422
    halves = ok(lena.post(path + "split/", {"version": fixed["version"], "at": 10}))["results"]
    assert [each["text"] for each in halves] == ["Cats roar", "when fed."]


def test_labels_are_added_renamed_and_merged(db):
    team = Team.create("genericity")
    team.add(document("lion", 1))
    team.label(team.ann, [{"subject": ["generic"], "clause": ["generic"]}])
    lena, field = Api(team.lena), {"field": "clause"}
    assert fields(lena.post("labels/", field | {"name": "a b", "label": "A"})) == ["name"]
    scheme = ok(lena.post("labels/", field | {"name": "mixed", "label": "Mixed", "counts_as": ""}))
    assert "mixed" in scheme["fields"]["clause"]["categories"]
    renaming = field | {"old": "generic", "name": "kind", "label": "Kind"}
    assert finished(lena, lena.post("labels/rename/", renaming))["state"] == "done"
    pair = field | {"old": "kind", "new": "mixed"}
    assert ok(lena.get("labels/merge/", **pair))["judgments"] == 1
    stale = finished(lena, lena.post("labels/merge/", pair | {"builds_on": scheme["fingerprint"]}))
    assert (stale["state"], len(stale["problems"])) == ("failed", 1)
    seen = {"builds_on": ok(lena.get("scheme/"))["fingerprint"]}
    finished(lena, lena.post("labels/merge/", pair | seen))
    assert Judgment.objects.get().values["clause"] == ["mixed"]


def test_a_scheme_that_is_read_and_sent_back_keeps_the_settings(team):
    lifecycle.configure(team.project, overlap=5)
    scheme = ok((lena := Api(team.lena)).get("scheme/"))
    change = {"scheme_source": scheme["source"] + "# Ours\n", "builds_on": scheme["fingerprint"]}
    assert ok(lena.send("put", "scheme/", change))["source"].endswith("# Ours\n")
    assert ok(lena.get(""))["overlap"] == 5


def test_gold_is_previewed_and_made_by_a_worker_and_a_crash_is_told(team, monkeypatch):
    team.add(document("lion", 2))
    team.label(team.ann, [STATE, EVENT])
    team.label(team.ben, [STATE, GENERIC])
    lena, mace = Api(team.lena), {"method": "mace"}
    assert [each["item"] for each in lena.results("queue/")] == [team.item(2).pk]
    preview = finished(lena, lena.post("gold-method/preview/", mace))["result"]
    assert Gold.objects.get().source == "vote"
    with monkeypatch.context() as broken:
        broken.setitem(tasks.ACTIONS, "apply_gold", replace(tasks.ACTIONS["apply_gold"], work=None))
        crashed = finished(lena, lena.post("gold-method/", mace))
    assert crashed["state"] == "failed"
    ok(lena.post(f"jobs/{crashed['job']['id']}/retry/"))
    run_pending()
    assert ok(lena.get(f"tasks/{crashed['id']}/"))["result"] == {"with_gold": preview["with_gold"]}
    assert ok(lena.get("gold-method/"))["method"] == "mace"


def test_terms_that_would_stop_a_worker_are_saved_only_when_they_name_them(team):
    lifecycle.configure(team.project, passage_size=10)
    team.add(document("lion", 10), document("tiger", 10))
    for number in range(1, 11):
        rulings.rule(team.item(number, "lion"), team.judith, [STATE], revision=0, basis="")
    lena = Api(team.lena)
    crowd = ok(lena.send("patch", "crowd/", {"is_open": True, "min_trust": 0}))
    assert Crowd.objects.get().token in crowd["link"]
    assert fields(lena.send("patch", "crowd/", {"items_per_worker": 5})) == ["items_per_worker"]
    assert ok(lena.post("crowd/questions/", {"count": 5}))["questions"] == 1
    assert [(len(q["items"]), q["is_asked"]) for q in lena.results("crowd/questions/")] == [
        (10, True)
    ]
    worker = admission.admit(Crowd.objects.get(), "w1")
    work(worker, lambda item: EVENT)
    strict = {"min_trust": 0.9}
    assert f"[{worker.member_id}]" in lena.send("patch", "crowd/", strict).json()["detail"]
    assert ok(lena.send("patch", "crowd/", strict | {"stop": [worker.member_id]}))["is_open"]
    assert [each["status"] for each in lena.results("workers/")] == ["stopped"]
    assert ok(lena.post(f"workers/{worker.member_id}/reinstate/"))["status"] == "working"


def test_an_item_has_its_options_and_the_answers_of_earlier_stages(db):
    team = Team.create("shell-nouns")
    text = "It rained. The town has voted to leave. Traders regret this decision."
    team.add(SourceDocument("vote", text, "vote.txt", {}))
    anaphors.accept(team.project, anaphors.find(team.project, ["decision"]))
    lena = Api(team.lena)
    (first,) = lena.results("items/")
    chosen = {"begin": 11, "end": 39}
    assert any(chosen.items() <= each.items() for each in first["options"]["sentence"])
    seen = ok(lena.get(f"items/{first['id']}/comparison/"))
    ruling = {key: seen[key] for key in ("item", "revision", "basis")}
    ok(
        lena.post(
            "rulings/", {"rulings": [ruling | {"values": {"sentence": chosen}, "reason": "."}]}
        )
    )
    run_pending()
    assert chosen.items() <= lena.results("items/", stage=1)[0]["given"]["sentence"].items()
    name, *_ = before = ok(lena.get("stages/"))["thresholds"]
    change = {"thresholds": {name: 0.9}, "experts": [team.ann.pk]}
    assert ok(lena.send("patch", "stages/", change)) == change | {
        "thresholds": before | {name: 0.9}
    }
    assert fields(lena.send("patch", "stages/", {"thresholds": {"nought": 1}})) == ["nought"]


def test_chains_are_settled_step_by_step(db):
    team = Team.create("coreference")
    team.add(document("lion", ["Leo ate and he slept."]))
    mentions = [{"begin": 0, "end": 3, "entity": 1}, {"begin": 12, "end": 14, "entity": 1}]
    team.label(team.ann, [{"chains": {"mentions": mentions}}])
    team.label(team.ben, [{"chains": {}}])
    judith, path = Api(team.judith), f"items/{team.item(1).pk}/differences/"

    def step(now, **what):
        return judith.post(path, {key: now[key] for key in ("revision", "basis", "version")} | what)

    now = ok(judith.get(path))
    assert step(now, finish=True).status_code == 422
    keep = next(each for each in now["question"]["options"] if each["verdict"] == "keep")
    now = ok(step(now, question=now["question"]["key"], option=keep["key"]))
    ok(step(now, finish=True))
    assert len(Gold.objects.get().values["chains"]["mentions"]) == 2


def test_tables_of_frequencies_and_of_a_models_labels_are_uploaded(db):
    team = Team.create("specificity")
    team.add(document("lion", 1))
    lena = Api(team.lena)
    table = SimpleUploadedFile("m.csv", b"text,rating\nClause 1 of lion holds.,4\n")
    assert ok(lena.upload("model-labels/", name="Guess", table=table)) == {"labels": 1}
    words = SimpleUploadedFile("words.csv", b"word,documents\nlion,3\n")
    ok(lena.upload("frequencies/", file=words, documents=10))
    assert FrequencyTable.objects.get().counts == {"lion": 3}


def test_a_project_is_deleted_only_by_its_name_and_comes_back(team):
    lena = Api(team.lena)
    assert lena.send("delete", "?name=Tigers").status_code == 422
    ok(lena.send("delete", "?name=Lions"))
    assert lena.get("").status_code == 404
    ok(lena.post("/api/v1/deleted/lions/restore/"))
    assert ok(lena.get(""))["name"] == "Lions"
