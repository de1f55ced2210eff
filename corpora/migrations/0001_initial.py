import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="corpora.corpus",
                    ),
                ),
                ("name", models.TextField()),
                ("text", models.TextField()),
                ("checksum", models.CharField(max_length=64)),
                ("metadata", models.JSONField(default=dict)),
                (
                    "corrects",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="corpora.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="segments",
                        to="corpora.document",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("paragraph", "Paragraph"),
                            ("sentence", "Sentence"),
                            ("clause", "Clause"),
                        ],
                        max_length=10,
                    ),
                ),
                ("begin", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["document", "kind"], name="corpora_seg_documen_ec8cc6_idx")
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("begin__lt", models.F("end"))),
                        name="segment_is_not_empty",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Parse",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="parse",
                        serialize=False,
                        to="corpora.document",
                    ),
                ),
                ("source", models.CharField(max_length=100)),
                ("tokens", models.JSONField()),
                ("constituents", models.JSONField()),
            ],
        ),
    ]
