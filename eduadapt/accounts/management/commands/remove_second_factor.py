from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from eduadapt.accounts.models import User
from eduadapt.accounts.services import second_factor


class Command(BaseCommand):
    help = "Take two-factor sign-in off an account, when no administrator can sign in to do so."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username=User.normalize_username(username)).first()
        if user is None or not second_factor.is_on(user):
            raise CommandError(f"No account named {username} has two-factor sign-in.")
        second_factor.take_off(user, user, "By a command on the server")
        self.stdout.write(f"Two-factor sign-in is off for {user.username}.")
