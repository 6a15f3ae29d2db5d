from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_alter_auditentry_action"),
    ]

    operations = [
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
                    ("second_factor_on", "Two-factor sign-in turned on"),
                    ("second_factor_off", "Two-factor sign-in taken off"),
                    ("connected", "Single sign-on connected"),
                    ("disconnected", "Single sign-on disconnected"),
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
                    ("data_exported", "Personal data exported"),
                    ("person_erased", "Person erased"),
                    ("withdrawn", "Withdrawn"),
                    ("readmitted", "Re-admitted"),
                    ("merged", "Merged"),
                    ("setting_changed", "Setting changed"),
                ],
                max_length=30,
            ),
        ),
    ]
