import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_digest", models.CharField(max_length=64)),
                ("accepted_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=100)),
                ("subject", models.CharField(max_length=200)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("held", "Held: its subject is deleted"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("start_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("seat", models.CharField(blank=True, max_length=300)),
                ("lease_ends_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("cause", models.TextField(blank=True)),
                ("stamp", models.CharField(blank=True, max_length=64)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["kind", "subject"], name="jobs_job_kind_a2dc10_idx"),
                    models.Index(fields=["state", "start_at"], name="jobs_job_state_f2a8c5_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "waiting")), fields=("kind", "subject"), name="one_job_waits"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")), fields=("kind", "subject"), name="one_job_runs"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")), fields=("seat",), name="one_job_to_a_seat"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("queues", models.CharField(max_length=20)),
                ("seen_at", models.DateTimeField()),
                ("trouble", models.TextField(blank=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("name", "queues"), name="one_row_for_a_worker")],
            },
        ),
    ]
