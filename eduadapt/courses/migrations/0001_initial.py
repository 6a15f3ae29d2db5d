import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import eduadapt.courses.models.courses


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=150, verbose_name="title")),
                ("starts_on", models.DateField(blank=True, null=True, verbose_name="term starts")),
                ("ends_on", models.DateField(blank=True, null=True, verbose_name="term ends")),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        max_length=64,
                        validators=[eduadapt.courses.models.courses.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                ("deleted_at", models.DateTimeField(blank=True, editable=False, null=True)),
                (
                    "copied_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="copies",
                        to="courses.course",
                    ),
                ),
                (
                    "former_teachers",
                    models.ManyToManyField(
                        editable=False, help_text="While it is deleted.", related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "taken_from",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="courses.course",
                    ),
                ),
                ("teachers", models.ManyToManyField(related_name="courses_taught", to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=30)),
                ("title", models.CharField(max_length=150, verbose_name="title")),
                ("link", models.CharField(help_text="Its page, for teachers and students alike.", max_length=200)),
                ("obstacle", models.CharField(blank=True, help_text="Why it cannot be assigned yet.", max_length=200)),
                (
                    "lineage",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, help_text="Its copies in other courses share it."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="activities", to="courses.course"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "activities",
            },
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, verbose_name="name")),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="groups", to="courses.course"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("invited", "Invited"),
                            ("active", "Enrolled"),
                            ("withdrawn", "Withdrawn"),
                            ("shelved", "Enrolled in a deleted course"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("listed_name", models.CharField(blank=True, help_text="The name that a roster gave.", max_length=150)),
                (
                    "listed_username",
                    models.CharField(blank=True, help_text="The username that a roster gave.", max_length=150),
                ),
                (
                    "listed_email",
                    models.EmailField(blank=True, help_text="The e-mail address that a roster gave.", max_length=254),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="enrolments", to="courses.course"
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="enrolments", to="accounts.learner"
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="enrolments",
                        to="courses.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(blank=True, null=True, verbose_name="due")),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="courses.activity"
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="accounts.learner",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="courses.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JoinCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "code",
                    models.CharField(default=eduadapt.courses.models.courses.new_join_code, max_length=8, unique=True),
                ),
                ("is_open", models.BooleanField(default=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="join_codes", to="courses.course"
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="join_code",
                        to="courses.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("done", "Done"),
                            ("late", "Late"),
                            ("missing", "Missing"),
                            ("excused", "Excused"),
                            ("reopened", "Open again"),
                        ],
                        default="done",
                        max_length=10,
                    ),
                ),
                ("score", models.FloatField(blank=True, null=True)),
                ("out_of", models.FloatField(blank=True, null=True)),
                ("band", models.CharField(blank=True, max_length=60)),
                (
                    "band_number",
                    models.PositiveSmallIntegerField(blank=True, help_text="0 is the lowest band.", null=True),
                ),
                ("is_exact", models.BooleanField(default=True)),
                (
                    "confidence",
                    models.FloatField(blank=True, help_text="The chance that an estimated band is right.", null=True),
                ),
                ("known_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "activity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="courses.activity",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="accounts.learner",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StagedFile",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="courses.course"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80, verbose_name="name")),
                (
                    "target",
                    models.PositiveSmallIntegerField(
                        default=70,
                        help_text="The share of this topic's points that the class should earn.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="target (%)",
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="topics", to="courses.course"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_group_per_name"),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(fields=("course", "learner"), name="one_enrolment_per_learner"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(("group", None), ("learner", None), _connector="OR"), name="group_or_learner"
            ),
        ),
        migrations.AddConstraint(
            model_name="joincode",
            constraint=models.UniqueConstraint(
                condition=models.Q(("group", None)), fields=("course",), name="one_code_per_course"
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["activity", "learner", "known_at", "status"], name="results_by_activity"),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["learner", "activity"], name="results_by_learner"),
        ),
        migrations.AddConstraint(
            model_name="topic",
            constraint=models.UniqueConstraint(fields=("course", "name"), name="one_topic_per_name"),
        ),
    ]
