"""Commands that run the site and its worker."""

import os
import signal
import socket
import sys
from contextlib import nullcontext

import click

from clausewise.cli import supervising
from clausewise.cli.console import tell
from clausewise.cli.startup import django_ready
from common.lanes import MOST_SLOW_REQUESTS

EVERY_ADDRESS = ("0.0.0.0", "::")
ONLY_LOOKING = {"--check", "--plan", "--help", "-h"}
WEB_THREADS = MOST_SLOW_REQUESTS + 4
IDLE_CONNECTION_SECONDS = 30
WORKER_NICENESS = 5  # on a small machine, a save goes before a recount


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
def serve(host: str, port: int) -> None:
    """Bring the database up to date, then run the site and a worker."""
    with django_ready():
        import waitress
        from django.conf import settings

        from accounts import invitations
        from clausewise.wsgi import application

        if not settings.CLAUSEWISE_URL:
            settings.ALLOWED_HOSTS.append("*" if host in EVERY_ADDRESS else host)
        try:
            server = waitress.create_server(
                application,
                sockets=_bound(host, port),
                threads=WEB_THREADS,
                connection_limit=_connection_limit(),
                asyncore_use_poll=True,
                channel_timeout=IDLE_CONNECTION_SECONDS,
                # With an https address, Django needs the proxy's X-Forwarded-Proto.
                clear_untrusted_proxy_headers=not settings.SECURE_PROXY_SSL_HEADER,
            )
        except (OSError, ValueError) as error:
            raise click.ClickException(f"Cannot listen on {host}, port {port}: {error}.") from error
        shown = "localhost" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        address = settings.CLAUSEWISE_URL or f"http://{shown}:{port}"
        tell(f"Clausewise is running at {address}/ with its data in {settings.CLAUSEWISE_HOME}")
        if path := invitations.issue_for_first_administrator():
            click.echo(
                f"Open this link to create the administrator: {settings.ORIGIN or address}{path}"
            )
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with supervising.supervised_worker():
            server.run()


@click.command()
@click.option("--attached", type=int, hidden=True, help="Stop when this process has ended.")
def worker(attached: int | None) -> None:
    """Run background jobs: through Celery if REDIS_URL is set, or else locally."""
    if sys.platform != "win32":
        os.nice(WORKER_NICENESS)
    if attached:
        supervising.stop_with(attached)
    with django_ready(migrate=not attached):
        from django.conf import settings
        from django.db import connection

        from jobs.worker import JOBS_AT_ONCE, work_forever

        if settings.REDIS_URL:
            from clausewise.celery import app

            connection.close()  # the pool's processes must not inherit it
            quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
            # Windows cannot fork, and on a Mac the system's libraries crash in a forked child.
            pool = "prefork" if sys.platform == "linux" else "threads"
            slots = [f"--pool={pool}", f"--concurrency={JOBS_AT_ONCE}"]
            app.worker_main(["--quiet", "worker", *slots, *quiet])
        else:
            work_forever()


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands, such as changepassword."""
    with django_ready(migrate=not {"migrate", "makemigrations"} & set(arguments)):
        from django.core.management import execute_from_command_line

        from clausewise.backup import upgrading

        migrates = arguments[:1] == ("migrate",) and not ONLY_LOOKING.intersection(arguments)
        with upgrading.migrating_by_hand(tell) if migrates else nullcontext():
            execute_from_command_line(["clausewise manage", *arguments])


def _bound(host: str, port: int) -> list[socket.socket]:
    """waitress would bind with SO_REUSEADDR, which on Windows shares a port that is in use."""
    name = None if host == "*" else host.strip("[]")
    found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    return [
        socket.create_server(address, family=family) for family, *_, address in dict.fromkeys(found)
    ]


def _connection_limit() -> int:
    """Every open page holds a connection, so waitress's 100 would turn a large team away."""
    if sys.platform == "win32":
        return 400  # its select() takes 512 sockets
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    open_files = max(soft, min(hard, 1024))  # a Mac starts with 256
    resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, hard))
    return max(100, min(2000, open_files - 150))
