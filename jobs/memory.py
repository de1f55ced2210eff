import ctypes
import sys


def give_back() -> None:
    """Linux's usual C library keeps what a large job has freed, unless it is told not to."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
