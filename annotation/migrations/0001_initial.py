import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import annotation.models.crowd


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("accounts", "__first__"),
        ("corpora", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="projects",
                        to="corpora.corpus",
                    ),
                ),
                ("scheme_source", models.TextField()),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "passage_size",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                    ),
                ),
                ("genre_overlaps", models.JSONField(default=dict)),
                (
                    "sample_share",
                    models.PositiveSmallIntegerField(
                        default=100,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("sample_seed", models.PositiveIntegerField(default=1)),
                ("assigns_automatically", models.BooleanField(default=True)),
                (
                    "abandoned_after_days",
                    models.PositiveSmallIntegerField(
                        default=7,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(365),
                        ],
                    ),
                ),
                ("is_paused", models.BooleanField(default=False)),
                ("gives_feedback", models.BooleanField(default=False)),
                (
                    "vote",
                    models.CharField(
                        choices=[
                            ("majority", "Majority"),
                            ("unanimous", "Unanimous"),
                            ("weighted", "Weighted"),
                        ],
                        default="majority",
                        max_length=10,
                    ),
                ),
                ("thresholds", models.JSONField(default=dict)),
                ("presets", models.BooleanField(default=True)),
                ("single_judgments_are_gold", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_live", models.BooleanField(default=True)),
                ("deleted_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Member",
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
                        related_name="members",
                        to="annotation.project",
                    ),
                ),
                ("name", models.CharField(max_length=150)),
                (
                    "kind",
                    models.CharField(
                        choices=[("person", "Person"), ("model", "Model")],
                        default="person",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("paused", "Paused"),
                            ("removed", "Removed"),
                            ("stopped", "Stopped"),
                            ("importing", "Importing"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "invitation",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.invitation",
                    ),
                ),
                ("is_lead", models.BooleanField(default=False)),
                ("is_annotator", models.BooleanField(default=False)),
                ("is_adjudicator", models.BooleanField(default=False)),
                ("is_expert", models.BooleanField(default=False)),
                ("is_worker", models.BooleanField(default=False)),
                ("trust", models.FloatField(default=1)),
                ("blindness_lifted_at", models.DateTimeField(null=True)),
                ("passed_training_at", models.DateTimeField(null=True)),
                ("guideline_seen", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name"), name="one_member_per_name"),
                    models.UniqueConstraint(
                        fields=("project", "user"), name="one_member_per_account"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Guideline",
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
                        related_name="guidelines",
                        to="annotation.project",
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=300)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "version"), name="one_guideline_per_version"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Crowd",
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
                        related_name="crowd",
                        to="annotation.project",
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=annotation.models.crowd.new_token, max_length=40, unique=True
                    ),
                ),
                ("is_open", models.BooleanField(default=False)),
                ("max_workers", models.PositiveIntegerField(blank=True, null=True)),
                ("admitted", models.PositiveIntegerField(default=0)),
                ("id_parameter", models.SlugField(default="PROLIFIC_PID", max_length=40)),
                ("consent", models.TextField(blank=True)),
                ("completion_code", models.CharField(blank=True, max_length=100)),
                ("completion_url", models.URLField(blank=True, max_length=500)),
                ("items_per_worker", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "quiz_size",
                    models.PositiveSmallIntegerField(
                        default=4, validators=[django.core.validators.MaxValueValidator(100)]
                    ),
                ),
                (
                    "question_share",
                    models.PositiveSmallIntegerField(
                        default=20, validators=[django.core.validators.MaxValueValidator(50)]
                    ),
                ),
                (
                    "min_trust",
                    models.FloatField(
                        default=0.7,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "abandoned_after_minutes",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "min_seconds",
                    models.FloatField(
                        default=2, validators=[django.core.validators.MinValueValidator(0)]
                    ),
                ),
                (
                    "price_per_judgment",
                    models.DecimalField(
                        decimal_places=3,
                        default=0,
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="worker",
                        to="annotation.member",
                    ),
                ),
                (
                    "crowd",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="workers",
                        to="annotation.crowd",
                    ),
                ),
                ("external_id", models.CharField(max_length=100)),
                ("consented_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("questions_answered", models.PositiveIntegerField(default=0)),
                ("questions_right", models.PositiveIntegerField(default=0)),
                ("is_vouched_for", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("crowd", "external_id"), name="one_worker_per_id"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ExportFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "requested_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to="annotation.member",
                    ),
                ),
                ("options", models.JSONField()),
                ("name", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("done", "Done"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("notes", models.JSONField(default=list)),
                ("requested_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="ExportPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="annotation.exportfile",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Import",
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
                        related_name="imports",
                        to="annotation.project",
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("genre", models.CharField(blank=True, max_length=100)),
                ("for_training", models.BooleanField(default=False)),
                ("first_sentences", models.PositiveIntegerField(null=True)),
                ("options", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("preview", "Preview"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("summary", models.JSONField(default=dict)),
                ("problems", models.JSONField(default=list)),
                ("touched_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="annotation.import",
                    ),
                ),
                ("name", models.TextField()),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ProjectDocument",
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
                        related_name="documents",
                        to="annotation.project",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pins",
                        to="corpora.document",
                    ),
                ),
                ("name", models.TextField()),
                ("metadata", models.JSONField(default=dict)),
                (
                    "came_with",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="documents",
                        to="annotation.import",
                    ),
                ),
                ("for_training", models.BooleanField(default=False)),
                ("came_labelled", models.BooleanField(default=False)),
                ("is_live", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=1)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_live", True)),
                        fields=("project", "name"),
                        name="one_live_document_per_name",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Item",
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
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="annotation.projectdocument",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("begin", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("overlap", models.PositiveSmallIntegerField()),
                ("metadata", models.JSONField(default=dict)),
                ("stage", models.PositiveSmallIntegerField(default=0)),
                ("given", models.JSONField(default=dict)),
                ("retired_at", models.DateTimeField(null=True)),
                ("ruling_revision", models.PositiveIntegerField(default=0)),
                (
                    "predecessors",
                    models.ManyToManyField(related_name="successors", to="annotation.item"),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("begin__lt", models.F("end"))), name="item_is_not_empty"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("retired_at", None), ("stage__gt", 0)),
                        fields=("document", "begin", "stage"),
                        name="one_item_per_later_stage",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="DismissedProposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissed_proposals",
                        to="annotation.item",
                    ),
                ),
                ("mark", models.CharField(max_length=100)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("item", "mark"), name="dismissed_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="annotation.item",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rulings",
                        to="annotation.member",
                    ),
                ),
                ("values", models.JSONField()),
                ("readings", models.JSONField(default=list)),
                ("reason", models.TextField(blank=True)),
                ("basis", models.CharField(max_length=16)),
                ("replaced", models.JSONField(null=True)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gold",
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
                        related_name="gold",
                        to="annotation.item",
                    ),
                ),
                ("values", models.JSONField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("vote", "Vote"),
                            ("model", "Model"),
                            ("adjudicator", "Adjudicator"),
                            ("import", "Import"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.ruling",
                    ),
                ),
                ("confidence", models.FloatField(null=True)),
                ("method", models.CharField(blank=True, max_length=30)),
                ("basis", models.CharField(blank=True, max_length=16)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ruling__isnull", False)),
                        fields=("ruling",),
                        name="one_gold_per_ruling",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Round",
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
                        related_name="rounds",
                        to="annotation.project",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("main", "Main"),
                            ("training", "Training"),
                            ("tie-break", "Tie Break"),
                            ("repeat", "Repeat"),
                            ("question", "Question"),
                        ],
                        max_length=10,
                    ),
                ),
                ("is_on", models.BooleanField(default=False)),
                ("pass_mark", models.PositiveSmallIntegerField(default=80)),
                ("fields", models.JSONField(default=list)),
                ("wait_days", models.PositiveSmallIntegerField(default=21)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("project", "kind"), name="one_round_of_each_kind"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="annotation.round",
                    ),
                ),
                (
                    "follows",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="followers",
                        to="annotation.passage",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="annotation.projectdocument",
                    ),
                ),
                ("stage", models.PositiveSmallIntegerField(default=0)),
                ("overlap", models.PositiveSmallIntegerField()),
                ("taken", models.PositiveSmallIntegerField(default=0)),
                ("items", models.ManyToManyField(related_name="passages", to="annotation.item")),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("taken__lt", models.F("overlap"))),
                        fields=["round", "taken", "id"],
                        name="free_by_age",
                    ),
                    models.Index(
                        condition=models.Q(("taken__lt", models.F("overlap"))),
                        fields=["round", "-taken", "-stage", "id"],
                        name="free_by_progress",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("taken__lte", models.F("overlap"))),
                        name="passage_is_not_overbooked",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotation.member",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="annotation.projectdocument",
                    ),
                ),
                ("genre", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="annotation.passage",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="annotation.member",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("submitted", "Submitted"),
                            ("released", "Released"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("returned_because", models.CharField(blank=True, max_length=300)),
                ("submitted_at", models.DateTimeField(null=True)),
                ("submission", models.CharField(blank=True, max_length=40)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["member", "state", "submitted_at", "id"], name="batches_of_a_member"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("passage", "member"), name="one_batch_per_annotator"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Judgment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgments",
                        to="annotation.batch",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgments",
                        to="annotation.item",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.round",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgments",
                        to="annotation.member",
                    ),
                ),
                ("values", models.JSONField(default=dict)),
                ("comment", models.TextField(blank=True)),
                ("flagged", models.BooleanField(default=False)),
                ("seconds", models.FloatField(default=0)),
                ("guideline_version", models.PositiveIntegerField(null=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("last_edit", models.CharField(blank=True, max_length=40)),
                ("submitted_at", models.DateTimeField(null=True)),
                ("needs_recheck", models.BooleanField(default=False)),
                (
                    "oddity",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("incomplete", "with a required field empty"),
                            ("differs", "that the rule would derive otherwise"),
                            ("forbidden", "with a combination that the form forbids"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("item", "round", "member"), name="one_judgment_per_item_and_round"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "judgment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="annotation.judgment",
                    ),
                ),
                ("key", models.CharField(max_length=40)),
                ("revision", models.PositiveIntegerField()),
                ("values", models.JSONField()),
                ("removed", models.JSONField(default=dict)),
                ("comment", models.TextField(blank=True)),
                ("flagged", models.BooleanField()),
                ("guideline_version", models.PositiveIntegerField(null=True)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("judgment", "key"), name="one_row_per_edit")
                ],
            },
        ),
    ]
