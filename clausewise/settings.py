"""One settings file, driven by the environment. See docs/reference/commands.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import environ

from clausewise import addresses, garbage, home, logs
from common import endpoints

garbage.collect_rarely()

env = environ.Env()


def _text(name: str) -> str:
    """Not `env.str`, which takes a value that begins with $ for the name of another variable."""
    return os.environ.get(name, "")


def _number(name: str, default: int, least: int) -> int:
    given = _text(name).strip() or str(default)
    if not (given.isdecimal() and least <= int(given) <= 10_000):
        raise environ.ImproperlyConfigured(f"{name} must be a whole number from {least} to 10000.")
    return int(given)


CLAUSEWISE_HOME = home.data_folder()
CLAUSEWISE_URL: str = _text("CLAUSEWISE_URL").rstrip("/")
ORIGIN, PATH_PREFIX = addresses.public_address(CLAUSEWISE_URL)
REDIS_URL: str = addresses.with_certificate_check(_text("REDIS_URL"))
# Seconds until the job of a worker that has died goes to another.
CLAUSEWISE_JOB_LEASE: float = env.float("CLAUSEWISE_JOB_LEASE", 30)
LANGUAGE_MODELS = endpoints.configured(os.environ)
WEBHOOK_ORIGINS = addresses.webhook_origins(_text("CLAUSEWISE_WEBHOOK_HOSTS"))
BACKUP_FOLDER = CLAUSEWISE_HOME / Path(_text("CLAUSEWISE_BACKUP_FOLDER") or "backups").expanduser()
BACKUP_HOURS = _number("CLAUSEWISE_BACKUP_HOURS", 24, least=0)
BACKUPS_KEPT = _number("CLAUSEWISE_BACKUPS_KEPT", 7, least=1)
SECRET_KEY = home.secret_key(CLAUSEWISE_HOME)

# Addresses

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if CLAUSEWISE_URL:
    _public = urlsplit(CLAUSEWISE_URL)
    ALLOWED_HOSTS.append(str(_public.hostname))
    CSRF_TRUSTED_ORIGINS = [ORIGIN]
    if _public.scheme == "https":
        # A proxy ends TLS, and this header is its word for how the request arrived.
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_SSL_HOST = _public.netloc
        if not PATH_PREFIX:  # Under a path, the host and its other sites are someone else's.
            SECURE_HSTS_SECONDS = 365 * 24 * 3600
            SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
FORCE_SCRIPT_NAME = PATH_PREFIX or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{PATH_PREFIX}/"
ROOT_URLCONF = "clausewise.urls"

# Database

if _text("DATABASE_URL"):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": CLAUSEWISE_HOME / "clausewise.sqlite3",
    }
if _database["ENGINE"].endswith("sqlite3"):
    home.created(CLAUSEWISE_HOME)
    home.refuse_network_folder(Path(_database["NAME"]))
    _database["OPTIONS"] = {
        # Taking the write lock at once makes writers queue; upgrading a read lock makes them fail.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # With FULL, a confirmed save survives a power cut. A Mac needs fullfsync for that.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
            "PRAGMA temp_store=MEMORY"
        ),
    }
elif _database["ENGINE"].endswith("postgresql"):
    # A server that does not answer must not hold a thread, or the health check, for minutes.
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
    _database["OPTIONS"].setdefault("application_name", "clausewise")  # `restore` looks for it
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Application

INSTALLED_APPS = [
    "clausewise",
    "agreement",
    "annotation",
    "corpora",
    "accounts",
    "jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular_sidecar",  # only static files: the API's reference page works offline
]
MIDDLEWARE = [
    "clausewise.health.answer_first",
    "clausewise.middleware.protective_headers",
    "clausewise.middleware.outside_projects",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "accounts.once.OncePerForm",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [home.resource_folder("templates")],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "annotation.templatetags.words",
                "annotation.templatetags.languages",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "clausewise.middleware.no_tab",
            ],
        },
    }
]
LANGUAGE_CODE = "en"  # everywhere but on the pages of annotators: see common/languages.py
CSRF_FAILURE_VIEW = "clausewise.views.errors.expired"
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # a ruling has one for each span and each link
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "clausewise.uploads.OneTemporaryFile",
]

# Assets are served where they lie. The fingerprint in their address beats any cache on upgrade.

STATICFILES_DIRS = [home.resource_folder("static")]
STATIC_URL = f"{PATH_PREFIX}/static/{home.fingerprint(STATICFILES_DIRS[0])}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.sessions.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.sessions"
SESSION_COOKIE_AGE = 30 * 24 * 3600

OIDC_ISSUER: str = _text("CLAUSEWISE_OIDC_ISSUER")
OIDC_CLIENT_ID: str = _text("CLAUSEWISE_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET: str = _text("CLAUSEWISE_OIDC_CLIENT_SECRET")
OIDC_NAME: str = _text("CLAUSEWISE_OIDC_NAME") or "your institution"
if OIDC_ISSUER:
    _issuer = urlsplit(OIDC_ISSUER)
    if _issuer.scheme != "https" and _issuer.hostname not in addresses.THIS_MACHINE:
        raise environ.ImproperlyConfigured("CLAUSEWISE_OIDC_ISSUER must begin with https://")
    if not (OIDC_CLIENT_ID and OIDC_CLIENT_SECRET):
        raise environ.ImproperlyConfigured(
            "Set CLAUSEWISE_OIDC_CLIENT_ID and CLAUSEWISE_OIDC_CLIENT_SECRET beside the issuer."
        )

SENDS_MAIL = bool(_text("EMAIL_URL"))
if SENDS_MAIL:
    if not CLAUSEWISE_URL:
        raise environ.ImproperlyConfigured("Set CLAUSEWISE_URL beside EMAIL_URL, for the links.")
    vars().update(addresses.mail_settings(_text("EMAIL_URL")))
    DEFAULT_FROM_EMAIL = _text("CLAUSEWISE_EMAIL_FROM") or f"clausewise@{_public.hostname}"

# API. Its libraries are not installed as apps, which would have every command import them.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["clausewise.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "clausewise.api.openapi.ShapeSchema",
    "EXCEPTION_HANDLER": "clausewise.api.errors.explain",
    "NON_FIELD_ERRORS_KEY": "",
    "URL_FORMAT_OVERRIDE": None,  # `format` is a report's own parameter
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Clausewise API",
    "VERSION": "1",
    "DESCRIPTION": (
        f"To try a route, [make a token]({PATH_PREFIX}/tokens/) and enter it under **Authorize**."
    ),
    "SERVERS": [{"url": PATH_PREFIX}] if PATH_PREFIX else [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # choices stay where they are used, under no invented name
    "SORT_OPERATIONS": False,
}

LOGGING = logs.configuration((_text("CLAUSEWISE_LOG_LEVEL") or "INFO").upper())
