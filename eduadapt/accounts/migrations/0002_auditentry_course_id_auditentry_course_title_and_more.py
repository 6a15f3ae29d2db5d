import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="course_id",
            field=models.UUIDField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="course_title",
            field=models.CharField(blank=True, max_length=150, verbose_name="course"),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="learner",
            field=models.ForeignKey(
                blank=True,
                help_text="If they had no account.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.learner",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("account_made", "Account made"),
                    ("account_changed", "Account changed"),
                    ("code_issued", "Sign-in code made"),
                    ("code_used", "Sign-in code used"),
                    ("password_changed", "Password changed"),
                    ("teacher_added", "Added as a teacher"),
                    ("teacher_removed", "Removed as a teacher"),
                    ("adviser_added", "Appointed as an adviser"),
                    ("adviser_removed", "Removed as an adviser"),
                    ("role_changed", "Role changed"),
                    ("enrolled", "Enrolled"),
                    ("marked", "Marked by hand"),
                    ("regraded", "Marks changed"),
                    ("excused", "Excused"),
                    ("unexcused", "No longer excused"),
                    ("exception_changed", "Extra time or attempts changed"),
                    ("reopened", "Attempt reopened"),
                    ("results_uploaded", "Results uploaded"),
                    ("results_removed", "Uploaded results removed"),
                    ("downloaded", "Students' data downloaded"),
                    ("deleted", "Deleted"),
                    ("restored", "Restored"),
                    ("purged", "Removed for good"),
                    ("withdrawn", "Withdrawn"),
                    ("readmitted", "Re-admitted"),
                    ("merged", "Merged"),
                    ("setting_changed", "Setting changed"),
                ],
                max_length=30,
            ),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["course_id", "course_title"], name="audit_by_course"),
        ),
    ]
