"""The command that examines a server."""

import click

from clausewise.cli.startup import django_ready


@click.command()
def doctor() -> None:
    """Check the database, worker, broker, disk, address and last backup.

    Says what to do about each, and exits with 1 if one has failed.
    """
    with django_ready(migrate=False):
        from clausewise.upkeep.checks import State
        from clausewise.upkeep.doctor import examine

        states = set()
        for finding in examine():
            states.add(finding.state)
            click.echo(f"{finding.state:8}{finding.part:10}{finding.text}")
            if finding.remedy:
                click.echo(f"{'':18}{finding.remedy}")
    if State.FAILED in states:
        raise SystemExit(1)
