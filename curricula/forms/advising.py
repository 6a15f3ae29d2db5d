"""An adviser's forms for transcripts, students and waivers."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from curricula.estimates import Status
from curricula.models import ProgrammeStudent, Waiver
from curricula.models.programmes import YEAR
from curricula.queries.programmes import rules_for
from curricula.queries.student_records import first_dated_term
from curricula.queries.transcript_changes import Choices
from curricula.queries.transcript_previews import Preview
from curricula.rules import code_key
from curricula.transcripts import number_key
from eduadapt import limits
from eduadapt.courses.forms.uploads import TableUploadForm


class TranscriptUploadForm(TableUploadForm):
    def most_bytes(self) -> int:
        return limits.MAX_LONG_TABLE_BYTES


class ImportChoicesForm(forms.Form):
    """Asks only what the file leaves open."""

    status = forms.TypedChoiceField(
        coerce=int,
        widget=forms.RadioSelect,
        help_text=_(
            "If they are a mix, upload the file again with a column “Student status”: studying, graduated or left."
        ),
    )
    entry_year = forms.IntegerField(
        required=False,
        validators=YEAR,
        help_text=_("It decides which rules apply. Left empty, it is counted back from today by each student's terms."),
    )

    def __init__(self, data: Any, *, preview: Preview) -> None:
        super().__init__(data)
        statuses = {
            Status.STUDYING.value: _("They are still studying"),
            Status.LEFT.value: _("They left without the degree"),
        }
        question = _("New students who have not graduated: %(count)d. Where do they stand?")
        if preview.may_have_graduated:
            statuses[Status.GRADUATED.value] = _("They have graduated")
            question = _("New students with no status in the file: %(count)d. Where do they stand?")
        self.fields["status"].choices = statuses  # type: ignore[attr-defined]
        self.fields["status"].label = question % {"count": preview.lack_status}
        self.fields["entry_year"].label = _("Entry year of the new students, whose terms have no dates")
        for name, count in (("status", preview.lack_status), ("entry_year", preview.lack_year)):
            if not count:
                del self.fields[name]

    def choices(self) -> Choices:
        return Choices(**self.cleaned_data)


class NewStudentForm(forms.ModelForm):
    first_season = forms.TypedChoiceField(label=_("First term"), coerce=int)

    class Meta:
        model = ProgrammeStudent
        fields = ["name", "number", "entry_year", "first_season"]
        help_texts = {
            "number": _("As the registrar writes it, so that their transcripts find them."),
            "entry_year": _("The year in which their first academic year began. It decides which rules apply."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["first_season"].choices = list(enumerate(self.instance.programme.seasons))  # type: ignore[attr-defined]

    def clean_number(self) -> str:
        number: str = self.cleaned_data["number"]
        others = ProgrammeStudent.with_drafts.filter(programme=self.instance.programme).exclude(pk=self.instance.pk)
        if others.filter(number_key=number_key(number)).exists():
            raise forms.ValidationError(_("Another student of this programme has this number."))
        return number


class StudentForm(NewStudentForm):
    class Meta(NewStudentForm.Meta):
        fields = [*NewStudentForm.Meta.fields, "status", "first_open_term"]
        help_texts = NewStudentForm.Meta.help_texts | {
            "first_open_term": _(
                "For a student who is back from a break: the term they return in, counted from their first."
            ),
        }

    def clean(self) -> None:
        start = self.cleaned_data.get("entry_year"), self.cleaned_data.get("first_season")
        first = first_dated_term(self.instance)
        if first and None not in start and start > first:
            self.add_error("entry_year", _("Their transcript starts before this term."))


class WaiverForm(forms.Form):
    subject = forms.ChoiceField(label=_("Subject"))
    kind = forms.ChoiceField(
        label=_("Exception"), choices=Waiver.Kind, widget=forms.RadioSelect, initial=Waiver.Kind.WAIVED
    )
    substitute = forms.CharField(
        label=_("Replaced by"),
        required=False,
        max_length=40,
        help_text=_("Only for a replacement: the code of a subject that they have taken, or will take."),
    )
    reason = forms.CharField(label=_("Reason"), max_length=1000, widget=forms.Textarea({"rows": 2}))

    def __init__(self, data: Any, *, student: ProgrammeStudent) -> None:
        super().__init__(data)
        self.student = student
        subjects = rules_for(student.programme, student.entry_year).subjects
        self.fields["subject"].choices = {"": "–"} | {code: rule.title for code, rule in subjects.items()}  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        subject, kind = self.cleaned_data["subject"], self.cleaned_data["kind"]
        substitute = self.cleaned_data["substitute"] = code_key(self.cleaned_data["substitute"])
        standing = self.student.waivers.filter(withdrawn_at=None)
        if standing.filter(subject=subject).exists():
            self.add_error("subject", _("This subject has an exception already. Withdraw that first."))
        elif kind != Waiver.Kind.SUBSTITUTED:
            if substitute:
                self.add_error("substitute", _("Leave this empty, or choose “Replaced by another subject”."))
        elif substitute == subject or not self.student.programme.subjects.filter(code=substitute).exists():
            self.add_error("substitute", _("Give the code of another subject of this programme."))
        elif standing.filter(substitute=substitute).exists():
            self.add_error("substitute", _("This subject already replaces another."))
