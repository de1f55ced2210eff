"""From files to their judgments: read the tables, and work out their layout and scheme."""

from collections.abc import Iterable
from dataclasses import replace

from agreement.standalone.judgments import Judgments
from agreement.standalone.options import Options
from annotation.schemes import Scheme, builtin, builtin_names
from corpora.formats import BadInput, Problem, SourceFile
from corpora.formats.any_table import deciding
from corpora.formats.any_table.columns import chosen_keys
from corpora.formats.any_table.layout import Layout
from corpora.formats.any_table.survey import Survey
from corpora.formats.archives import unpack
from corpora.formats.bundle import Bundle
from corpora.formats.tables import Table, column_key, headings, read_any_tables


def read_judgments(files: Iterable[SourceFile], options: Options) -> Judgments:
    """Raises `BadInput` with every problem of every file."""
    bundle, tables = Bundle(options=options.reading), []
    for file in unpack(files, bundle.problems):
        with bundle.collecting_problems():
            tables += read_any_tables(file, bundle)
    for table in tables:
        if not table.size and all(problem.file != table.place for problem in bundle.problems):
            bundle.problems.append(Problem(table.place, "the table has no rows"))
    if tables := [table for table in tables if table.size]:
        with bundle.collecting_problems():
            judgments = Judgments(*_lay_out(tables, options, bundle), options, bundle)
    bundle.raise_problems()
    if not tables:
        raise BadInput.at("the files", "there is no table among them")
    return judgments


def _lay_out(tables: list[Table], options: Options, bundle: Bundle) -> tuple[Layout, Scheme | None]:
    reading = options.reading
    reading = replace(reading, ignore=[*reading.ignore, *filter(None, [options.by])])
    layout = deciding.start(Survey(tables, reading, is_import=False))
    if len(tables) > 1 and not layout.has("annotator"):
        tables = _without_gold(tables, layout.names, bundle)
    survey = layout.survey
    for name in reading.ignore if not layout.is_turned else ():
        survey.key(name)
    for role, name in reading.columns.items():
        if name and not chosen_keys(survey, role):
            survey.key(name)
    scheme = options.scheme or _exported_scheme(layout)
    if scheme and (layout.has("annotator") or layout.is_export) and not reading.label_columns:
        reading = replace(reading, label_columns=[each.name for each in scheme.measured])
    layout = deciding.start(Survey(tables, reading, is_import=False))
    deciding.finish(layout)
    return layout, scheme


def _without_gold(tables: list[Table], names: list[str], bundle: Bundle) -> list[Table]:
    """A file or sheet called `gold` or `majority` is no annotator's."""
    kept = []
    for table, name in zip(tables, names, strict=True):
        named = headings.COMPUTED.fullmatch(column_key(name))
        if named and named[1] == column_key(name):
            bundle.note(
                table.place, "left out, since its name says that it follows from the others"
            )
        else:
            kept.append(table)
    return kept or tables


def _exported_scheme(layout: Layout) -> Scheme | None:
    if not layout.is_export:
        return None
    own = layout.survey.headings.keys() - {*layout.roles.values(), "genre"}
    names = (column_key(layout.survey.headings[key].rpartition(":")[2]) for key in own)
    own = {name for name in names if not headings.ABOUT_THE_WORK.fullmatch(name)}
    return next(
        (each for each in map(builtin, builtin_names()) if each.columns.keys() == own), None
    )
