"""No Docker engine is needed: Compose reads the file, and its commands run as plain processes."""

import re
from contextlib import ExitStack, closing
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import urlsplit
from zipfile import ZipFile

import psycopg2
import pytest

from tests import servers
from tests.deployment import compose
from tests.deployment.visitor import Visitor
from tests.prerequisites import ROOT
from tests.servers import eventually

PUBLIC = "https://labels.example.org"
REQUIRED = {
    "CLAUSEWISE_URL": PUBLIC,
    "CLAUSEWISE_SECRET_KEY": "0123456789abcdef" * 4,
    "POSTGRES_PASSWORD": "with/odd@signs",
}
OURS = ("migrate", "web", "worker")


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    settings = REQUIRED | {"WORKERS": 2, "WEB_PROCESSES": 1}
    return compose.services(tmp_path_factory.mktemp("compose"), settings)


@pytest.mark.parametrize("name", REQUIRED)
def test_no_secret_or_address_has_a_default(name, tmp_path):
    done = compose.read(tmp_path, REQUIRED | {name: ""})
    assert done.returncode != 0
    assert name in done.stderr


def test_only_the_sites_port_is_published_and_only_to_this_machine(services):
    published = [
        (name, port["host_ip"], port["published"])
        for name, service in services.items()
        for port in service.get("ports", [])
    ]
    assert published == [("web", "127.0.0.1", "8000")]


def test_the_site_and_the_workers_wait_for_one_migration_and_share_no_folder(services):
    for service in (services["web"], services["worker"]):
        assert service["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        assert service["read_only"]
    assert "volumes" not in services["web"]
    assert [volume["target"] for volume in services["worker"]["volumes"]] == ["/backups"]
    assert [volume["type"] for volume in services["postgres"]["volumes"]] == ["volume"]


def test_the_image_does_not_run_as_root(services):
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert re.findall(r"^USER (.+)", last_stage, re.MULTILINE) == ["clausewise"]
    assert not any("user" in services[name] for name in OURS)


def test_the_services_run_a_study_together_and_say_when_one_is_down(services, tmp_path):
    with ExitStack() as stack:
        site = _bring_up(services, tmp_path, stack)
        first, second = site.urls
        lena = Visitor(PUBLIC)

        link = site.webs[0].execute("clausewise", "admin-link").stdout.strip()
        assert link.startswith(f"{PUBLIC}/join/")
        lena.join(first + urlsplit(link).path, "lena")
        assert "Otters eat fish." in _upload_and_export(lena, first, second)
        assert all(container.is_healthy() for container in site.checked)

        assert lena.get(second + urlsplit(link).path).status_code == 410
        assert "410 GET /join/<token>/ user=lena" in site.webs[1].log.read_text()

        backup = site.migrate.execute("clausewise", "backup", "/backups/")
        assert "Projects: 1." in backup.stderr

        site.redis.close()
        assert lena.get(f"{first}/health/").json()["status"] == "degraded"
        assert site.webs[0].is_healthy()
        lena.post(f"{first}/projects/otters/texts/", text="Otters swim.", title="Later")

        site.postgres.close()
        assert lena.get(f"{first}/health/").status_code == 503
        assert not site.webs[0].is_healthy()
        assert lena.get(first + urlsplit(link).path).status_code >= 500

    logs = "".join(path.read_text() for path in tmp_path.glob("*/log"))
    assert f"is starting: address={PUBLIC} database=postgresql jobs=celery" in logs
    assert re.search(r"A worker of Clausewise \S+ is ready", logs)
    assert re.search(r"Job \d+ \(export 1\) done in [\d.]+ s", logs)
    for secret in (link.split("/")[-2], *lena.cookies.values(), *list(REQUIRED.values())[1:]):
        assert secret not in logs


def _upload_and_export(lena, first, second):
    """Upload through one web process, and fetch what a worker made of it from the other."""
    lena.post(f"{first}/new-project/", name="Otters", scheme="genericity")
    files = {"sources": ("otters.txt", "Otters eat fish.")}
    lena.post(f"{first}/projects/otters/texts/", files=files)
    eventually(lambda: lena.get(f"{second}/projects/otters/texts/1/").ok)
    lena.post(f"{first}/projects/otters/export/", format="brat", content="gold", layout="long")
    export = eventually(lambda: lena.get(f"{second}/projects/otters/exports/1/file/"))
    with ZipFile(BytesIO(export.content)) as files:
        return "".join(files.read(name).decode() for name in files.namelist())


def _bring_up(services, folder, stack):
    """What `docker compose up` does, with two containers for the site."""
    postgres, redis = stack.enter_context(ExitStack()), stack.enter_context(ExitStack())
    database_port = str(postgres.enter_context(servers.postgresql()))
    _create_database(database_port, services["postgres"]["environment"]["POSTGRES_USER"])
    broker_port = str(urlsplit(redis.enter_context(servers.redis())).port)
    addresses = {"@postgres:": "@127.0.0.1:", "//redis:": "//127.0.0.1:", "0.0.0.0": "127.0.0.1"}
    addresses["/backups"] = str(folder / "backups")

    def container(name, number=1, port=""):
        ports = {"5432": database_port, "6379": broker_port, "8000": str(port)}
        return compose.Container(services[name], folder / f"{name}-{number}", addresses | ports)

    migrate = container("migrate")
    (folder / "backups").mkdir()
    with migrate.up() as process:
        assert process.wait() == 0, migrate.log.read_text()
    ports = [servers.free_port(), servers.free_port()]
    webs = [container("web", number, port) for number, port in enumerate(ports)]
    workers = [container("worker", n) for n in range(services["worker"]["deploy"]["replicas"])]
    processes = [stack.enter_context(each.up()) for each in (*workers, *webs)]
    for process in processes:
        stack.callback(process.terminate)  # all at once, before each is waited for
    eventually(lambda: all(map(servers.listens, ports)))
    return SimpleNamespace(
        migrate=migrate,
        urls=[f"http://127.0.0.1:{port}" for port in ports],
        webs=webs,
        checked=[*webs, workers[0], container("postgres"), container("redis")],
        postgres=postgres,
        redis=redis,
    )


def _create_database(port, name):
    """As the PostgreSQL image does when its volume is new."""
    with closing(psycopg2.connect(host="127.0.0.1", port=port, user="postgres")) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE USER {name} SUPERUSER")
        connection.cursor().execute(f"CREATE DATABASE {name} OWNER {name}")
