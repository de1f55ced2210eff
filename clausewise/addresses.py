"""What follows from the addresses in the environment."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


class PublicAddress(NamedTuple):
    origin: str  # https://example.org
    path: str  # "/labels", or empty if the site has the host to itself


def public_address(url: str) -> PublicAddress:
    parts = urlsplit(url)
    is_plain = re.fullmatch(r"(/[\w.~-]+)*", parts.path, re.ASCII) and not re.search("[?#]", url)
    if url and not (parts.scheme in ("http", "https") and parts.hostname and is_plain):
        raise ImproperlyConfigured(
            "CLAUSEWISE_URL must look like https://example.org or https://example.org/labels"
        )
    return PublicAddress(url and f"{parts.scheme}://{parts.netloc}", parts.path)


def with_certificate_check(redis_url: str) -> str:
    """Left to itself, Celery would accept any certificate from a `rediss://` server."""
    parts = urlsplit(redis_url)
    if parts.scheme != "rediss":
        return redis_url
    query = dict(parse_qsl(parts.query))
    if "ssl_cert_reqs" not in query:
        query = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | query
    return parts._replace(query=urlencode(query, safe="/")).geturl()


def mail_settings(url: str) -> dict[str, object]:
    """Django's settings for EMAIL_URL. No complaint quotes it, since it may hold a password."""
    found = re.fullmatch(r"([\w+]+)://(?:[^/?#\[\]]*@)?([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", url)
    if not found or found[1] not in MAIL_PORTS or int((found[3] or ":0")[1:]) > 65535:
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, with smtp+tls (STARTTLS), "
            "smtp+ssl or smtp. In the password, write / as %2F, ? as %3F and # as %23."
        )
    parts = urlsplit(url)
    if parts.scheme == "smtp" and parts.password and parts.hostname not in THIS_MACHINE:
        raise ImproperlyConfigured("EMAIL_URL has a password, so it must begin with smtp+tls://")
    return {
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": parts.port or MAIL_PORTS[parts.scheme],
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_TLS": parts.scheme == "smtp+tls",
        "EMAIL_USE_SSL": parts.scheme == "smtp+ssl",
        "EMAIL_TIMEOUT": 10,
    }


def webhook_origins(hosts: str) -> list[str]:
    """A host is called over HTTPS, unless it is listed with http://."""
    listed = [each.rstrip("/") for each in hosts.lower().replace(",", " ").split()]
    origins = [each if "://" in each else f"https://{each}" for each in listed]
    if not all(re.fullmatch(r"https?://([a-z\d._-]+|\[[\da-f:]+\])(:\d+)?", o) for o in origins):
        raise ImproperlyConfigured(
            "CLAUSEWISE_WEBHOOK_HOSTS must list hosts, with no path or wildcard, as in "
            "hooks.example.org,http://127.0.0.1:9000"
        )
    return origins
