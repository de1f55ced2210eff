"""A report as GitHub-flavoured Markdown. A chart is given as its table."""

import re

from agreement.display.document import Cells, Document, Table

# Markup, and what GitHub and Pandoc would turn into a link, a citation or a formula.
SPECIAL = re.compile(r"[\\`*_\[\]<>|&#~^$@]|:(?=//)|(?<=www)\.")


def render(document: Document) -> str:
    blocks = [f"# {escape(document.title)}", escape(document.subtitle)]
    blocks += ["## Methods", escape(document.methods)]
    if document.tables or document.charts:
        blocks.append("## Results")
    blocks += [table(f"Table {n}", each) for n, each in enumerate(document.tables, 1)]
    blocks += [table(f"Figure {n}", each.table) for n, each in enumerate(document.charts, 1)]
    if document.references:
        blocks += ["## References", "\n".join(f"- {escape(each)}" for each in document.references)]
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table(number: str, shown: Table) -> str:
    rows = [[escape(cell) for cell in row] for row in [shown.head, *shown.rows]]
    rows += [[f"**{escape(cell)}**" for cell in row] for row in shown.foot]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells: Cells) -> str:
        padded = [cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]
        return f"| {' | '.join(padded)} |"

    lines = map(line, [rows[0], rule, *rows[1:]])
    return "\n".join([f"**{number}.** {escape(shown.caption)}", "", *lines])
