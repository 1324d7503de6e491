"""shiftlens-cli monitor."""

import argparse
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from .._core import Domain, Progress, ShiftlensError, check_report_name, listed
from .._export import (
    advised_model,
    change_table,
    monitoring_facts,
    period_table,
    policy_table,
    write_monitoring_report,
)
from .._monitor import (
    POLICIES,
    UNITS,
    Monitoring,
    MonitorSettings,
    read_for_monitoring,
    tell,
    watch_columns,
    with_costs,
)
from .._pipeline import Settings
from .._project import (
    SUFFIX,
    Document,
    FileInput,
    Project,
    Role,
    Slot,
    Watched,
    identify,
    load_project,
    resolve,
    save_project,
)
from .._reading import Reading, ReadOptions, read
from .guard import Writes, guard
from .reading import add_reader_arguments, load_named
from .task import add_task_argument
from .terminal import Report, table

ALARM_STATUS = 3
"""1 is for errors, and 2 for wrong flags."""


def _every(text: str) -> str | int:
    return int(text) if text.isdecimal() else text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="one table with a time, or a project")
    add(
        "--every",
        type=_every,
        metavar="PERIOD",
        help=f"{', '.join(UNITS)}, value (each batch number), or a number of rows (default: auto)",
    )
    add("--row-order", action="store_true", default=None, help="take the order of the rows for the time")
    add(
        "--reference-until",
        metavar="DATE",
        help="the reference ends before it (default: after a year or two)",
    )
    add("--reference-from", metavar="DATE", help="the reference begins there")
    add(
        "--classifier",
        "--regressor",
        dest="model",
        metavar="ID",
        help="the model to train (default: own, if the table has its outputs, or else extra-trees)",
    )
    add("--label-delay", type=int, metavar="N", help="the periods that pass before a period's labels come")
    add_task_argument(parser)
    add("--check", action="store_true", help=f"exit with {ALARM_STATUS} if the latest period has an alarm")
    add("--report", action=Writes, metavar="FILE.html", help="one page for someone without Shiftlens")
    add("--model", dest="model_file", action=Writes, metavar="FILE.npz", help="the advised model, for apply")
    add("--policy", choices=tuple(POLICIES), help="save this one's model in place of the advised one's")
    add("--save", action=Writes, metavar="P.shiftlens", help="keep the table and these settings as a project")
    add_reader_arguments(parser)


def _from_project(arguments: argparse.Namespace, progress: Progress) -> tuple[Project, Slot, Domain]:
    """Its table may well have grown since."""
    project = load_project(path := Path(arguments.file))
    resolved = resolve(project.document, {}, progress)
    guard(arguments, [path, *resolved.document.paths()])
    if (slot := Watched.of(project.kept).slot(resolved.document, resolved.data)) is None:
        raise ShiftlensError(f"{path.name} has no table.")
    return replace(project, document=resolved.document), slot, resolved.document.domain(slot, resolved.data)


def _from_file(arguments: argparse.Namespace, progress: Progress) -> tuple[Project, Slot, Domain]:
    def reader(path: Path, options: ReadOptions, progress: Progress) -> tuple[ReadOptions, Reading]:
        whole, row_order = path == Path(arguments.file), bool(arguments.row_order)
        return read_for_monitoring(
            partial(read, path, progress=progress), options, whole=whole, row_order=row_order
        )

    loaded = load_named(arguments.file, arguments, progress, reader)
    domain, *others = loaded.domains
    if others:
        names = listed(own.name for own in loaded.domains)
        raise ShiftlensError(f"{loaded.path} holds several domains: {names}. Pick one as FILE::DOMAIN.")
    origin = FileInput(loaded.path, loaded.options, "")
    if arguments.save:  # only a project needs its hash
        origin = identify(loaded.path, loaded.options, loaded.reading, progress)
    slot = Slot(origin, loaded.reading.domains.index(domain), domain.name, Role.SOURCE)
    return Project(Document((slot,), Settings(task=arguments.task))), slot, domain


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    check_report_name(arguments.report)
    is_project = Path(arguments.file).suffix.lower() == SUFFIX
    project, slot, domain = (_from_project if is_project else _from_file)(arguments, progress)
    given = {field.name: getattr(arguments, field.name) for field in fields(MonitorSettings)}
    watched = Watched.of(project.kept)
    settings = replace(
        watched.settings, **{name: value for name, value in given.items() if value is not None}
    )
    task = project.document.settings.task if arguments.task == "auto" else arguments.task
    found = with_costs(watch_columns(domain, settings, task, progress), progress)
    read_notes = [
        note for loaded in getattr(arguments, "loaded_files", ()) for note in loaded.reading.all_notes
    ]
    found = replace(found, notes=(*read_notes, *found.notes))
    written, problems = _write(found, slot.origin if isinstance(slot.origin, FileInput) else None, arguments)
    if arguments.save:
        kept = Watched(found.pinned_settings, watched.table).kept_in(project.kept)
        save_project(replace(project, kept=kept), arguments.save)
        written.append(f"Wrote the project to {arguments.save}")
    tables = (period_table(found), change_table(found), policy_table(found))
    parts = ["\n".join(tell(found).lines), *(table([own.header, *own.rows]) for own in tables if own.rows)]
    parts.append("\n".join([*(f"Note: {note}" for note in found.notes), *written]))
    status = ALARM_STATUS if arguments.check and found.latest_alarms else 0
    return Report("\n\n".join(filter(None, parts)), monitoring_facts(found), problems, status=status)


def _write(
    found: Monitoring, file: FileInput | None, arguments: argparse.Namespace
) -> tuple[list[str], list[str]]:
    """A line for each file, and the reasons for any that could not be written."""
    written, backtest = [], found.backtest
    if arguments.report:
        write_monitoring_report(found, file, arguments.report)
        written.append(f"Wrote the report to {arguments.report}")
    if not arguments.model_file:
        return written, []
    if backtest and backtest.is_own and not arguments.policy and backtest.advice in ("keep", None):
        return [*written, "No model was written, as the advice is to keep your own."], []
    try:
        notes = advised_model(found, arguments.policy).save(arguments.model_file)
    except ShiftlensError as error:  # the alarms are still worth printing
        return written, [str(error)]
    return [*written, " ".join([f"Wrote the model to {arguments.model_file}.", *notes])], []
