"""Columns held by Arrow, which parses and converts them without holding the GIL."""

# pyright: reportAttributeAccessIssue=false
# (pyarrow.compute makes its functions at import time.)

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .delimiters import Dialect
from .grid import Block, Grid
from .numbers import BLANKS, Notation, tidy

_MAYBE_NUMBER = r"(?i)^([\p{N}\p{Z}\p{Pd}−+.,'’()e]+|true|false|[-+]?inf(inity)?)$"  # noqa: RUF001
# A small batch stays in the processor's cache, but each costs something for every column.
_BATCH_BYTES = 1 << 19
_BATCH_BYTES_A_COLUMN = 6000
_MOST_BATCH_BYTES = 1 << 25
_FEW = 100
"""Up to so many distinct cells, Python is quicker than starting Arrow's kernels."""
_BLANK_SPELLINGS = sorted({spell(blank) for blank in BLANKS for spell in (str.lower, str.upper)} | {"NaN"})


def split_strings(column: pa.ChunkedArray, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    """The numbers and the texts of a column of strings, as a Table keeps them."""
    encoded = pc.dictionary_encode(pc.fill_null(column, "").combine_chunks())
    return _decoded(encoded.dictionary, np.asarray(encoded.indices), notation)


@lru_cache(4 * _FEW)
def _cell(text: str, notation: Notation) -> tuple[float, str | None]:
    """Cached, as every batch meets the same few class names."""
    tidied = tidy(text) or None
    return notation.number(tidied), tidied


def _decoded(distinct: pa.Array, codes: np.ndarray, notation: Notation) -> tuple[np.ndarray, np.ndarray]:
    if len(distinct) <= _FEW:
        cells = [_cell(text, notation) for text in distinct.to_pylist()]
        numbers, texts = np.array([cell[0] for cell in cells]), np.array([cell[1] for cell in cells], object)
        return numbers.take(codes), texts.take(codes)
    distinct = pc.utf8_trim(pc.utf8_trim_whitespace(distinct), "\0\ufeff\u200b")
    texts = distinct.to_numpy(zero_copy_only=False)
    texts[np.asarray(pc.is_in(pc.utf8_lower(distinct), pa.array(sorted(BLANKS))))] = None
    numbers = np.full(len(texts), np.nan)
    is_plain = pc.match_substring_regex(distinct, rf"^-?\d+(\{notation.decimal}\d+)?$")
    plain = pc.replace_substring(distinct.filter(is_plain), notation.decimal, ".")
    numbers[np.asarray(is_plain)] = plain.cast(pa.float64())
    doubtful = np.asarray(pc.and_not(pc.match_substring_regex(distinct, _MAYBE_NUMBER), is_plain))
    numbers[doubtful] = [notation.number(text) for text in texts[doubtful]]
    return numbers[codes], texts[codes]


def _has_row_without_numbers(numbers: np.ndarray) -> bool:
    """Such a row may be a remark, a second header or bare separators, and no sample at all."""
    fullest = np.isnan(numbers[:20]).sum(axis=0).argmin()
    return bool(np.isnan(numbers[np.isnan(numbers[:, fullest])]).all(axis=1).any())


class TidyParser:
    """Parses blocks of text in which every row is whole and every number is plain. Safe across threads."""

    def __init__(self, grid: Grid, dialect: Dialect) -> None:
        self.batch_bytes = min(
            max(_BATCH_BYTES, grid.heading.width * _BATCH_BYTES_A_COLUMN), _MOST_BATCH_BYTES
        )
        self._notation = grid.notation
        self._text_columns = sorted(grid.heading.text_columns)
        self._names = [str(at) for at in range(grid.heading.width)]
        types = dict.fromkeys(self._names, pa.float64()) | {
            str(at): pa.dictionary(pa.int32(), pa.string()) for at in self._text_columns
        }
        self._parse = pyarrow.csv.ParseOptions(
            delimiter=dialect.delimiter, quote_char='"' if dialect.is_quoted else False
        )
        self._convert = pyarrow.csv.ConvertOptions(
            check_utf8=False,
            column_types=types,
            null_values=_BLANK_SPELLINGS,
            decimal_point=grid.notation.decimal,
        )

    def parse(self, text: str) -> tuple[list[Block], int] | None:
        """The rows, with their lines counted from 0, and the count of lines. None if a row is untidy."""
        data = text.encode()
        read = pyarrow.csv.ReadOptions(
            column_names=self._names, use_threads=False, block_size=self.batch_bytes
        )
        try:
            parsed = pyarrow.csv.read_csv(pa.BufferReader(data), read, self._parse, self._convert)
        except pa.ArrowInvalid:
            return None
        is_end = np.frombuffer(data, np.uint8) == ord("\n")
        count = int(np.count_nonzero(is_end))
        lines = np.arange(count)
        if count != parsed.num_rows:
            lines = np.flatnonzero(np.diff(np.flatnonzero(is_end), prepend=-1) > 1)
        if len(lines) != parsed.num_rows or not len(lines):  # a quoted cell holds a line break
            return None
        blocks = []
        for batch in parsed.to_batches():
            if batch.num_rows:
                blocks.append(self._block(batch, lines[: batch.num_rows]))
            lines = lines[batch.num_rows :]
        return (list(filter(None, blocks)), count) if all(blocks) else None

    def _block(self, batch: pa.RecordBatch, lines: np.ndarray) -> Block | None:
        texts = {}
        for at in self._text_columns:
            cells = batch.column(at)
            if pc.any(pc.starts_with(cells.dictionary, ' "')).as_py():  # Arrow keeps a quote after a space
                return None
            numbers, texts[at] = _decoded(cells.dictionary, np.asarray(cells.indices), self._notation)
            batch = batch.set_column(at, self._names[at], pa.array(numbers))
        numbers = batch.to_tensor(null_to_nan=True).to_numpy()
        return None if _has_row_without_numbers(numbers) else Block(numbers, texts, lines)
