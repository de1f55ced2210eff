import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agreement", "0001_initial"),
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
        migrations.AddField(
            model_name="draftruling",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="draftruling",
            name="item",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.item"
            ),
        ),
        migrations.AddField(
            model_name="frequencytable",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotation.project",
            ),
        ),
        migrations.AddField(
            model_name="frozenreport",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.member",
            ),
        ),
        migrations.AddField(
            model_name="frozenreport",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="frozen_reports",
                to="annotation.project",
            ),
        ),
        migrations.CreateModel(
            name="QueueEntry",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="queue_entry",
                        serialize=False,
                        to="annotation.item",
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
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.projectdocument",
                    ),
                ),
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
                ("computed_at", models.DateTimeField()),
                ("content", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="frozenreport",
            constraint=models.UniqueConstraint(
                fields=("project", "name"), name="one_report_per_name"
            ),
        ),
    ]
