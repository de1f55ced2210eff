"""Potato, the closest peer, on the Situation Entities corpus.

It gets each clause without its context, and the four main features, through its importer for Label
Studio. It is started twice: it reports agreement only while an item is capped at three judgments,
and has work for newcomers only when it is not.
"""

import json
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import requests
import yaml
from defusedxml import ElementTree

from benchmarks import throughput
from tests.servers import eventually, free_port, listens, running

REQUIREMENT = "potato-annotation==2.12.1"
ANSWER = {
    "mainReferentGenericity": "GENERIC",
    "mainVerbAspectualClass": "STATIVE",
    "habituality": "STATIC",
    "seType": "STATE",
}
VETERANS_SAVES = 5  # each takes seconds
QUOTA = 1000  # With none, a newcomer waits half a minute to be assigned the whole corpus.


def install(folder: Path) -> Path:
    """Into a virtual environment of its own, unless it is there. Returns its command."""
    if not (command := folder / "bin" / "potato").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", REQUIREMENT], check=True)
    return command


def measure(command: Path, corpus: Path) -> dict[str, float]:
    """In seconds, and saves a second."""
    with tempfile.TemporaryDirectory() as scratch:
        study, figures = Study(command, Path(scratch)), {}
        veteran = study.write_sources(corpus)
        figures["import"] = _seconds(study.import_)
        with study.serving():
            figures["agreement"] = _seconds(lambda: study.administer("GET", "iaa"))
            figures["export"] = _seconds(lambda: study.administer("POST", "api/export", "csv"))
        with study.serving(max_annotations_per_item=-1, max_annotations_per_user=QUOTA):
            team = [Annotator(study, f"racer{number}") for number in range(throughput.CLIENTS)]
            began = time.perf_counter()
            with ThreadPoolExecutor(len(team)) as pool:
                saves = sum(pool.map(lambda one: one.save_until(began + throughput.SECONDS), team))
            figures["throughput"] = saves / (time.perf_counter() - began)
            busiest = Annotator(study, veteran)
            figures["save"] = median(_seconds(busiest.save) for _ in range(VETERANS_SAVES))
    return figures


class Study:
    def __init__(self, command: Path, scratch: Path) -> None:
        self.folder, self.url = scratch / "study", ""
        self._command, self._scratch, self._key = command, scratch, secrets.token_hex(16)

    def write_sources(self, corpus: Path) -> str:
        """Returns the name that Potato gives to the annotator with the most judgments."""
        tasks: list[dict[str, Any]] = []
        labels: dict[str, set[str]] = defaultdict(set)
        judged: Counter[int] = Counter()
        for file in sorted(corpus.glob("annotations_xml/*.xml")):
            for clause in ElementTree.fromstring(file.read_bytes()):
                task: dict[str, Any] = {"id": len(tasks) + 1, "annotations": []}
                tasks.append(task | {"data": {"text": clause.findtext("text", "")}})
                for each in clause.iterfind("annotation[@annotator!='gold']"):
                    answers = [
                        _answer(name, each.get(name, "")) for name in ANSWER if each.get(name)
                    ]
                    for answer in answers:
                        labels[answer["from_name"]].update(answer["value"]["choices"])
                    if answers:
                        judged[who := ord(each.attrib["annotator"][0])] += 1
                        given = {"id": judged.total(), "completed_by": who, "result": answers}
                        task["annotations"].append(given)
        (self._scratch / "tasks.json").write_text(json.dumps(tasks), "utf-8")
        (self._scratch / "form.xml").write_text(_form(labels), "utf-8")
        return f"ls_user_{max(judged, key=judged.__getitem__)}"

    def import_(self) -> None:
        sources = ["-f", "label_studio", "-i", "tasks.json", "--ls-config", "form.xml"]
        command = [self._command, "import", *sources, "--keep-annotators", "-o", self.folder]
        subprocess.run(list(map(str, command)), cwd=self._scratch, capture_output=True, check=True)

    @contextmanager
    def serving(self, **settings: int) -> Iterator[None]:
        file, port = self.folder / "config.yaml", free_port()
        config = yaml.safe_load(file.read_text("utf-8"))
        config["user_config"]["allow_all_users"] = True
        config |= {"admin_api_key": self._key, "require_password": False, **settings}
        file.write_text(yaml.safe_dump(config), "utf-8")
        command = [self._command, "start", file.name, "--host", "127.0.0.1", "-p", str(port)]
        silent = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with running(command, cwd=self.folder, **silent) as process:
            eventually(lambda: process.poll() is not None or listens(port), seconds=300)
            self.url = f"http://127.0.0.1:{port}"
            yield
            process.kill()  # It would first write out everything once more.

    def administer(self, method: str, route: str, format: str = "") -> None:
        body, headers = {"format": format} if format else None, {"X-API-Key": self._key}
        url = f"{self.url}/admin/{route}"
        _session().request(method, url, json=body, headers=headers).raise_for_status()


class Annotator:
    def __init__(self, study: Study, name: str) -> None:
        self._url, self._session = study.url, _session()
        page = self._session.post(f"{study.url}/auth", {"email": name, "action": "login"}).text
        [field] = re.findall(r'<input[^>]*id="instance_id"[^>]*>', page)
        self._items = iter(re.findall(r'value="(.*?)"', field))
        self.save()  # which makes Potato write down what else it has assigned
        state = study.folder / "annotation_output" / name / "user_state.json"
        self._items = iter(json.loads(state.read_bytes())["instance_id_ordering"])

    def save(self) -> None:
        chosen = {f"{name}:{label}": label for name, label in ANSWER.items()}
        body = {"instance_id": next(self._items), "annotations": chosen}
        empty: dict[str, list[str]] = {"span_annotations": [], "cleared_schemas": []}
        reply = self._session.post(f"{self._url}/updateinstance", json=body | empty)
        if reply.json().get("status") != "success":
            raise RuntimeError(f"Potato did not save it: {reply.text}")

    def save_until(self, end: float) -> int:
        saves = 0
        while time.perf_counter() < end:
            self.save()
            saves += 1
        return saves


def _answer(name: str, labels: str) -> dict[str, Any]:
    value = {"choices": labels.split(":")}
    return {"type": "choices", "from_name": name, "to_name": "clause", "value": value}


def _form(labels: dict[str, set[str]]) -> str:
    lines = ["<View>", '<Text name="clause" value="$text"/>']
    for name, own in labels.items():
        lines.append(f'<Choices name="{name}" toName="clause" choice="multiple">')
        lines += [*(f'<Choice value="{label}"/>' for label in sorted(own)), "</Choices>"]
    return "\n".join([*lines, "</View>"])


def _session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no proxy
    return session


def _seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began
