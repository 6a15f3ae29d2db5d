import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("courses", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                ("series", models.UUIDField(primary_key=True, serialize=False)),
                ("findings", models.JSONField()),
                ("pool", models.JSONField(help_text="How many courses, classes and students went into it.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "analyses",
            },
        ),
        migrations.CreateModel(
            name="PublishedRule",
            fields=[
                ("series", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "method",
                    models.CharField(
                        choices=[("evidence", "Evidence"), ("gain-ratio", "Gain-ratio tree")], max_length=10
                    ),
                ),
                ("handouts", models.JSONField(help_text="The codes of the handouts that it may give.")),
                ("explores", models.BooleanField(default=True)),
                ("rule", models.JSONField()),
                ("published_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "activity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="study",
                        serialize=False,
                        to="courses.activity",
                    ),
                ),
                (
                    "series",
                    models.UUIDField(
                        db_index=True,
                        default=uuid.uuid4,
                        help_text="Copies for other classes share it, and pool their results.",
                    ),
                ),
                (
                    "has_measures",
                    models.BooleanField(default=False, help_text="The teacher has chosen the tests and traits."),
                ),
                (
                    "constraints",
                    models.JSONField(
                        blank=True, default=list, help_text="Pairs of units, the first before the second."
                    ),
                ),
                (
                    "handed_out_at",
                    models.DateTimeField(blank=True, help_text="From then on late joiners get one too.", null=True),
                ),
                (
                    "posttest",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.activity",
                    ),
                ),
                (
                    "pretest",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.activity",
                    ),
                ),
                (
                    "questionnaire",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.activity",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="ImportedScore",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stage", models.CharField(choices=[("pretest", "Pretest"), ("posttest", "Posttest")], max_length=10)),
                ("percent", models.FloatField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="study_scores", to="accounts.learner"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="sequences.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Handout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                ("order", models.JSONField(help_text="The units' numbers.")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="handouts", to="sequences.study"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Allocation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "how",
                    models.CharField(
                        choices=[
                            ("random", "At random"),
                            ("exploring", "By the rule, exploring"),
                            ("rule", "By the rule"),
                            ("teacher", "By the teacher"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "chances",
                    models.JSONField(blank=True, default=dict, help_text="By handout code; empty unless it was drawn."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.group",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="allocations", to="accounts.learner"
                    ),
                ),
                (
                    "handout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="allocations", to="sequences.handout"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="allocations", to="sequences.study"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Trait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("levels", models.JSONField(default=list, help_text="Their names, in order.")),
                (
                    "is_sensitive",
                    models.BooleanField(default=False, help_text="It feeds no model unless the teacher turns that on."),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="traits", to="courses.course"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        help_text="Its questionnaire.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="courses.activity",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="study",
            name="traits",
            field=models.ManyToManyField(blank=True, related_name="studies", to="sequences.trait"),
        ),
        migrations.CreateModel(
            name="TraitValue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("level", models.CharField(blank=True, max_length=80)),
                ("known_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trait_values", to="accounts.learner"
                    ),
                ),
                (
                    "trait",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="values", to="sequences.trait"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "number",
                    models.PositiveSmallIntegerField(help_text="Names it in orders, in every study of the series."),
                ),
                ("title", models.CharField(max_length=100, verbose_name="title")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="units", to="sequences.study"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Completion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="completions", to="accounts.learner"
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="completions", to="sequences.unit"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UnitFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="Made from its content.", max_length=40)),
                (
                    "filename",
                    models.CharField(blank=True, help_text="Empty for a picture in the text.", max_length=255),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="sequences.unit"
                    ),
                ),
            ],
            options={
                "ordering": ["filename"],
            },
        ),
        migrations.AddConstraint(
            model_name="handout",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_handout_per_number"),
        ),
        migrations.AddConstraint(
            model_name="trait",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_trait_per_name"),
        ),
        migrations.AddConstraint(
            model_name="unit",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_unit_per_number"),
        ),
        migrations.AddConstraint(
            model_name="completion",
            constraint=models.UniqueConstraint(fields=("unit", "learner"), name="one_completion_per_unit"),
        ),
        migrations.AddConstraint(
            model_name="unitfile",
            constraint=models.UniqueConstraint(fields=("unit", "name"), name="one_unit_file_per_name"),
        ),
    ]
