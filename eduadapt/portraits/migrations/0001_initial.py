import uuid

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("courses", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AttentionRules",
            fields=[
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="attention_rules",
                        serialize=False,
                        to="courses.course",
                    ),
                ),
                ("missed_is_on", models.BooleanField(default=True, verbose_name="Missed homework")),
                (
                    "missed",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                ("lowest_is_on", models.BooleanField(default=True, verbose_name="Lowest band")),
                (
                    "lowest",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                ("fall_is_on", models.BooleanField(default=True, verbose_name="Falling scores")),
                (
                    "fall",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("idle_is_on", models.BooleanField(default=True, verbose_name="Inactive")),
                (
                    "idle",
                    models.PositiveSmallIntegerField(
                        default=7,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(365),
                        ],
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "attention rules",
            },
        ),
        migrations.CreateModel(
            name="Signs",
            fields=[
                (
                    "enrolment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="signs",
                        serialize=False,
                        to="courses.enrolment",
                    ),
                ),
                ("missed", models.PositiveSmallIntegerField(default=0, help_text="Among their recent homeworks.")),
                (
                    "lowest",
                    models.PositiveSmallIntegerField(default=0, help_text="Among their recent results with a band."),
                ),
                (
                    "fall",
                    models.SmallIntegerField(default=0, help_text="In points out of 100, allowing for hard quizzes."),
                ),
                (
                    "idle",
                    models.PositiveIntegerField(
                        default=0, help_text="Days since most classmates did work that they have not."
                    ),
                ),
                ("figures", models.JSONField(default=dict, help_text="What else the reasons quote.")),
                ("cluster", models.PositiveSmallIntegerField(blank=True, help_text="0 is the largest.", null=True)),
                (
                    "is_cluster_real",
                    models.BooleanField(default=False, help_text="Otherwise it is only a convenient division."),
                ),
            ],
            options={
                "verbose_name_plural": "signs",
            },
        ),
        migrations.CreateModel(
            name="ClassPortrait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "is_for_students",
                    models.BooleanField(default=False, help_text="It is made only of what they may see."),
                ),
                ("moment", models.DateTimeField()),
                ("students", models.PositiveIntegerField()),
                ("columns", models.JSONField(help_text="The measures, in the order of each portrait's lists.")),
                ("figures", models.JSONField(help_text="For each measure, how the class is spread.")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="portraits", to="courses.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Digest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("due_on", models.DateField()),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="digest", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedTable",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=255)),
                ("is_history", models.BooleanField(default=False)),
                ("students", models.PositiveIntegerField(default=0)),
                (
                    "digest",
                    models.CharField(blank=True, help_text="The same for two files that say the same.", max_length=64),
                ),
                ("choices", models.JSONField(blank=True, default=dict, help_text="Which rows the worker is to take.")),
                ("refusal", models.TextField(blank=True, help_text="Why the worker stored nothing.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imported_tables", to="courses.course"
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.stagedfile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(blank=True, max_length=150)),
                ("values", models.JSONField()),
                (
                    "learner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_rows",
                        to="accounts.learner",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rows", to="portraits.importedtable"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedColumn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveSmallIntegerField(help_text="Its place among a row's values.")),
                ("name", models.CharField(max_length=150)),
                ("is_number", models.BooleanField(default=True)),
                ("out_of", models.FloatField(blank=True, null=True)),
                ("is_sensitive", models.BooleanField(default=False)),
                ("is_shown_to_students", models.BooleanField(default=False)),
                ("known_at", models.DateTimeField(blank=True, null=True)),
                (
                    "known_week",
                    models.PositiveSmallIntegerField(
                        blank=True, help_text="0 is before the term, and 999 is its end.", null=True
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="columns",
                        to="portraits.importedtable",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Forecast",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("band", models.CharField(blank=True, help_text="The lowest band that passes.", max_length=60)),
                (
                    "band_number",
                    models.PositiveSmallIntegerField(default=1, help_text="For a course where no band has that name."),
                ),
                ("column", models.CharField(blank=True, max_length=150)),
                ("pass_mark", models.FloatField(blank=True, null=True)),
                (
                    "passing_values",
                    models.JSONField(blank=True, default=list, help_text="With none and no mark: yes, pass or 1."),
                ),
                ("failing_values", models.JSONField(blank=True, default=list)),
                ("method", models.CharField(default="ensemble", max_length=10)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("uses_sensitive", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="forecast", to="courses.course"
                    ),
                ),
                ("past_courses", models.ManyToManyField(blank=True, related_name="+", to="courses.course")),
                (
                    "quiz",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="courses.activity",
                    ),
                ),
                ("histories", models.ManyToManyField(blank=True, related_name="+", to="portraits.importedtable")),
            ],
        ),
        migrations.CreateModel(
            name="KnownRisk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "told_on",
                    models.DateField(
                        blank=True, help_text="Empty if at risk when the digest was turned on.", null=True
                    ),
                ),
                (
                    "digest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="known", to="portraits.digest"
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="courses.enrolment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=500)),
                ("written_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "enrolment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="courses.enrolment"
                    ),
                ),
            ],
            options={
                "ordering": ["written_at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="PassModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(blank=True, help_text="Of all that it was trained from.", max_length=64)),
                ("problem", models.TextField(blank=True)),
                (
                    "is_trial",
                    models.BooleanField(
                        default=False, help_text="It ranks past students, for want of facts on this class."
                    ),
                ),
                (
                    "summary",
                    models.JSONField(
                        default=dict, help_text="What it learnt from, what was left out, and errors by group."
                    ),
                ),
                ("report", models.JSONField(blank=True, null=True)),
                ("predictor", models.JSONField(blank=True, null=True)),
                ("held_out", models.JSONField(blank=True, default=list)),
                ("trained_at", models.DateTimeField(blank=True, null=True)),
                ("predicted_at", models.DateTimeField()),
                (
                    "outcome_began_at",
                    models.DateTimeField(blank=True, help_text="In this class. No later fact is used.", null=True),
                ),
                (
                    "forecast",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="model", to="portraits.forecast"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PastPortrait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("moment", models.DateTimeField()),
                ("columns", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="past_portraits", to="courses.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Portrait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cells", models.JSONField(help_text="For each measure its value; null where it is not known.")),
                ("out_of", models.JSONField()),
                ("estimated", models.JSONField(help_text="The places of the values that are estimates.")),
                ("known_at", models.JSONField(help_text="When each value became known, in seconds since 1970.")),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="portraits", to="accounts.learner"
                    ),
                ),
                (
                    "whole_class",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="portraits",
                        to="portraits.classportrait",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Risk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chance", models.FloatField(blank=True, help_text="Of passing.", null=True)),
                (
                    "band",
                    models.CharField(
                        choices=[
                            ("at-risk", "At risk"),
                            ("borderline", "Borderline"),
                            ("on-track", "On track"),
                            ("unknown", "Nothing known yet"),
                            ("decided", "Outcome known"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reasons", models.JSONField(blank=True, default=list)),
                (
                    "passed",
                    models.BooleanField(blank=True, help_text="What really happened, once that is known.", null=True),
                ),
                (
                    "trail",
                    models.JSONField(
                        blank=True, default=list, help_text="When they came into risk or left it, oldest first."
                    ),
                ),
                ("is_new", models.BooleanField(default=False)),
                (
                    "learner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="risks",
                        to="accounts.learner",
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="risks", to="portraits.passmodel"
                    ),
                ),
                (
                    "past_student",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="portraits.importedrow",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="classportrait",
            constraint=models.UniqueConstraint(fields=("course", "is_for_students"), name="one_portrait_per_audience"),
        ),
        migrations.AddConstraint(
            model_name="importedcolumn",
            constraint=models.UniqueConstraint(fields=("table", "position"), name="one_column_per_position"),
        ),
        migrations.AddConstraint(
            model_name="knownrisk",
            constraint=models.UniqueConstraint(fields=("digest", "enrolment"), name="a_risk_is_known_once"),
        ),
    ]
