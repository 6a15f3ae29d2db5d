from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assessment", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="saved_by_page",
            field=models.PositiveBigIntegerField(blank=True, help_text="Drawn at each load of the page.", null=True),
        ),
        migrations.AddField(
            model_name="attempt",
            name="saved_by_request",
            field=models.PositiveBigIntegerField(blank=True, help_text="Counted by that page.", null=True),
        ),
    ]
