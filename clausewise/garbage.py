"""How often Python looks for cycles among its objects."""

import atexit
import gc


def collect_rarely() -> None:
    """Imports, exports and counts hold many thousands of rows at a time.

    By default Python looks after every 700 new objects, which takes up to a fifth of their time.
    """
    gc.set_threshold(25_000)


def leave_at_exit() -> None:
    """Taking every module apart would add up to 0.3 s, a fifth of a short command.

    So whatever needs closing must be closed by name.
    """
    atexit.register(gc.freeze)
