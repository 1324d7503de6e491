"""Parsing very wide text row by row, at a cost that follows its size and not its columns."""

import io

import numpy as np

from .delimiters import Dialect, split
from .grid import Block, Grid
from .numbers import tidy


class WideParser:
    """As ``TidyParser``."""

    batch_bytes = 0

    def __init__(self, grid: Grid, dialect: Dialect) -> None:
        self._heading, self._notation, self._dialect = grid.heading, grid.notation, dialect

    def parse(self, text: str) -> tuple[list[Block], int] | None:
        if self._notation.decimal != ".":
            return None
        blocks = []
        for line, row in split(io.StringIO(text), self._dialect):
            if not row:
                continue
            if len(row) != self._heading.width or row == self._heading.names:
                return None
            written = {at: tidy(row[at]) or None for at in self._heading.text_columns}
            for at in written:
                row[at] = "0"
            try:
                numbers = np.array([row], float) if "_" not in "".join(row) else None
            except ValueError:
                numbers = None
            if numbers is None:
                return None
            numbers[0, list(written)] = [self._notation.number(cell) for cell in written.values()]
            texts = {at: np.array([cell], object) for at, cell in written.items()}
            blocks.append(Block(numbers, texts, np.array([line])))
        return blocks, text.count("\n")
