import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="annotation.projectdocument",
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                ("counts", models.JSONField(default=dict)),
                ("items", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Sum",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sums",
                        to="annotation.project",
                    ),
                ),
                ("genre", models.TextField(blank=True)),
                ("documents", models.PositiveIntegerField(default=0)),
                ("changed_at", models.DateTimeField()),
                ("counts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Summand",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="annotation.projectdocument",
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("genre", models.TextField(blank=True)),
                ("counts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="QueueEntry",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="queue_entry",
                        serialize=False,
                        to="annotation.item",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.projectdocument",
                    ),
                ),
                ("flagged", models.BooleanField()),
                ("split", models.TextField(blank=True)),
                (
                    "vote",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("settled", "Settled"),
                            ("unsettled", "Unsettled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("basis", models.CharField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="QueueCount",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="queue_count",
                        serialize=False,
                        to="annotation.projectdocument",
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("open", models.PositiveIntegerField(default=0)),
                ("flagged", models.PositiveIntegerField(default=0)),
                ("changed", models.PositiveIntegerField(default=0)),
                ("waiting", models.PositiveIntegerField(default=0)),
                ("outvoted", models.PositiveIntegerField(default=0)),
                ("ruled", models.PositiveIntegerField(default=0)),
                ("all", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="DraftRuling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.item",
                    ),
                ),
                ("steps", models.JSONField(default=list)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                ("changed_at", models.DateTimeField(null=True)),
                ("basis", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="annotation.project",
                    ),
                ),
                ("computed_at", models.DateTimeField()),
                ("is_complete", models.BooleanField(default=True)),
                ("content", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="FrozenReport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="frozen_reports",
                        to="annotation.project",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                ("frozen_at", models.DateTimeField(auto_now_add=True)),
                ("files", models.JSONField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name"), name="one_report_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="FrequencyTable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.project",
                    ),
                ),
                ("file_name", models.TextField()),
                ("documents", models.PositiveBigIntegerField()),
                ("counts", models.JSONField()),
            ],
        ),
    ]
