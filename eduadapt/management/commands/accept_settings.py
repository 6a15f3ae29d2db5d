from typing import Any

from django.core.management import BaseCommand

from eduadapt.serving.joining import accept_settings


class Command(BaseCommand):
    help = "Make this machine's secret key and media the ones that every machine of the site must have."

    def handle(self, *args: Any, **options: Any) -> None:
        accept_settings()
        self.stdout.write("Accepted. Give every machine these settings, and restart them all.")
