import gc
import shutil
import webbrowser
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from eduadapt.accounts.services.links import demo_sign_in_path
from eduadapt.backups.upgrading import bring_up_to_date
from eduadapt.cli import add_port_option
from eduadapt.courses.demo import build_demo
from eduadapt.jobs.kinds import job_kinds
from eduadapt.jobs.running import run_waiting_jobs
from eduadapt.serving.addresses import reserve_port, site_url
from eduadapt.serving.server import serve

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Run a site with two simulated terms of a course. It has a database of its own, made afresh at each start."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_port_option(parser)
        parser.add_argument("--open", action="store_true", dest="open_browser", help="Open it in the browser.")

    def handle(self, *args: Any, port: int, open_browser: bool, **options: Any) -> None:
        if not settings.IS_DEMO:
            raise CommandError("Run the demo as `eduadapt demo`, which keeps it apart from the real data.")
        # The folder is named for the port, so holding the port shows that no other demo is using it.
        with reserve_port(HOST, port) as reserved:
            self.stdout.write("Building the demo course...")
            self.stdout.flush()
            if settings.EDUADAPT_HOME.exists():
                shutil.rmtree(settings.EDUADAPT_HOME)
            bring_up_to_date(self.stdout.write)
            people = build_demo()
            run_waiting_jobs(*(name for name, kind in job_kinds.items() if not kind.can_wait))
            gc.enable()
            links = {role: site_url(HOST, port) + demo_sign_in_path(user) for role, user in people.items()}
            serve(reserved, processes=1, on_ready=partial(self.announce, links, open_browser))

    def announce(self, links: dict[str, str], open_browser: bool) -> None:
        for role, link in links.items():
            self.stdout.write(f"{role.title()}: {link}")
        self.stdout.write("EduAdapt is running. Press Ctrl-C to stop it. Changes to the demo are not kept.")
        self.stdout.flush()
        if open_browser:
            webbrowser.open(links["teacher"])
