from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("courses", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="result",
            name="results_by_activity",
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                fields=["activity", "learner", "known_at", "id", "status", "score", "out_of", "is_exact"],
                name="results_by_activity",
            ),
        ),
    ]
