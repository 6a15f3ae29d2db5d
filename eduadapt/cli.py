"""The `eduadapt` command, which is also `manage.py`."""

import gc
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def port(text: str) -> int:
    if not 0 < int(text) < 2**16:
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def add_port_option(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=port, default=8000, help="The port to listen on (default: %(default)s).")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduadapt.settings")
    if sys.argv[1:2] in (["serve"], ["demo"]):
        # Until Django has loaded, looking for garbage only costs time. Both commands turn it on again.
        gc.disable()
    if sys.argv[1:2] == ["demo"]:
        # The settings choose the database, and they load before any command does.
        parser = ArgumentParser(prog="eduadapt demo", add_help=False)
        add_port_option(parser)
        os.environ["EDUADAPT_DEMO_PORT"] = str(parser.parse_known_args()[0].port)
        os.environ["DJANGO_SETTINGS_MODULE"] = "eduadapt.settings"
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
