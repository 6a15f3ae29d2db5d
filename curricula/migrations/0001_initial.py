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
            name="EntryYear",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "year",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1900),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="entry year",
                    ),
                ),
                (
                    "terms",
                    models.PositiveSmallIntegerField(
                        default=8,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="usual number of terms",
                    ),
                ),
                (
                    "degree_credits",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="credits for the degree",
                    ),
                ),
                (
                    "most_credits",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="most credits in a term",
                    ),
                ),
                (
                    "fewest_credits",
                    models.FloatField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="fewest credits in a term",
                    ),
                ),
                (
                    "retake",
                    models.CharField(
                        choices=[("last", "The last attempt"), ("best", "The best attempt"), ("all", "Every attempt")],
                        default="last",
                        max_length=4,
                        verbose_name="which retake counts",
                    ),
                ),
                (
                    "details",
                    models.JSONField(
                        blank=True, default=dict, help_text="An imported file's title rows, for its export."
                    ),
                ),
            ],
            options={
                "ordering": ["year"],
            },
        ),
        migrations.CreateModel(
            name="ElectiveGroup",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("subjects", models.JSONField(default=list, help_text="The codes of listed subjects.")),
                (
                    "amount",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="how many",
                    ),
                ),
                ("in_credits", models.BooleanField(default=False)),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="groups", to="curricula.entryyear"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Programme",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=200, verbose_name="title")),
                ("seasons", models.JSONField(help_text="The names of a year's terms, in order.")),
                ("optional_seasons", models.JSONField(blank=True, default=list)),
                (
                    "grades",
                    models.JSONField(
                        blank=True, default=list, help_text="Pairs of a grade and its points, best first."
                    ),
                ),
                ("lowest_points", models.FloatField(verbose_name="lowest points")),
                ("highest_points", models.FloatField(verbose_name="highest points")),
                ("pass_mark", models.FloatField(verbose_name="fewest points that pass")),
                ("version", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "advisers",
                    models.ManyToManyField(blank=True, related_name="programmes_advised", to=settings.AUTH_USER_MODEL),
                ),
            ],
            options={
                "ordering": ["title"],
            },
        ),
        migrations.AddField(
            model_name="entryyear",
            name="programme",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entry_years", to="curricula.programme"
            ),
        ),
        migrations.CreateModel(
            name="Storyboard",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("content", models.JSONField(default=dict, help_text="The author's own layer, which may have faults.")),
                (
                    "activity",
                    models.OneToOneField(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="courses.activity"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entryyear",
            name="storyboard",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="entry_year", to="curricula.storyboard"
            ),
        ),
        migrations.CreateModel(
            name="StoryboardVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("content", models.JSONField()),
                ("digest", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "storyboard",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="curricula.storyboard"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("code", models.CharField(max_length=40, verbose_name="code")),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                ("field", models.CharField(blank=True, max_length=100, verbose_name="field")),
                (
                    "programme",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="subjects", to="curricula.programme"
                    ),
                ),
            ],
            options={
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="Listing",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "credits",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="credits",
                    ),
                ),
                ("required", models.BooleanField(default=True, verbose_name="required")),
                (
                    "offered",
                    models.JSONField(blank=True, default=list, help_text="Seasons, numbered from 0. None means all."),
                ),
                ("prerequisites", models.TextField(blank=True, verbose_name="prerequisites")),
                ("corequisites", models.TextField(blank=True, verbose_name="corequisites")),
                ("together", models.TextField(blank=True, verbose_name="strict corequisites")),
                ("minimum", models.CharField(blank=True, max_length=20, verbose_name="minimum grade")),
                (
                    "usual_term",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="usual term",
                    ),
                ),
                (
                    "details",
                    models.JSONField(
                        blank=True, default=dict, help_text="An imported row's other cells, for its export."
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listings", to="curricula.entryyear"
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listings", to="curricula.subject"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Walk",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("steps", models.JSONField(blank=True, default=list, help_text="The edges taken, each as graph/edge.")),
                ("place", models.CharField(help_text="Where the steps lead, as graph/node.", max_length=200)),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="walks", to="accounts.learner"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="walks",
                        to="curricula.storyboardversion",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="entryyear",
            constraint=models.UniqueConstraint(fields=("programme", "year"), name="one_rule_book_per_year"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("programme", "code"), name="one_subject_per_code"),
        ),
        migrations.AddConstraint(
            model_name="listing",
            constraint=models.UniqueConstraint(fields=("book", "subject"), name="one_listing_per_subject"),
        ),
    ]
