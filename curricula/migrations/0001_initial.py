import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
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
            name="ProgrammeStudent",
            fields=[
                ("name", models.CharField(blank=True, max_length=150, verbose_name="name")),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Studying"), (1, "Graduated"), (2, "Left")], default=0, verbose_name="status"
                    ),
                ),
                (
                    "entry_year",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1900),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="entry year",
                    ),
                ),
                ("first_season", models.PositiveSmallIntegerField(default=0, verbose_name="first term")),
                ("gpa", models.FloatField(blank=True, null=True, verbose_name="GPA")),
                (
                    "pace",
                    models.FloatField(
                        blank=True, help_text="The share of the credits attempted that were passed.", null=True
                    ),
                ),
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("number", models.CharField(max_length=60, verbose_name="student number")),
                ("number_key", models.CharField(editable=False, max_length=120)),
                (
                    "first_open_term",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                        verbose_name="first term to plan",
                    ),
                ),
                (
                    "is_draft",
                    models.BooleanField(default=False, help_text="Written by an import that is not published yet."),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="programme_places",
                        to="accounts.learner",
                    ),
                ),
            ],
        ),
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
            name="StudentProfile",
            fields=[
                (
                    "student",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="profile",
                        serialize=False,
                        to="curricula.programmestudent",
                    ),
                ),
                ("scores", models.JSONField(help_text="The mean of each scale, from 1 to 5, by its name.")),
            ],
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
        migrations.AddField(
            model_name="programmestudent",
            name="programme",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="students", to="curricula.programme"
            ),
        ),
        migrations.CreateModel(
            name="EstimateVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("content", models.BinaryField(help_text="As `estimates.Models.to_bytes` gives it.")),
                ("trained_at", models.DateTimeField(auto_now_add=True)),
                ("graded_students", models.PositiveIntegerField()),
                ("former_students", models.PositiveIntegerField()),
                (
                    "profiles",
                    models.PositiveIntegerField(help_text="How many students had filled in the questionnaire."),
                ),
                (
                    "is_tree_held",
                    models.BooleanField(default=False, help_text="Too few former students changed to renew the tree."),
                ),
                (
                    "validation",
                    models.JSONField(
                        blank=True, help_text="It follows, since it takes longer than training.", null=True
                    ),
                ),
                (
                    "programme",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="estimate_versions",
                        to="curricula.programme",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="entryyear",
            name="programme",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entry_years", to="curricula.programme"
            ),
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=60, verbose_name="name")),
                ("terms", models.JSONField(blank=True, default=dict, help_text="The term of each subject.")),
                ("pins", models.JSONField(blank=True, default=list)),
                (
                    "unplaced",
                    models.JSONField(
                        blank=True, default=list, help_text="Subjects that were failed, or whose term passed."
                    ),
                ),
                (
                    "earlier",
                    models.JSONField(
                        blank=True, default=list, help_text="The three fields above, before each late change."
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0, help_text="Rises whenever they change.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("waiting", "Waiting for review"),
                            ("approved", "Approved"),
                            ("lapsed", "Approval lapsed"),
                            ("returned", "Returned"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                (
                    "approved_terms",
                    models.JSONField(blank=True, help_text="What the adviser saw, less what is now taken.", null=True),
                ),
                (
                    "problems",
                    models.JSONField(blank=True, default=list, help_text="A key for each that the last check found."),
                ),
                (
                    "basis",
                    models.CharField(
                        blank=True, help_text="A digest of the rules and record of that check.", max_length=64
                    ),
                ),
                (
                    "facts",
                    models.JSONField(blank=True, default=list, help_text="That record's lines, to tell which are new."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plans",
                        to="curricula.programmestudent",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
            },
        ),
        migrations.CreateModel(
            name="PlanNote",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("comment", "Commented"),
                            ("sent", "Sent for review"),
                            ("withdrawn", "Taken back"),
                            ("approved", "Approved"),
                            ("returned", "Returned"),
                            ("rechecked", "Rechecked after a change of grades or rules"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("is_new_to_student", models.BooleanField(default=False)),
                ("is_new_to_advisers", models.BooleanField(default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="curricula.plan"
                    ),
                ),
            ],
            options={
                "ordering": ["at"],
            },
        ),
        migrations.CreateModel(
            name="StoredTranscript",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=150, verbose_name="name")),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Studying"), (1, "Graduated"), (2, "Left")], default=0, verbose_name="status"
                    ),
                ),
                (
                    "entry_year",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1900),
                            django.core.validators.MaxValueValidator(2200),
                        ],
                        verbose_name="entry year",
                    ),
                ),
                ("first_season", models.PositiveSmallIntegerField(default=0, verbose_name="first term")),
                ("gpa", models.FloatField(blank=True, null=True, verbose_name="GPA")),
                (
                    "pace",
                    models.FloatField(
                        blank=True, help_text="The share of the credits attempted that were passed.", null=True
                    ),
                ),
                ("terms", models.JSONField(help_text="As `transcripts.stored.pack` gives them.")),
                (
                    "replaced",
                    models.JSONField(
                        blank=True, help_text="The student's fields before, unless they were new.", null=True
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcripts",
                        to="curricula.programmestudent",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="programmestudent",
            name="transcript",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="current_for",
                to="curricula.storedtranscript",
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
            name="SubjectTally",
            fields=[
                (
                    "subject",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="curricula.subject",
                    ),
                ),
                ("attempts", models.PositiveIntegerField()),
                ("failures", models.PositiveIntegerField()),
            ],
            options={
                "verbose_name_plural": "subject tallies",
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
            name="TranscriptImport",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("filename", models.CharField(max_length=255)),
                ("preview", models.JSONField(blank=True, help_text="Once published, it names nobody.", null=True)),
                ("problems", models.JSONField(blank=True, default=list)),
                ("choices", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("confirmed_at", models.DateTimeField(blank=True, null=True)),
                ("published_at", models.DateTimeField(blank=True, null=True)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                (
                    "programme",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="transcript_imports",
                        to="curricula.programme",
                    ),
                ),
                (
                    "user",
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
        migrations.AddField(
            model_name="storedtranscript",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="transcripts", to="curricula.transcriptimport"
            ),
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("waived", "Need not be taken"),
                            ("substituted", "Replaced by another subject"),
                            ("permitted", "May be taken without its requisites"),
                        ],
                        max_length=12,
                    ),
                ),
                ("subject", models.CharField(max_length=40, verbose_name="subject")),
                ("substitute", models.CharField(blank=True, max_length=40, verbose_name="replaced by")),
                ("reason", models.TextField(max_length=1000, verbose_name="reason")),
                ("granted_at", models.DateTimeField(auto_now_add=True)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                (
                    "granted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="waivers",
                        to="curricula.programmestudent",
                    ),
                ),
                (
                    "withdrawn_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["granted_at"],
            },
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
        migrations.CreateModel(
            name="ClaimCode",
            fields=[
                (
                    "student",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="code",
                        serialize=False,
                        to="curricula.programmestudent",
                    ),
                ),
                ("seed", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "issued_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Estimator",
            fields=[
                (
                    "programme",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="estimator",
                        serialize=False,
                        to="curricula.programme",
                    ),
                ),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("personal", "Personal"),
                            ("paths", "Paths"),
                            ("similar", "Paths of similar students"),
                        ],
                        default="personal",
                        max_length=10,
                    ),
                ),
                (
                    "current",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="curricula.estimateversion",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="programmestudent",
            index=models.Index(
                fields=["programme", "status", "gpa", "pace", "is_draft"], name="curricula_p_program_99b46a_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="programmestudent",
            index=models.Index(
                fields=["programme", "status", "name", "number", "number_key", "is_draft"],
                name="curricula_p_program_ed4fd1_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="programmestudent",
            constraint=models.UniqueConstraint(fields=("programme", "number_key"), name="one_student_per_number"),
        ),
        migrations.AddConstraint(
            model_name="programmestudent",
            constraint=models.UniqueConstraint(fields=("programme", "learner"), name="one_place_per_learner"),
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
        migrations.AddConstraint(
            model_name="storedtranscript",
            constraint=models.UniqueConstraint(fields=("student", "source"), name="one_transcript_per_import"),
        ),
    ]
