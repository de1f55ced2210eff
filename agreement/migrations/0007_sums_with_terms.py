"""Sums now have terms for stages and marked fields. The next values add the tallies up afresh."""

from typing import Any

from django.db import migrations, models


def drop_sums(apps: Any, editor: Any) -> None:
    for name in ("Sum", "Summand"):
        apps.get_model("agreement", name).objects.all().delete()
    # A job that completes each of these is already queued.
    apps.get_model("agreement", "Snapshot").objects.filter(is_complete=False).delete()


class Migration(migrations.Migration):
    dependencies = [("agreement", "0006_sets_by_label")]
    operations = [
        migrations.AddField("sum", "basis", models.JSONField(default=list)),
        migrations.RunPython(drop_sums, migrations.RunPython.noop),
    ]
