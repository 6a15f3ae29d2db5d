import gc
import os
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from eduadapt.accounts.services.links import first_administrator_path
from eduadapt.backups.databases import holding_home
from eduadapt.backups.upgrading import bring_up_to_date
from eduadapt.cli import add_port_option
from eduadapt.serving.addresses import network_addresses, own_address, reserve_port, site_url
from eduadapt.serving.joining import join_site
from eduadapt.serving.server import serve
from eduadapt.settings.environment import env


class Command(BaseCommand):
    help = "Bring the database up to date, then run the site and, unless REDIS_URL is set, its worker."
    # They check the code and not the settings, and would load every page once more.
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets other devices in (default: this computer only)."
        )
        add_port_option(parser)
        parser.add_argument(
            "--processes",
            type=int,
            default=min(os.cpu_count() or 1, 4),
            help="How many processes serve pages (default: %(default)s).",
        )
        parser.add_argument(
            "--no-link", action="store_true", help="Keep the link for creating the first administrator out of the log."
        )

    def handle(self, *args: Any, host: str, port: int, processes: int, no_link: bool, **options: Any) -> None:
        gc.freeze()
        gc.enable()
        if processes < 1:
            raise CommandError("--processes must be 1 or more.")
        with reserve_port(host, port) as reserved, holding_home(alone=False):
            host = reserved.getsockname()[0]
            if host not in ("127.0.0.1", "::1"):
                if settings.SITE_URL.startswith("https:") and not env.get("EDUADAPT_PROXIES"):
                    raise CommandError(
                        "Set EDUADAPT_PROXIES to your proxy's address, or everyone would seem to come from there."
                    )
                os.environ["EDUADAPT_NETWORK_HOST"] = host
            bring_up_to_date(self.say)
            join_site()
            self.lines = self.welcome(host, port, no_link=no_link)
            serve(reserved, processes=processes, on_ready=self.announce)

    def welcome(self, host: str, port: int, *, no_link: bool) -> list[str]:
        url = settings.SITE_URL or site_url(own_address(host), port)
        lines = [f"Site: {url}/"]
        if not settings.SITE_URL and ip_address(host).is_unspecified:
            lines += [f"On this network: {site_url(address, port)}/" for address in network_addresses(host)]
        if path := first_administrator_path():
            lines.append(f"Create the first administrator: {'eduadapt createsuperuser' if no_link else url + path}")
        lines.append(f"Data folder: {settings.EDUADAPT_HOME}")
        if settings.REDIS_URL:
            lines.append("REDIS_URL is set, so jobs wait for a worker: celery -A eduadapt worker")
        return [*lines, "EduAdapt is running. Press Ctrl-C to stop it."]

    def announce(self) -> None:
        self.say("\n".join(self.lines))

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
