from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clausewise.cli.console import explained, tell
from clausewise.cli.tables import LIST, PAIRS, table_options

if TYPE_CHECKING:
    from agreement.standalone.options import Options
    from annotation.schemes import Scheme


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--format", type=click.Choice(["table", "json", "csv"]), default="table")
@click.option("--by", metavar="COLUMN", help="Add a group for each value of a column, as genre.")
@click.option("--item", metavar="A,B", help="The one or two columns of the item's id; '' for none.")
@click.option("--text", metavar="COLUMN", help="The item's text; '' for none.")
@click.option("--document", metavar="COLUMN", help="The item's document; '' for none.")
@click.option("--annotator", metavar="COLUMN", help="Who judged, in a long table.")
@click.option("--label", "label_columns", metavar="A,B", help="The columns of the fields.", **LIST)
@click.option(
    "--values",
    type=click.Choice(["text", "numbers", "sets"]),
    help="What the labels are, where cells could be more than one of these.",
)
@click.option("--recode", metavar="OLD=NEW", help="Read one label as another.", **PAIRS)
@click.option("--order", metavar="A,B", help="Adds ordinal alpha and weighted kappa.", **LIST)
@click.option("--weights", type=click.Choice(["linear", "quadratic"]), default="linear")
@click.option(
    "--overlap", type=click.IntRange(2), metavar="N", help="Labels per item for Fleiss and AC1."
)
@click.option("--scheme", metavar="NAME|FILE", help="The scheme of a Clausewise export.")
@click.option("--model", "models", metavar="A,B", help="Annotators that are models.", **LIST)
@click.option("--alt-test", is_flag=True, help="Test whether each model can stand in for a person.")
@click.option(
    "--epsilon",
    type=float,
    metavar="E",
    help="The test's margin: 0.2 for experts, 0.15 for trained annotators, 0.1 for a crowd.",
)
@click.option(
    "--score",
    type=click.Choice(["accuracy", "rmse"]),
    help="How the test scores a label; accuracy unless given.",
)
@table_options
def agree(
    paths: tuple[Path, ...],
    format: str,
    scheme: str | None,
    encoding: str,
    epsilon: float | None,
    score: str | None,
    **given: Any,
) -> None:
    """Print agreement figures for tables in CSV, TSV, Excel or JSON Lines. Needs no project."""
    if not given["alt_test"] and (epsilon is not None or score):
        raise click.UsageError("--epsilon and --score go with --alt-test.")
    if given["alt_test"] and (epsilon is None or not 0 <= epsilon < 1):
        raise click.UsageError(
            "--alt-test needs an --epsilon from 0 to below 1: "
            "0.2 for experts, 0.15 for trained annotators, 0.1 for a crowd."
        )
    from agreement.display import printing
    from agreement.figures.figure import ALL
    from agreement.measures.seats import MOST_PAIRS, has_every_pair
    from agreement.standalone.coefficients import figures_of, overlap_of
    from agreement.standalone.models import verdicts_of
    from agreement.standalone.reading import read_judgments
    from annotation.schemes import SchemeError
    from corpora.formats import BadInput, collect

    with explained(BadInput, SchemeError):
        judgments = read_judgments(collect(paths, encoding), _options(_scheme(scheme), given))
        verdicts = [] if epsilon is None else verdicts_of(judgments, epsilon, score or "accuracy")
    for note in judgments.notes:
        tell(note)
    overlap = overlap_of(judgments)
    people = "" if judgments.layout.counts else f" Annotators: {len(judgments.annotators):,}."
    tell(f"Items: {len(judgments.sizes):,}.{people}")
    if overlap < 2:
        tell("Most items have one annotator. For Fleiss and AC1 on the others, give --overlap 2.")
    else:
        tell(f"Fleiss and AC1 count the items with {overlap} labels or more (--overlap).")
    if people and not has_every_pair(len(judgments.annotators)):
        tell(
            f"Only the {MOST_PAIRS} pairs with most items in common are listed. "
            "For any other, give --annotators A,B."
        )
    figures = figures_of(judgments) + [f for each in verdicts for f in each.figures(ALL)]
    if verdicts and format == "json":
        text = printing.as_json(figures, verdicts=[each.as_data() for each in verdicts])
    elif verdicts and format == "table":
        text = printing.as_table(figures, [*map(str, verdicts)])
    else:
        text = printing.FORMATS[format](figures)
    click.echo(text, nl=False)


def _options(scheme: "Scheme | None", given: dict[str, Any]) -> "Options":
    from agreement.standalone.options import Options
    from corpora.formats import ReadOptions

    named = {role: given.pop(role) for role in ("item", "text", "document", "annotator")}
    columns = {role: heading for role, heading in named.items() if heading is not None}
    if "text" in columns:
        columns["segment"] = ""
    own = {
        name: given.pop(name) for name in ("by", "values", "recode", "order", "weights", "overlap")
    }
    own |= {"models": given.pop("models"), "tests_models": given.pop("alt_test")}
    given["missing"] = given["missing"] or None
    return Options(ReadOptions(columns=columns, **given), scheme=scheme, **own)


def _scheme(name: str | None) -> "Scheme | None":
    from annotation import schemes
    from corpora.formats import decode, load

    if name is None:
        return None
    if name in schemes.builtin_names() or not Path(name).is_file():
        return schemes.builtin(name)  # for a misspelt name, it lists those that there are
    return schemes.parse(decode(load(Path(name))))
