"""A zip with Parquet files and a card, laid out as a Hugging Face dataset."""

import json
import math
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from corpora.formats.writers.base import (
    Dataset,
    DatasetWriter,
    Records,
    Shape,
    Table,
    Unwritable,
    light_pieces,
)
from corpora.formats.writers.zips import Entry, zipped

if TYPE_CHECKING:
    import pyarrow as pa

CARD = "README.md"
PIECE_BYTES = 1_000_000
# Without these, pandas reads whole numbers as floats once one is missing.
PANDAS_TYPES = {int: ("int64", "Int64"), bool: ("bool", "boolean")}


def path_of(part: str) -> str:
    return f"data/{part}.parquet"


def _write(dataset: Dataset) -> Iterator[bytes]:
    with ExitStack() as stack:
        files = {part: stack.enter_context(tempfile.TemporaryFile()) for part in dataset.parts}
        rows = _fill(files, dataset)
        # The first part is always there, so that a script finds its file and its columns.
        kept = {part: rows[part] for part in files if rows[part] or part == dataset.parts[0]}
        card = f"---\n{_header(dataset, kept)}---\n\n{dataset.card(kept)}"
        entries: list[Entry] = [(CARD, [card.encode()])]
        entries += [(name, [text.encode()]) for name, text in dataset.beside.items()]
        entries += [(path_of(part), _read(files[part])) for part in kept]
        yield from zipped(entries)


def _fill(files: Mapping[str, IO[bytes]], dataset: Dataset) -> Counter[str]:
    # Imported late, since it would add a third to the memory of every process.
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = dataset.table
    if twice := [name for name, count in Counter(table.columns).items() if count > 1]:
        raise Unwritable(f"Two columns would be named “{twice[0]}”. Choose CSV.")
    schema = _schema(table)
    fit = [_fitting(table.shapes.get(name, str)) for name in table.columns]
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        writers = {
            part: stack.enter_context(pq.ParquetWriter(file, schema, compression="zstd"))
            for part, file in files.items()
        }
        for piece in light_pieces(table.rows):
            by_part = defaultdict(list)
            for row in piece:
                by_part[dataset.part_of(row)].append(row)
            for part, rows in by_part.items():
                columns = zip(fit, zip(*rows, strict=True), strict=True)
                cells = [list(map(fitted, column)) for fitted, column in columns]
                writers[part].write_batch(pa.record_batch(cells, schema=schema))
                counts[part] += len(rows)
    return counts


def _schema(table: Table) -> "pa.Schema":
    import pyarrow as pa

    def arrow(shape: Shape) -> pa.DataType:
        if isinstance(shape, list):
            return pa.list_(arrow(shape[0]))
        if isinstance(shape, dict):
            return pa.struct({key: arrow(inner) for key, inner in shape.items()})
        return {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}[shape]

    shapes = {name: table.shapes.get(name, str) for name in table.columns}
    nullable = [
        {"name": name, "field_name": name, "pandas_type": own[0], "numpy_type": own[1]}
        for name, shape in shapes.items()
        if isinstance(shape, type) and (own := PANDAS_TYPES.get(shape))
    ]
    for_pandas = json.dumps({"index_columns": [], "columns": nullable})
    return pa.schema(
        [(name, arrow(shapes[name])) for name in table.columns], {"pandas": for_pandas}
    )


def _fitting(shape: Shape) -> Callable[[Any], Any]:
    """A function that gives a cell this shape."""
    if isinstance(shape, list):
        return partial(_as_list, _fitting(shape[0]))
    if isinstance(shape, dict):
        return partial(_as_object, {key: _fitting(inner) for key, inner in shape.items()})
    return _as_text if shape is str else lambda cell: cell


def _as_text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return cell.text if isinstance(cell, Records) else json.dumps(cell, ensure_ascii=False)


def _as_list(fitted: Callable[[Any], Any], cell: Any) -> list[Any] | None:
    given = cell.objects() if isinstance(cell, Records) else cell
    return None if given is None else list(map(fitted, given))


def _as_object(keys: Mapping[str, Callable[[Any], Any]], cell: Any) -> dict[str, Any] | None:
    """A word in place of an object, such as a pick's "none", becomes its `type`."""
    given = cell.objects() if isinstance(cell, Records) else cell
    if isinstance(given, str):
        given = {"type": given}
    return None if given is None else {key: fitted(given.get(key)) for key, fitted in keys.items()}


def _header(dataset: Dataset, rows: Mapping[str, int]) -> str:
    """Each part is a configuration. A model's labels are never the default while others exist."""
    import yaml  # here, or every command would wait for it

    parts: Sequence[str] = list(rows)
    configs = [
        {"config_name": part, "data_files": [{"split": "train", "path": path_of(part)}]}
        | ({"default": True} if part == parts[0] else {})
        for part in parts
    ]
    return yaml.safe_dump({**dataset.about, "configs": configs}, sort_keys=False, width=math.inf)


def _read(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    yield from iter(partial(file.read, PIECE_BYTES), b"")


WRITER = DatasetWriter("Parquet, with a dataset card", _write)
