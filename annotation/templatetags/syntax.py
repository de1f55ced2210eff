import shlex
import subprocess
import sys

from django import template

from annotation.items import parsing

register = template.Library()
register.simple_tag(parsing.status, name="parsing_status")


@register.simple_tag
def python_command() -> str:
    """This installation's Python. A plain `pip` or `python` is usually another one."""
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return quoted([sys.executable])
