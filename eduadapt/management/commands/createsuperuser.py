from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from eduadapt.accounts.models import User
from eduadapt.accounts.services import audit


class Command(createsuperuser.Command):
    """Django's own, with an entry in the audit log."""

    def handle(self, *args: Any, **options: Any) -> None:
        administrators = User.objects.filter(is_superuser=True)
        before = list(administrators.values_list("pk", flat=True))
        super().handle(*args, **options)
        made = administrators.exclude(pk__in=before)
        audit.record(None, audit.Action.ROLE_CHANGED, made, "On the command line: is_superuser → True")
