from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_alter_auditentry_action"),
        ("lti", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="grade",
            name="refused_grades",
        ),
        migrations.AddField(
            model_name="grade",
            name="tells",
            field=models.CharField(
                choices=[("mark", "A mark"), ("held", "No mark, since there is only an estimate"), ("none", "No mark")],
                default="mark",
                max_length=4,
            ),
        ),
        migrations.AddIndex(
            model_name="grade",
            index=models.Index(fields=["column", "state", "tells"], name="grades_by_state"),
        ),
    ]
