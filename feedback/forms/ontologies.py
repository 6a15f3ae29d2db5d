from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from eduadapt import limits


class OntologyForm(forms.Form):
    file = forms.FileField(
        label=_("Glossary or ontology"),
        help_text=_("A table (CSV, XLSX or ODS), or SKOS or OWL as Turtle or RDF/XML, which may be gzipped."),
    )

    def clean_file(self) -> UploadedFile:
        file: UploadedFile = self.cleaned_data["file"]
        if (file.size or 0) > limits.MAX_ONTOLOGY_BYTES:
            message = _("The file is larger than %(limit)d MB.")
            raise forms.ValidationError(message % {"limit": limits.MAX_ONTOLOGY_BYTES // limits.MEGABYTE})
        return file
