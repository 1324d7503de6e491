"""The flags that say how files are read, shared by every command that takes feature files."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path

from .._core import Domain, Progress, ShiftlensError, Sureness, folded, listed
from .._reading import (
    Column,
    LabelUnclear,
    NeedsChoice,
    Reading,
    ReadOptions,
    anchored,
    pinned,
    read_alike,
    read_beside,
    relative_to_data,
)
from .guard import guard

Reader = Callable[[Path, ReadOptions, Progress], tuple[ReadOptions, Reading]]


@dataclass(frozen=True, eq=False)
class Loaded:
    path: Path
    options: ReadOptions
    """The options that held for this file."""
    reading: Reading
    domains: list[Domain]
    """Those picked by FILE::DOMAIN, or all."""


def _column_or_none(text: str) -> Column | bool:
    return False if text.lower() == "none" else text


def _delimiter(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}.get(text.lower(), text)


def add_reader_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading files",
        "What is not set is decided by rule. FILE::DOMAIN picks one domain of a file that holds several. "
        "A COLUMN is a name, first, last, or a number from 1.",
    )
    add = group.add_argument
    add("--variable", metavar="NAME", help="the matrix of features in a MATLAB, NumPy or HDF5 file")
    add("--sheet", metavar="NAME", help="the one sheet of a workbook to read")
    add("--orientation", choices=("rows", "columns"), help="whether samples are rows or columns")
    add("--label", metavar="COLUMN", type=_column_or_none, help="the label column or variable, or none")
    add(
        "--label-file", metavar="FILE", help="a file with a label for each sample of the first file or source"
    )
    add(
        "--domain-column",
        metavar="COLUMN",
        type=_column_or_none,
        help="what names each row's domain, or none",
    )
    add("--drop", metavar="COLUMN", action="append", default=[], help="leave a column out; repeatable")
    add("--keep", metavar="COLUMN", action="append", default=[], help="a feature that looks like an id")
    for flag, meaning in (
        ("--as-number", "a feature of numbers, in which any word is a gap"),
        ("--as-category", "a feature of categories, though they may be numbers"),
        ("--time", "when each row was measured: a date, a batch number, or a year, a month and so on"),
        ("--model-output", "your own model's predictions or probabilities"),
    ):
        add(flag, metavar="COLUMN", action="append", default=[], help=f"{meaning}; repeatable")
    add("--id-column", metavar="COLUMN", help="the names of the rows")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 01/02/2031 is in February")
    add(
        "--missing-marks",
        metavar="MARK",
        action="append",
        default=[],
        help="what else stands for a gap, such as -999, or depth=0 for one column; repeatable",
    )
    add(
        "--rules", type=int, default=ReadOptions.rules, metavar="N", help="2 reads as projects of format 2 do"
    )
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", metavar="N", type=int, help="rows above the table and its header")
    add("--delimiter", metavar="CHARACTER", type=_delimiter, help="between cells: a character, tab or space")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="of a text file, such as cp1252")
    add(
        "--unlabelled",
        metavar="MARK",
        action="append",
        default=[],
        help="a label that stands for none, such as -1; repeatable",
    )
    add(
        "--categories",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="whether text columns of recurring values are used as features; --drop leaves out one",
    )
    add(
        "--missing",
        choices=("error", "drop", "impute"),
        default="error",
        help="at a missing or infinite value: stop (the default), drop its row, or use its column's median",
    )
    add("--image-shape", metavar="HxW", help="each row is a picture of this size, such as 28x28; or none")
    add("--text", metavar="COLUMN", type=_column_or_none, help="prose to encode in place of the numbers")
    add(
        "--pictures",
        metavar="COLUMN|FOLDER",
        type=_column_or_none,
        help="the column that names each row's image, or the folder that holds a feature file's images",
    )
    add(
        "--encoder",
        metavar="NAME|PATH",
        help="for images dinov2 (the default; downloads 88 MB), sift or an .onnx file; for text minilm (the "
        "default for English; 91 MB), multilingual (for the rest; 480 MB), tfidf or ngrams; or a folder "
        "with a default model's files",
    )


def reader_options(arguments: argparse.Namespace) -> ReadOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(ReadOptions)}
    return anchored(ReadOptions(**given))


def load_files(
    specs: Sequence[str], arguments: argparse.Namespace, progress: Progress, *, needs_labels: bool = True
) -> list[Loaded]:
    """Files that are to be used together, read alike. Sources come first."""
    paths = [_split(spec)[0] for spec in specs]
    files = [
        load_named(spec, arguments, progress, later=paths[at + 1 :], needs_labels=needs_labels)
        for at, spec in enumerate(specs)
    ]
    task = getattr(arguments, "task", "auto")
    alike = read_alike([(file.path, file.options, file.reading) for file in files], progress, task=task)
    if task == "regression" and needs_labels and files[0].options.label is None:
        _check_for_a_number(alike[0][2].domains[0])
    arguments.loaded_files = [
        Loaded(path, options, reading, _picked(reading, _split(spec)[1], path))
        for spec, (path, options, reading) in zip(specs, alike, strict=True)
    ]
    return arguments.loaded_files


def load_named(
    spec: str,
    arguments: argparse.Namespace,
    progress: Progress,
    reader: Reader | None = None,
    *,
    later: Sequence[Path] = (),
    needs_labels: bool = True,
) -> Loaded:
    """Read FILE or FILE::DOMAIN. The flags must fit the first file of a command.

    A later file may lack what the flags name, as an unlabelled target lacks the label column.
    """
    path, wanted = _split(spec)
    earlier: list[Loaded] = vars(arguments).setdefault("loaded_files", [])
    options = reader_options(arguments)
    if options.label_file is not None:
        is_first = not earlier or earlier[0].path == path
        label_file = relative_to_data(Path(options.label_file), path) if is_first else None
        options = replace(options, label_file=label_file)
    task, others = getattr(arguments, "task", "auto"), earlier[0].domains if earlier else ()
    reader = reader or partial(read_beside, others=others, later=later, task=task, is_strict=not earlier)
    try:
        try:
            options, reading = reader(path, options, progress)
        except LabelUnclear as question:
            if needs_labels or not question.columns:
                raise
            options, reading = reader(path, replace(options, label=False), progress)
    except NeedsChoice as choice:
        if task == "regression" and isinstance(choice, LabelUnclear) and choice.numeric:
            raise _which_number(path.name, choice.numeric) from choice
        raise ShiftlensError(_with_flags(choice)) from choice
    guard(arguments, [path, *reading.paths()])
    earlier.append(Loaded(path, pinned(options, reading), reading, _picked(reading, wanted, path)))
    return earlier[-1]


def _check_for_a_number(source: Domain) -> None:
    """Where nothing was found to predict, or only words by a guess."""
    header, names = source.provenance.header, source.feature_names or ()
    if header is None or header.sureness > Sureness.GUESSED or source.provenance.encoding or not names:
        return
    is_named = source.y is None and not {"y", "target"}.isdisjoint(map(folded, names))
    if not is_named and (source.y is None or (header.label and source.y.dtype == object)):
        raise _which_number(source.name, names)


def _which_number(owner: str, columns: Sequence[str]) -> ShiftlensError:
    likeliest = list(dict.fromkeys([columns[-1], *columns]))
    return ShiftlensError(
        f"Which column of {owner} is the number to predict? Add --label with one of {listed(likeliest, 12)}."
    )


def _split(spec: str) -> tuple[Path, str]:
    file, mark, wanted = spec.rpartition("::")
    return (Path(file), wanted) if mark and not Path(spec).exists() else (Path(spec), "")


def _with_flags(choice: NeedsChoice) -> str:
    flag = "--" + choice.option.replace("_", "-")
    flags = [f"{flag} {'none' if value is False else value}" for value in choice.answers.values()]
    if choice.option == "encoding":
        flags = [f"{own} ({caption})" for own, caption in zip(flags, choice.answers, strict=True)]
    return f"{choice.question} Add {' or '.join(flags)}."


def _picked(reading: Reading, wanted: str, path: Path) -> list[Domain]:
    if not wanted:
        return reading.domains
    key = folded(wanted)
    picked = [domain for domain in reading.domains if folded(domain.name) == key]
    picked = picked or [domain for domain in reading.domains if folded(domain.name).endswith(f" {key}")]
    if len(picked) != 1:
        names = listed((domain.name for domain in reading.domains), 20)
        raise ShiftlensError(f"{path.name} has no single domain called {wanted!r}. It holds {names}.")
    return picked


def only_domain(target: Loaded) -> Domain:
    if len(target.domains) > 1:
        names = listed(domain.name for domain in target.domains)
        raise ShiftlensError(
            f"{target.path} holds several domains: {names}. Pick the target as FILE::DOMAIN."
        )
    return target.domains[0]
