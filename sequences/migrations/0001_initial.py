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
            name="Questionnaire",
            fields=[
                (
                    "activity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="questionnaire",
                        serialize=False,
                        to="courses.activity",
                    ),
                ),
                ("introduction", models.TextField(blank=True, verbose_name="introduction")),
                ("is_anonymous", models.BooleanField(default=False)),
                ("is_closed", models.BooleanField(default=False)),
                (
                    "ready_made",
                    models.CharField(blank=True, help_text="The ready-made one that it began as.", max_length=30),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "questionnaire",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="sequences.questionnaire",
                    ),
                ),
                ("people", models.PositiveIntegerField(default=0)),
                ("counts", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name_plural": "tallies",
            },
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
            name="Scale",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, verbose_name="name")),
                ("description", models.CharField(blank=True, max_length=300, verbose_name="description")),
                ("levels", models.JSONField(blank=True, default=list, help_text="Their names, lowest first.")),
                (
                    "cuts",
                    models.JSONField(
                        blank=True, default=list, help_text="The mean at which each level after the first starts."
                    ),
                ),
                ("is_sensitive", models.BooleanField(default=False)),
                (
                    "part_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="parts",
                        to="sequences.scale",
                    ),
                ),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scales", to="sequences.questionnaire"
                    ),
                ),
                (
                    "trait",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="scales",
                        to="sequences.trait",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("choice", "Choice"),
                            ("likert", "Agree or disagree"),
                            ("number", "Number"),
                            ("text", "Free text"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.CharField(max_length=500, verbose_name="question")),
                ("is_required", models.BooleanField(default=True, verbose_name="required")),
                ("options", models.JSONField(blank=True, default=list)),
                ("minimum", models.FloatField(blank=True, null=True, verbose_name="lowest allowed")),
                ("maximum", models.FloatField(blank=True, null=True, verbose_name="highest allowed")),
                ("is_reversed", models.BooleanField(default=False, verbose_name="reversed")),
                (
                    "trait_name",
                    models.CharField(
                        blank=True, help_text="The trait that a choice is kept as, if any.", max_length=80
                    ),
                ),
                ("is_sensitive", models.BooleanField(default=False)),
                ("is_retired", models.BooleanField(default=False)),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="sequences.questionnaire"
                    ),
                ),
                (
                    "scale",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="items",
                        to="sequences.scale",
                    ),
                ),
                (
                    "trait",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="items",
                        to="sequences.trait",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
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
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("answers", models.JSONField(default=dict)),
                (
                    "levels",
                    models.JSONField(default=dict, help_text="What it last told each trait, by the trait's id."),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="replies", to="accounts.learner"
                    ),
                ),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="sequences.questionnaire",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "replies",
                "constraints": [
                    models.UniqueConstraint(fields=("questionnaire", "learner"), name="one_reply_per_learner")
                ],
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
