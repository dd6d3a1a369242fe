"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from ..notices import Notice
from .rows import LONGEST_CELL, Document, Edits, Row, too_long


def _value(value: Any) -> Any:
    """As JSON would give it: text, true or false, or lists and mappings of those."""
    if isinstance(value, dict):
        return {str(key): _value(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_value, value))
    if isinstance(value, date | time):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):  # a column of whole numbers with a gap is stored as floats
        is_float32 = value % 1 and len(str(value)) > 15 and float(np.float32(value)) == value
        return None if value != value else str(np.float32(value)) if is_float32 else f"{value:.15g}"
    if isinstance(value, Decimal):  # Spark pads to 18 places
        return f"{value:f}" if len(f"{value:f}".partition(".")[2]) < 4 else f"{value.normalize():f}"
    if isinstance(value, bytes):
        text = value.decode("utf-8", "replace")
        return None if "\ufffd" in text or "\0" in text else text
    return value if value is None or isinstance(value, bool) else str(value).strip()


def _holds_text(kind: Any) -> bool:
    checks = (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view)
    return any(check(kind) for check in checks)


class Parquet(Document):
    suffixes = (".parquet",)

    def _batches(self, size: int) -> Iterator[Any]:
        try:
            with pq.ParquetFile(self.source.path, buffer_size=2**16, pre_buffer=False) as file:
                yield from file.iter_batches(size, use_threads=False)
        except (pa.ArrowException, OSError) as error:
            name, reason = self.source.name, " ".join(str(error).split())
            raise InputError(f"{name} is damaged Parquet ({reason}). Export it again.") from error

    def rows(self) -> Iterator[Row]:
        batches = (batch.to_pylist(maps_as_pydicts="lossy") for batch in self._batches(256))
        for number, record in enumerate(map(_value, chain.from_iterable(batches)), 1):
            if any(isinstance(v, str) and len(v) > LONGEST_CELL for v in record.values()):
                raise too_long(self.source.name, f"row {number}")
            # pandas stores its row numbers under this name.
            cells = [(k.strip(), v) for k, v in record.items() if not k.startswith("__index_")]
            yield Row(number, number, cells)

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        schema, numbers = pq.read_schema(self.source.path), count(1)
        names = [name.strip() for name in schema.names]
        for column in columns:
            if column not in names:
                names.append(column)
                schema = schema.append(pa.field(column, pa.string()))
            schema = schema.set(names.index(column), _for_text(schema.field(names.index(column))))
        codec = pq.read_metadata(self.source.path).row_group(0).column(0).compression
        codec = codec.replace("UNCOMPRESSED", "NONE")
        with pq.ParquetWriter(target, schema, compression=codec) as writer:
            for batch in self._batches(1024):
                arrays = batch.columns + [pa.nulls(len(batch))] * (len(names) - batch.num_columns)
                changes = [edits(next(numbers)) for _ in range(len(batch))]
                for column in columns:
                    place = names.index(column)
                    cells = [
                        change.get(column, old if isinstance(old, str) else _value(old))
                        for change, old in zip(changes, arrays[place].to_pylist(), strict=True)
                    ]
                    arrays[place] = pa.array(cells, schema.field(place).type)
                writer.write_batch(pa.record_batch(arrays, schema=schema))
        return []


def _for_text(field: Any) -> Any:
    """The field with a type that can hold any text. An empty column is often stored as floats."""
    if pa.types.is_dictionary(field.type) and _holds_text(field.type.value_type):
        return field.with_type(pa.dictionary(pa.int32(), field.type.value_type))
    return field if _holds_text(field.type) else field.with_type(pa.string()).with_nullable(True)
