"""The client against a real server, and through a proxy that loses its answers."""

import re
import threading
import traceback
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import nbclient
import nbformat
import pytest

from clausewise.client import ApiError, Client, ClientError, JobFailed, Unreachable

DOCS = Path(__file__).parents[2] / "docs"


@contextmanager
def proxy(url, fate):
    """Passes each request on. `fate(request)` may lose or cut its answer, or give another."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            seen.append(f"{self.command} {self.path}")
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server = HTTPConnection(url.removeprefix("http://"))
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            server.request(self.command, self.path, sent, headers)
            reply = server.getresponse()
            body, what = reply.read(), fate(seen[-1])
            server.close()
            if what == "lost":
                return
            status, headers = what if isinstance(what, tuple) else (reply.status, reply.headers)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body[:5] if what == "cut" else body)

        do_GET = do_POST = relay  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def test_the_manuals_ten_lines_start_a_study(api, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (DOCS / "reference" / "client.md").read_text()
    start, later = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(start.splitlines()) <= 10
    exec(start, names := {})
    assert re.match(r"Ann http\S+\nBen http\S+\nFollow", capsys.readouterr().out)

    project = names["project"]
    [lena] = project.rows("members/", name="lena")
    project.call("PATCH", f"members/{lena['id']}/", {"roles": ["lead", "annotator"]})
    batch = project.call("POST", "batches/")["batch"]
    values = {"subject": "generic", "clause": "generic"}
    answers = [{"item": item["id"], "values": values} for item in batch["items"]]
    project.call("POST", f"batches/{batch['id']}/judgments/", {"judgments": answers})
    assert (len(project.judgments()), len(project.judgments(submitted=None))) == (0, 2)
    project.call("POST", f"batches/{batch['id']}/submit/")
    project.add_model_labels("guess", {answers[0]["item"]: values})

    exec(later, names)
    rows = names["judgments"][["text", "annotator_kind", "clause"]].to_numpy().tolist()
    assert sorted(rows) == [
        ["One raided our pond.", "person", "generic"],
        ["Otters eat fish.", "model", "generic"],
        ["Otters eat fish.", "person", "generic"],
    ]
    assert Path("animals.zip").read_bytes().startswith(b"PK")


def test_a_write_whose_answers_are_lost_acts_once(api, site):
    fates = []
    with proxy(site[0], lambda request: fates.pop() if fates else None) as (url, seen):
        fates += ["cut", (502, {}), "lost"]
        project = Client(url).create_project("Once", scheme="specificity")
        fates += ["lost"]
        project.add_texts(["Owls hunt."])
        fates += ["cut"]
        link = project.invite("Ann")
        assert seen.count("POST /api/v1/projects/") == 4
        assert seen.count("POST /api/v1/projects/once/imports/") == 2
        assert [len(project.rows(path)) for path in ("imports/", "members/")] == [1, 2]
    assert link.startswith("http")
    assert [each["name"] for each in api.projects()].count("Once") == 1


def test_pages_are_read_from_the_given_address_whatever_the_links_say(api, site):
    project = api.create_project("Pages", scheme="specificity")
    posts = [{"id": f"p{n}", "text": f"Post {n}.", "likes": n or float("nan")} for n in range(3)]
    project.add_texts(posts)
    project.add_texts(["Post 3."])
    project.add_texts(["Post 4."])
    span = {"begin": 0, "end": 4, "question": "Which?", "answer": "nowhere"}
    values = {"rating": 4, "underspecified": [span]}
    project.add_model_labels("guess", {project.items()[0]["id"]: values})
    [row] = project.judgments()
    assert (row["rating"], row["underspecified"][0]["text"]) == (4, "Post")
    with proxy(site[0], lambda request: None) as (url, seen):  # The links name the site itself.
        items = Client(url).project("pages").items(page_size=2)
    assert [item["text"] for item in items] == [f"Post {n}." for n in range(5)]
    assert sum("items/" in request for request in seen) == 3


def test_a_redirect_is_an_error_and_takes_the_token_nowhere(api, site):
    with (
        proxy(site[0], lambda request: None) as (other, reached),
        proxy(site[0], lambda request: (307, {"Location": other})) as (url, _),
        pytest.raises(ApiError, match=f"points to {other}"),
    ):
        Client(url).projects()
    assert reached == []
    with pytest.raises(ClientError, match="no whole address"):
        api.call("GET", other)


def test_errors_say_what_is_wrong_and_never_show_the_token(api, site):
    url, token = site
    project = api.create_project("Errors", scheme="genericity")
    with proxy(url, lambda request: "lost") as (silent, _):
        mistakes = [
            (lambda: Client(silent, retries=1).projects(), Unreachable, "did not answer GET"),
            (lambda: Client(url, token + "x").projects(), ApiError, "401"),
            (lambda: Client(url, f"{token}\n{token}"), ClientError, "Give a token"),
            (lambda: Client(token, url), ClientError, "site’s address"),
            (lambda: Client(url + "/wrong").projects(), ApiError, "answered “Not Found”"),
            (lambda: api.project("nowhere"), ApiError, "does not exist"),
            (lambda: project.invite("Ann", ["boss"]), ApiError, "roles.*boss"),
            (lambda: project.add_model_labels("m", {10**6: {}}), ApiError, "entry 0: "),
            (lambda: project.add_texts("One text."), ClientError, "list of texts"),
            (lambda: project.add_texts([]), ClientError, "list of texts"),
            (lambda: project.add_texts(["A.", "B.", " "]), ClientError, "index 2"),
            (lambda: project.add_texts(["A.", None]), ClientError, "index 1"),
            (lambda: project.add_texts([{"likes": 1}]), JobFailed, "import .* failed.\n.*text"),
            (lambda: project.export("a.csv", "xlsx"), ClientError, "is a .xlsx file"),
        ]
        for mistake, kind, words in mistakes:
            with pytest.raises(kind, match=words) as caught:
                mistake()
            assert token not in "".join(traceback.format_exception(caught.value))
    assert token not in repr([api, project, vars(api), vars(api._connection)])


def test_the_example_notebook_runs_and_shows_tables(api):
    notebook = nbformat.read(DOCS / "examples" / "study.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook)
    shown = [out["data"]["text/html"] for cell in notebook.cells for out in cell.get("outputs", ())]
    items, figures, gold, alpha, consensus = shown
    assert "<td>Owls need water.</td>" in items
    assert gold.count("<td>vote</td>") == 12
    assert "reliability" in consensus
    # The server and the notebook compute the same figure.
    value = re.search(r"<td>12</td>(<td>[\d.]+</td>)", alpha)[1]
    assert re.search(
        f"clause</td><td>krippendorff_alpha</td><td>[^<]*</td><td>12</td>{value}", figures
    )
