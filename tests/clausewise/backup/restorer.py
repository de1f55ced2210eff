"""Back up and restore the test database, with the file in memory."""

import io

from clausewise.backup import checking, restoring, writing


def backed_up(progress=None):
    file = io.BytesIO()
    writing.write(file, progress)
    return file.getvalue()


def restore(data, **options):
    """Returns what the person at the terminal was told."""
    told = []
    restoring.restore(checking.checked(io.BytesIO(data), "copy.zip"), told.append, **options)
    return "\n".join(told)
