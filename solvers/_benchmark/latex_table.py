"""A benchmark's table as a LaTeX float, cut into blocks that fit the width that it is for."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from .._core import ShiftlensError
from .summary import BEST_IS_BOLD, ScoreTable, Tally

TABLE_ROWS = {
    "auto": "Whichever is shorter",
    "methods": "A row for each method",
    "tasks": "A row for each task",
}
TABLE_WIDTHS = {
    "page": "A page of one column",
    "column": "One column of two",
    "both": "Across two columns",
}
_POINTS = {"page": 345, "column": 230, "both": 470}
"""Those of the class ``article``; most journals have more."""
_LETTER, _GAP = 4.6, 8
"""In points, at the table's size."""
_MOST_SHRINKING = 1.15
_NAME_LETTERS = 24
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ these would be read as its options
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "±": r"$\pm$",
    "†": r"$^\dagger$",
    "²": r"$^2$",
}


@dataclass(frozen=True)
class TableStyle:
    rows: str = "auto"
    """A key of TABLE_ROWS."""
    width: str = "page"
    """A key of TABLE_WIDTHS."""
    paper: bool = True
    """Whether the published figures are shown, where there are any."""
    caption: str = ""
    """Plain text that goes before the words on what the figures are."""
    label: str = ""

    def __post_init__(self) -> None:
        if re.search(r"[^A-Za-z0-9:._/+-]", self.label):
            raise ShiftlensError(f"A LaTeX label takes letters, digits and :._/+- and not {self.label!r}.")


@dataclass(frozen=True)
class _Entry:
    code: str
    letters: float
    """How wide it is."""
    below: str = ""
    """The published figure."""


def latex(tally: Tally, style: TableStyle) -> str:
    table, points = tally.table(paper=style.paper), _POINTS[style.width]
    entries = [
        [_entry(table, row, column) for column in range(len(cells))] for row, cells in enumerate(table.cells)
    ]
    tasks = list(table.column_names)
    if table.ranks:
        tasks.append("Mean rank")
        for row, text in zip(entries, table.rank_texts(), strict=True):
            row.append(_Entry(text, len(text)))
    layouts = {
        "methods": _blocks("Method", table.row_names, tasks, entries, points),
        "tasks": _blocks("Task", tasks, table.row_names, list(zip(*entries, strict=True)), points),
    }
    caption = " ".join(filter(None, (style.caption, table.caption, BEST_IS_BOLD)))
    float_name = "table*" if style.width == "both" else "table"
    lines = [
        r"% In the preamble: \usepackage{booktabs,graphicx}",
        rf"\begin{{{float_name}}}[tp]",
        rf"\caption{{{_escaped(caption)}}}",
        rf"\label{{{style.label or f'tab:{tally.study.protocol.name}'}}}",
        r"\medskip\centering\small\setlength{\tabcolsep}{4pt}",
        r"\resizebox*{!}{\ifdim\totalheight>.82\textheight.82\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        *(layouts.get(style.rows) or min(layouts.values(), key=len)),
        rf"\end{{{float_name}}}",
    ]
    return "\n".join([*lines, ""])


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(character, character) for character in " ".join(text.split()))


def _entry(table: ScoreTable, row: int, column: int) -> _Entry:
    cell = table.cells[row][column]
    mean, _, spread = cell.text(table.spread, table.percent).partition(" ± ")
    if 0 < cell.count < table.trials:
        small = f"±{spread} ({cell.count} of {table.trials})" if spread else f" (1 of {table.trials})"
    else:
        small = f"±{spread}" if spread else ""
    code = rf"\textbf{{{_escaped(mean)}}}" if (row, column) in table.best else _escaped(mean)
    if small:
        code += rf"\,{{\scriptsize {_escaped(small)}}}"
    below = "" if cell.paper is None else rf"{{\scriptsize ({_escaped(cell.paper_text())})}}"
    return _Entry(code, len(mean) + len(small), below)


def _heading(name: str, letters: float) -> _Entry:
    lines = textwrap.wrap(name.replace("=", "= "), max(12, int(letters)), break_long_words=False) or [""]
    lines = [line.replace("= ", "=") for line in lines]
    code = r"\\".join(map(_escaped, lines))
    return _Entry(
        rf"\begin{{tabular}}[b]{{@{{}}c@{{}}}}{code}\end{{tabular}}" if len(lines) > 1 else code,
        1.15 * max(map(len, lines)),
    )


def _blocks(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    entries: Sequence[Sequence[_Entry]],
    points: float,
) -> list[str]:
    """The lines of one tabular. Columns that do not fit go on below, under headings of their own."""
    widths = [max(entry.letters for entry in column) for column in zip(*entries, strict=True)]
    headings = [_heading(name, width) for name, width in zip(columns, widths, strict=True)]
    usual = sum(max(width, heading.letters) for width, heading in zip(widths, headings, strict=True)) / len(
        widths
    )
    names = [textwrap.wrap(name, _NAME_LETTERS, break_long_words=False) or [""] for name in rows]
    room = _MOST_SHRINKING * points - _LETTER * max(len(part) for name in names for part in name) - _GAP
    blocks = math.ceil(len(columns) / max(1, int(room / (_LETTER * usual + _GAP))))
    size = math.ceil(len(columns) / blocks)

    def line(first: str, codes: Sequence[str]) -> str:
        return " & ".join([first, *codes, *[""] * (size - len(codes))]) + r" \\"

    lines = [rf"\begin{{tabular}}{{l{'c' * size}}}"]
    for start in range(0, len(columns), size):
        block = slice(start, start + size)
        lines += [
            r"\midrule[\heavyrulewidth]" if start else r"\toprule",
            line(corner, [h.code for h in headings[block]]),
            r"\midrule",
        ]
        for (name, *rest), row in zip(names, entries, strict=True):
            lines.append(line(_escaped(name), [entry.code for entry in row[block]]))
            below = [entry.below for entry in row[block]]
            for part in rest or ([""] if any(below) else []):
                lines[-1] += "[-2pt]"
                lines.append(line(f"~{_escaped(part)}", below))
                below = []
    return [*lines, r"\bottomrule", r"\end{tabular}}}"]
