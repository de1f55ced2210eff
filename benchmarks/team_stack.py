"""The commands of docker-compose.yml, for running its services as plain processes."""

import shlex
import sys
from pathlib import Path

import yaml

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"


def command_of(service: str, port: int = 0) -> list[str]:
    """With the file's defaults, and on a port of this machine alone."""
    text = yaml.safe_load(COMPOSE_FILE.read_text("utf-8"))["services"][service]["command"]
    text = text.replace("0.0.0.0:8000", f"127.0.0.1:{port}").replace("${WEB_PROCESSES:-2}", "2")
    return [sys.executable, "-m", *shlex.split(text)]
