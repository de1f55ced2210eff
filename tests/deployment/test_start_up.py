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


def test_a_command_leaves_the_whole_database_in_its_one_file(installation, tmp_path):
    """People copy that file, and would not know to take its log along."""
    (text := tmp_path / "owls.txt").write_text("Owls hunt at night.", "utf-8")
    installation.run("import", "owls", text, "--scheme", "genericity")
    assert (installation.home / "clausewise.sqlite3").exists()
    assert not (installation.home / "clausewise.sqlite3-wal").exists()
