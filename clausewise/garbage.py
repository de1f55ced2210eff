"""How often Python looks for cycles among its objects."""

import gc


def collect_rarely() -> None:
    """Imports, exports and counts hold many thousands of rows at a time.

    By default Python looks after every 700 new objects, which takes up to a fifth of their time.
    """
    gc.set_threshold(25_000)
