from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_digest", models.CharField(max_length=64)),
                ("accepted_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="cause",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="job",
            name="stamp",
            field=models.CharField(blank=True, max_length=64),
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
