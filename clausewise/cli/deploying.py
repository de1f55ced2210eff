"""The two things that `serve` does at its start, for a site that another web server runs."""

import click

from clausewise.cli.accounts import SERVED_AT
from clausewise.cli.console import tell
from clausewise.cli.startup import django_ready


@click.command()
def migrate() -> None:
    """Bring the database up to date."""
    with django_ready():
        tell("The database is up to date.")


@click.command("admin-link")
def admin_link() -> None:
    """Print a one-time link that creates the first administrator."""
    with django_ready():
        from django.conf import settings

        from accounts import invitations

        path = invitations.issue_for_first_administrator()
        if path is None:
            raise click.ClickException("There is an administrator already.")
        click.echo((settings.CLAUSEWISE_URL or SERVED_AT) + path)
