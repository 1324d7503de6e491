"""What the import preview shows of a table."""

from scipy import sparse

from ..job import Job
from ..role import Role
from ..table import Table, cell_text
from .parts import Part

_MOST_CLASSES = 200
_PREVIEW_ROWS = 12
_PREVIEW_EDGE = 30
_MOST_LISTED_COLUMNS = 20_000


def show_table(job: Job, table: Table) -> None:
    """Keep the first rows, so that they show even if a question stops the reading."""
    contents = job.contents
    width = min(table.width, _MOST_LISTED_COLUMNS)
    contents.columns = [table.name(at) for at in range(width)]
    named = {at for at in table.texts if at < width}
    contents.worded = [at for at in sorted(named) if table.words(at).any()]
    contents.shown = sorted(
        {*range(width)[:_PREVIEW_EDGE], *range(width)[-_PREVIEW_EDGE:], *sorted(named)[:_PREVIEW_EDGE]}
    )
    corner = table.numbers[:_PREVIEW_ROWS][:, contents.shown]
    contents.first_rows = [
        [
            (table.texts[at][row] if at in table.texts else None) or cell_text(value, digits=7)
            for at, value in zip(contents.shown, values, strict=True)
        ]
        for row, values in enumerate((corner.toarray() if sparse.issparse(corner) else corner).tolist())
    ]


def show_parts(job: Job, parts: list[Part]) -> None:
    show_table(job, parts[0].matrix.table)
    job.contents.roles = parts[0].roles
    if (labels := parts[0].annotations.labels) is not None and Role.LABEL not in parts[0].roles.values():
        job.contents.first_labels = [cell_text(label) for label in labels[:_PREVIEW_ROWS].tolist()]
    labelled = (part.annotations.labels for part in parts if part.annotations.labels is not None)
    seen = {value for own in labelled for value in own[:: len(own) // 20_000 + 1].tolist()}
    job.contents.classes = (
        sorted(filter(None, set(map(cell_text, seen)))) if len(seen) <= _MOST_CLASSES else []
    )
