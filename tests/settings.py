"""The real settings, with a data folder of their own and none of the developer's services."""

import atexit
import os
import shutil
import tempfile

os.environ["CLAUSEWISE_HOME"] = tempfile.mkdtemp(prefix="clausewise-test-")
atexit.register(shutil.rmtree, os.environ["CLAUSEWISE_HOME"], ignore_errors=True)
for _name in (
    "CLAUSEWISE_LOG_LEVEL",
    "CLAUSEWISE_OIDC_ISSUER",
    "CLAUSEWISE_SECRET_KEY",
    "CLAUSEWISE_URL",
    "CLAUSEWISE_BACKUP_FOLDER",
    "DATABASE_URL",
    "EMAIL_URL",
    "REDIS_URL",
):
    os.environ.pop(_name, None)

# It makes the many short tests quicker.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from clausewise.settings import *  # noqa: E402, F403
from clausewise.settings import CLAUSEWISE_HOME, DATABASES  # noqa: E402

if os.environ.get("TEST_DATABASE") == "postgresql":
    # The port is filled in once the tests have started their server.
    DATABASES["default"] = {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "postgres",
        "USER": "postgres",
        "HOST": "127.0.0.1",
    }
else:
    # A file, because threads and the live server cannot share a database in memory.
    DATABASES["default"] |= {"TEST": {"NAME": CLAUSEWISE_HOME / "test.sqlite3"}, "CONN_MAX_AGE": 0}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
