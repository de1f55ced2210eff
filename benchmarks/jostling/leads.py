"""A restless lead, whose changes fall on whatever was labelled last."""

from collections.abc import Callable
from itertools import count
from random import Random
from typing import Any

from annotation import schemes
from benchmarks.client import Client
from benchmarks.faults.checks import PROJECT
from benchmarks.faults.rig import STUDY, Database

FIELD = "subject"
ANNOTATORS = f"project_id = {PROJECT} AND is_annotator AND kind = 'person'"
_serial = count()


class Lead:
    def __init__(self, client: Client, database: Database, chance: Random) -> None:
        self._client, self._sql, self._chance = client, database.sql, chance

    def act(self) -> None:
        """Raises `IndexError` if there is nothing to do it to."""
        changes: list[Callable[[], None]] = [self._relabel, self._rule, self._repair, self._upload]
        self._chance.choice([*changes, self._steer, self._steer, self._read])()

    def _relabel(self) -> None:
        source = self._any(f"scheme_source FROM annotation_project WHERE id = {PROJECT}")
        names = [option.name for option in schemes.parse(source).fields[FIELD].options]
        new = dict.fromkeys(["name", "label"], f"label{next(_serial)}") | {"field": FIELD}
        merge = {"field": FIELD, "old": names[-1], "new": names[0]}
        merge["builds_on"] = self._call("GET", "scheme/")["fingerprint"]
        self._one_of(
            ("POST", "labels/rename/", new | {"old": names[0]}),
            ("POST", "labels/", new | {"counts_as": names[0]}),
            *[("POST", "labels/merge/", merge)] * (len(names) > 3),  # only one that was added
        )

    def _rule(self) -> None:
        item = self._item()
        seen = self._call("GET", f"items/{item}/comparison/")
        ruling = {key: seen[key] for key in ("item", "revision", "basis")}
        ruling["accept"] = self._chance.choice(seen["judgments"])["id"]
        if seen["gold"] and seen["gold"]["ruling"]:
            self._call("DELETE", f"items/{item}/ruling/?revision={seen['revision']}")
        else:
            self._call("POST", "rulings/", {"rulings": [ruling]})

    def _repair(self) -> None:
        seen = self._call("GET", item := f"items/{self._item()}/")
        version, document = {"version": seen["version"]}, f"documents/{seen['document']}/"
        removed = self._sql(
            "SELECT id FROM annotation_projectdocument WHERE removed_at IS NOT NULL"
        )
        self._one_of(
            ("POST", f"{item}split/", version | {"at": seen["begin"] + seen["text"].find(" ") + 1}),
            ("POST", f"{item}merge/", {"other": seen["id"] + 1}),
            ("POST", f"{item}correct/", version | {"wording": f"Big {seen['text']}"}),
            ("PATCH", document, {"genre": self._chance.choice(["news", "blog"])}),
            ("DELETE", document, None),
            *(("POST", f"documents/{pk}/restore/", None) for (pk,) in removed),
        )

    def _upload(self) -> None:
        items = self._sql("SELECT id FROM annotation_item WHERE retired_at IS NULL ORDER BY id")
        values = {FIELD: ["generic"], "clause": ["generic"]}
        given = [{"item": pk, "values": values} for (pk,) in items[:300]]
        self._call("POST", "model-judgments/", {"model": "robot", "judgments": given})

    def _steer(self) -> None:
        number, choose = self._chance.randint, self._chance.choice
        is_on = choose([True, False])
        person = self._any(f"id FROM annotation_member WHERE {ANNOTATORS}")
        batch = self._any("id FROM annotation_batch ORDER BY id DESC LIMIT 8")
        document = self._any(f"document_id FROM annotation_item WHERE id = {self._item()}")
        self._one_of(
            ("PATCH", "", {"overlap": number(1, 3)}),
            ("PATCH", "", {"passage_size": number(2, 7)}),
            ("PATCH", "", {"sample_share": choose([50, 100]), "sample_first": is_on}),
            ("PATCH", "", {"gives_feedback": is_on, "single_judgments_are_gold": is_on}),
            ("PATCH", "tie-break/", {"is_on": is_on}),
            ("PATCH", "repeat/", {"wait_days": 0, "documents": [document] * is_on}),
            ("PATCH", "suggestions/", {"is_on": is_on} | ({"model": "robot"} if is_on else {})),
            ("POST", f"batches/{batch}/reopen/", None),
            ("POST", f"batches/{batch}/reassign/", {"to": person} if is_on else {}),
            ("PUT", f"documents/{document}/assignment/", {"people": [person] * is_on}),
            ("POST", "gold-method/", {"method": choose(["majority", "weighted", "mace"])}),
            ("POST", "crowd/questions/", {"count": 1}),
        )

    def _read(self) -> None:
        self._one_of(
            ("POST", "exports/", {"format": self._chance.choice(["csv", "jsonl", "uima"])}),
            ("POST", "frozen-reports/", {"name": f"report {next(_serial)}"}),
            *(("GET", f"{path}/", None) for path in ("report", "queue", "progress", "suggestions")),
        )

    def _item(self) -> int:
        latest = (
            "item_id FROM annotation_judgment WHERE member_id IN "
            f"(SELECT id FROM annotation_member WHERE {ANNOTATORS}) ORDER BY id DESC LIMIT 60"
        )
        return int(self._any(latest))

    def _any(self, selection: str) -> Any:
        return self._chance.choice(self._sql(f"SELECT {selection}"))[0]

    def _one_of(self, *requests: tuple[str, str, Any]) -> None:
        self._call(*self._chance.choice(requests))

    def _call(self, method: str, path: str, body: object = None) -> Any:
        return self._client.call(method, f"{STUDY}/{path}", body)
