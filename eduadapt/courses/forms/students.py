import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from eduadapt.accounts.typed_codes import tidied
from eduadapt.courses.identifiers import has_name_heading
from eduadapt.courses.models import Course, Enrolment, Group
from eduadapt.tables import Row, Table, read_table


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=40,
        widget=forms.TextInput(
            {"autocapitalize": "characters", "autocomplete": "off", "spellcheck": "false", "autofocus": True}
        ),
        help_text=_("From the board or from your slip. Capitals and dashes do not matter."),
    )

    def clean_code(self) -> str:
        return tidied(self.cleaned_data["code"])


class GroupChoiceForm(forms.Form):
    group = forms.ModelChoiceField(Group.objects.none(), label=_("Group"), required=False, empty_label=_("No group"))

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["group"].queryset = course.groups.all()  # type: ignore[attr-defined]


class OwnGroupForm(GroupChoiceForm):
    group = forms.ModelChoiceField(Group.objects.none(), label=_("Your group"), empty_label=_("Choose…"))


class RosterGroupForm(GroupChoiceForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["group"].label = _("Group, where the list gives none")


class StudentsForm(GroupChoiceForm):
    """Something to do to the ticked students."""

    action = forms.ChoiceField(choices=[(action, action) for action in ("move", "withdraw", "readmit")])
    students = forms.ModelMultipleChoiceField(Enrolment.objects.none())

    def __init__(self, *args: Any, course: Course, **kwargs: Any) -> None:
        super().__init__(*args, course=course, **kwargs)
        self.fields["students"].queryset = course.enrolments.select_related("learner__user")  # type: ignore[attr-defined]


class NameListForm(forms.Form):
    names = forms.CharField(
        label=_("Names"),
        max_length=200_000,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("One student on each line. You can also paste rows from a spreadsheet, with their headings."),
    )

    def table(self) -> Table:
        """Typed lines are whole names, commas and all. A pasted table has tabs, or headings."""
        text, name = self.cleaned_data["names"], str(_("Your list"))
        first = re.split("[,;]", text.splitlines()[0])
        if "\t" in text or (len(first) > 1 and has_name_heading(first)):
            return read_table(text.encode("utf-8-sig"), name)
        rows = [Row(number, [line.strip()]) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
        return Table(name, ["Name"], rows[1:] if has_name_heading(first) else rows)
