"""From a path to domains: a format reader says what is stored, and layout rules say which part is what."""

import os
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .._core import Domain, Progress, ShiftlensError, ShiftlensWarning, silent
from .companions import ReadFile, left_open, read_leniently, reread_alike
from .folders import read_archive, read_folder
from .formats.dispatch import read_stored
from .job import IsArchive, Job
from .layouts.assembly import reading_of
from .media.pending import anchored, encoded, encoded_alike
from .options import LATEST_RULES, Column, LabelUnclear, ReadOptions, as_columns, as_image_shape, as_marks
from .report import Contents, Reading

if TYPE_CHECKING:
    import pandas as pd


def load_domains(
    path: "str | os.PathLike[str] | pd.DataFrame",
    *,
    variable: str | None = None,
    sheet: str | None = None,
    orientation: Literal["rows", "columns"] | None = None,
    label: Column | Literal[False] | None = None,
    label_file: str | os.PathLike[str] | None = None,
    domain_column: Column | Literal[False] | None = None,
    drop: Column | Sequence[Column] = (),
    keep: Column | Sequence[Column] = (),
    header: bool | None = None,
    skip_rows: int | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    missing: Literal["error", "drop", "impute"] = "error",
    text: Column | Literal[False] | None = None,
    pictures: Column | os.PathLike[str] | Literal[False] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    unlabelled: Any = (),
    categories: bool = True,
    as_number: Column | Sequence[Column] = (),
    as_category: Column | Sequence[Column] = (),
    time: Column | Sequence[Column] = (),
    day_first: bool | None = None,
    id_column: Column | None = None,
    model_output: Column | Sequence[Column] = (),
    missing_marks: Any = (),
    image_shape: Sequence[int] | str | Literal[False] | None = None,
    rules: int = LATEST_RULES,
) -> list[Domain]:
    """The domains in a file, folder, archive or data frame, with their values as stored.

    An option left at None is decided by rule, and a ShiftlensError names the option where no rule can.
    A column is a name, "first", "last", or a number from 1.

    Parameters
    ----------
    path : path-like or pandas.DataFrame
        A frame is read as its CSV would be. Its domain is called ``attrs["name"]``, or else "table".
    variable, sheet : str, optional
        The one matrix or sheet to read.
    orientation : {"rows", "columns"}, optional
        Which of the two the samples are.
    label, domain_column : column or False, optional
        May also name a variable, or a column of the label file. False is for none.
    label_file : path-like, optional
        Relative to the folder of ``path``. It may label only some rows, by id or by a column "row".
    drop, keep : column or list of columns
        Columns to leave out, and columns to use though they look like ids or a model's outputs.
    header : bool, optional
        Whether the first row names the columns.
    skip_rows : int, optional
        Rows above the table and its header.
    delimiter, decimal, encoding : str, optional
        How text is read.
    missing : {"error", "drop", "impute"}
        At a missing or infinite value: stop, drop the row, or use the column's median.
    text : column or False, optional
        The column of prose to encode, in a table that has numbers too.
    pictures : column, path-like or False, optional
        The column that names each row's image, or the folder that holds the images of a feature file.
    encoder : str or path-like, optional
        "dinov2" (the default for images), "sift", "minilm" (the default for English), "multilingual" (for
        other languages), "tfidf", "ngrams", a folder with a published model's files, or an ONNX file.
    unlabelled : label or list of labels
        Labels that stand for none, such as -1.
    categories : bool
        Whether text columns of recurring values are kept beside ``X``, for runs to use as features.
    as_number, as_category : column or list of columns
        Features that are numbers, in which any word is a gap; and features that are categories.
    time : column or list of columns
        When each row was measured: a date, a count such as a batch number, or a year, a month and so on.
    day_first : bool, optional
        Whether 01/02/2031 is in February. It is asked only where the order of times matters.
    id_column : column, optional
        The names of the rows.
    model_output : column or list of columns
        Your own model's predictions or probabilities. Like a time and an id, they are no features.
    missing_marks : value or list of values
        What else stands for a gap: -999 in any column but the label, or "depth=0" in one.
    image_shape : (height, width) or False, optional
        Of the grey or colour picture that each row is, line by line. It changes only how rows are shown.
    rules : int
        2 for the rules and encoders with which projects of format 2 were read.

    Returns
    -------
    list of Domain

    Examples
    --------
    >>> run1, run2 = load_domains("cells.h5ad", label="cell_type", domain_column="batch")  # doctest: +SKIP
    """
    options = ReadOptions(
        variable=variable,
        sheet=sheet,
        orientation=orientation,
        label=label,
        label_file=None if label_file is None else os.fspath(label_file),
        domain_column=domain_column,
        drop=as_columns(drop),
        keep=as_columns(keep),
        header=header,
        skip_rows=skip_rows,
        delimiter=delimiter,
        decimal=decimal,
        encoding=encoding,
        missing=missing,
        text=text,
        pictures=os.fspath(pictures) if isinstance(pictures, os.PathLike) else pictures,
        encoder=None if encoder is None else os.fspath(encoder),
        unlabelled=as_marks(unlabelled),
        categories=categories,
        as_number=as_columns(as_number),
        as_category=as_columns(as_category),
        time=as_columns(time),
        day_first=day_first,
        id_column=id_column,
        model_output=as_columns(model_output),
        missing_marks=as_marks(missing_marks),
        image_shape=as_image_shape(image_shape),
        rules=rules,
    )
    source = Path(path) if isinstance(path, str | os.PathLike) else path
    read_it: Any = read if isinstance(source, Path) else read_frame
    try:
        reading = read_it(source, anchored(options), silent)
    except LabelUnclear as question:
        if not question.is_faint:  # a target is loaded by itself, and may well have a category and no label
            raise
        reading = left_open(read_it(source, anchored(replace(options, label=False)), silent), question)
        warnings.warn(reading.notes[0], ShiftlensWarning, stacklevel=2)
    for reason in reading.failures:
        warnings.warn(f"Skipped: {reason}", ShiftlensWarning, stacklevel=2)
    return reading.domains


