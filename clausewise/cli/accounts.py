"""Commands about accounts, for whoever has the server's data."""

import click

from clausewise.cli.console import tell
from clausewise.cli.startup import django_ready

SERVED_AT = "http://127.0.0.1:8000"


@click.command()
@click.argument("user")
def reset_link(user: str) -> None:
    """Print a one-time link by which USER chooses a new password."""
    with django_ready():
        from django.conf import settings

        from accounts import passwords
        from accounts.models import User

        account = User.objects.filter(username__iexact=user).first()
        if account is None:
            raise click.ClickException(f"There is no account “{user}”.")
        click.echo((settings.CLAUSEWISE_URL or SERVED_AT) + passwords.issue_reset_link(account))
        tell("The link works once, for 24 hours.")
        if not settings.CLAUSEWISE_URL:
            tell(f"If the site is not at {SERVED_AT}, put its address in place of that.")
