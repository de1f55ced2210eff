import subprocess
import sys

LOADED = """
import sys, django
django.setup()
assert "numpy" not in sys.modules, "every command would wait for it"
import clausewise.cli, clausewise.urls
large = {"cassis", "pandas", "pdfminer", "pyarrow", "scipy", "sklearn", "spacy", "yaml"}
print(*large & sys.modules.keys())
"""


def test_the_site_starts_without_the_large_libraries(installation):
    """Together they would more than double the memory of each web process."""
    environment = installation.environment | {"DJANGO_SETTINGS_MODULE": "clausewise.settings"}
    loaded = subprocess.check_output([sys.executable, "-c", LOADED], env=environment, text=True)
    assert loaded.split() == []