def read(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    """The domains at ``path``, with an account of how they were read. Raises ShiftlensError."""
    return encoded(_read(Job(path.expanduser(), options, progress)), options, progress)


def read_frame(frame: "pd.DataFrame", options: ReadOptions, progress: Progress) -> Reading:
    """As ``read``. Paths in the options and in the cells start from the current folder."""
    from .formats.data_frame import frame_name, frame_table  # files need not wait for pandas

    name = frame_name(frame)
    job = Job(Path(re.sub(r"[/\\.]", "_", name)), options, progress, "data frame", is_file=False)
    return encoded(_shaped(reading_of(job, [frame_table(job, frame)]), options), options, progress)


def read_alike(
    files: Sequence[ReadFile], progress: Progress, settled: Sequence[Domain] = (), task: str = "auto"
) -> list[ReadFile]:
    """Files that were read one by one, with the same label column as each other and as ``settled``."""
    return reread_alike(read, files, progress, settled, task)


def read_beside(
    path: Path,
    options: ReadOptions,
    progress: Progress,
    others: Sequence[Domain],
    later: Sequence[Path] = (),
    *,
    task: str = "auto",
    is_strict: bool = False,
) -> tuple[ReadOptions, Reading]:
    """Read a file that is to be used with ``others`` and ``later`` ones, and return the options that held.

    With ``is_strict``, it must have all that the options name.
    """

    def columns_of_later() -> list[tuple[str, list[str]]]:
        plain = replace(options, label=False, label_file=None)
        return [(own.stem, try_reading(own, plain, progress)[1].filled_columns) for own in later]

    headers = (other.provenance.header for other in others)
    marks = [mark for header in headers if header for mark in header.missing_marks]
    options = replace(options, missing_marks=options.missing_marks or tuple(dict.fromkeys(marks)))
    if options.encoder is None and any(other.provenance.encoding for other in others):
        found, _ = try_reading(path, options, progress)
        options = encoded_alike(options, found, others) if isinstance(found, Reading) else options
    file = read_leniently(read, path, options, progress, others, columns_of_later, is_strict=is_strict)
    ((_, options, reading),) = (
        read_alike([file], progress, others, task) if others or not is_strict else [file]
    )
    return options, reading


def try_reading(
    path: Path, options: ReadOptions, progress: Progress
) -> tuple[Reading | ShiftlensError, Contents]:
    """The reading or what stopped it, and in either case what there is to choose from.

    Pictures and prose are found, and left for ``encoded``.
    """
    job = Job(path.expanduser(), options, progress)
    try:
        return _read(job), job.contents
    except ShiftlensError as error:
        return error.with_traceback(None), job.contents  # the traceback would keep the whole table alive


def try_reading_beside(
    path: Path, options: ReadOptions, progress: Progress, others: Sequence[Domain], task: str = "auto"
) -> tuple[Reading | ShiftlensError, Contents, ReadOptions]:
    """As ``try_reading``, with the label that the file will have beside ``others``, and its options."""

    def unencoded(path: Path, options: ReadOptions, progress: Progress) -> Reading:
        return _read(Job(path.expanduser(), options, progress))

    outcome, contents = try_reading(path, options, progress)
    if not others or not isinstance(outcome, Reading):
        return outcome, contents, options
    ((_, held, reading),) = reread_alike(unencoded, [(path, options, outcome)], progress, others, task)
    return reading, contents if reading is outcome else reading.contents, held


def _read(job: Job) -> Reading:
    job.tick()
    if job.path.is_dir():
        job.path = job.path.resolve() if job.path.name in ("", "..") else job.path
        return _shaped(read_folder(job, job.path, _read_file), job.options)
    try:
        return _shaped(_read_file(job), job.options)
    except IsArchive:
        return _shaped(read_archive(job, _read_file), job.options)


def _read_file(job: Job) -> Reading:
    return reading_of(job, read_stored(job))


def _shaped(reading: Reading, options: ReadOptions) -> Reading:
    if (shape := options.image_shape) is None:
        return reading
    for domain in reading.domains:
        if shape and (width := domain.X.shape[1]) not in (pixels := shape[0] * shape[1], 3 * pixels):
            raise ShiftlensError(
                f"A picture of {shape[0]} x {shape[1]} has {pixels:,} values, or {3 * pixels:,} in colour, "
                f"and the rows of {domain.name} have {width:,}."
            )
    domains = [replace(own, provenance=replace(own.provenance, image_shape=shape)) for own in reading.domains]
    return replace(reading, domains=domains)
