import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("courses", "0001_initial"),
        ("lti_tool", "0008_ltideployment_pns_url_and_more"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CourseLink",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("roster_url", models.TextField(blank=True)),
                ("columns_url", models.TextField(blank=True)),
                (
                    "used_on",
                    models.DateField(
                        default=django.utils.timezone.localdate, help_text="The day of the latest launch."
                    ),
                ),
                ("synced_at", models.DateTimeField(blank=True, null=True)),
                ("roster_problem", models.TextField(blank=True)),
                (
                    "context",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="link", to="lti_tool.lticontext"
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="platform_links", to="courses.course"
                    ),
                ),
                (
                    "linked_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Column",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "url",
                    models.TextField(
                        blank=True, help_text="Empty from the teacher's choice until the platform has told us."
                    ),
                ),
                (
                    "sends",
                    models.CharField(
                        choices=[
                            ("exact", "Exact marks only"),
                            ("estimates", "Exact marks and estimates"),
                            ("nothing", "Nothing"),
                        ],
                        default="exact",
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True, help_text="Why the last try stopped.")),
                ("failing_since", models.DateTimeField(blank=True, null=True)),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="platform_columns",
                        to="courses.activity",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="columns", to="lti.courselink"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Launch",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("nonce", models.CharField(max_length=64, unique=True)),
                ("sub", models.CharField(help_text="The platform's id for the person.", max_length=255)),
                ("claims", models.JSONField(blank=True, help_text="Dropped once the person has arrived.", null=True)),
                (
                    "frame",
                    models.CharField(
                        blank=True, db_index=True, help_text="The frame that opened its window.", max_length=64
                    ),
                ),
                (
                    "reply",
                    models.JSONField(
                        blank=True, help_text="A teacher's choice of work, for that frame to deliver.", null=True
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "context",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="lti_tool.lticontext"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "launches",
            },
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("score", models.JSONField()),
                (
                    "tells",
                    models.CharField(
                        choices=[
                            ("mark", "A mark"),
                            ("held", "No mark, since there is only an estimate"),
                            ("none", "No mark"),
                        ],
                        default="mark",
                        max_length=4,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("unsure", "May not have arrived"), ("sent", "Arrived"), ("refused", "Refused")],
                        default="unsure",
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("tried_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "submitted_at",
                    models.CharField(blank=True, help_text="The hand-in that the platform knows of.", max_length=40),
                ),
                (
                    "column",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="grades", to="lti.column"
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.learner"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["column", "state", "tells"], name="grades_by_state")],
                "constraints": [models.UniqueConstraint(fields=("column", "learner"), name="one_grade_per_learner")],
            },
        ),
    ]
