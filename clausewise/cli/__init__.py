"""The `clausewise` command. Results go to standard output, messages to standard error.

Every module of this package imports inside its functions: that keeps `--help` quick, and models
can be imported only once `startup` has set Django up.
"""

import click

from clausewise import garbage
from clausewise.cli import (
    accounts,
    agree,
    backups,
    console,
    doctor,
    exporting,
    importing,
    language_models,
    learner,
    report,
    segment,
    site,
    suggestions,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="clausewise")
def main() -> None:
    """Linguistic annotation studies, from raw text to adjudicated gold."""
    console.write_utf8()
    garbage.collect_rarely()
    # Not where threads keep connections, which only that last collection closes.
    if click.get_current_context().invoked_subcommand in ("agree", "export", "import", "report"):
        garbage.leave_at_exit()


for command in (
    site.serve,
    site.worker,
    segment.segment,
    segment.train_segmenter,
    learner.predict,
    importing.import_,
    report.report,
    agree.agree,
    learner.doubts,
    suggestions.suggestions,
    language_models.ask,
    exporting.export,
    backups.backup,
    backups.restore,
    backups.migrate,
    doctor.doctor,
    accounts.admin_link,
    accounts.reset_link,
    site.manage,
):
    main.add_command(command)
