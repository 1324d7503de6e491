"""From a table to its alarms, and from those to its scores and its backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core import Domain, Fixable, Progress, Remedy, ShiftlensError, Update, labelled
from .._pipeline import align
from .._tasks import TASK_KINDS, Task, likely_task, own_predictions
from .alarms import Alarms, find_alarms
from .backtest import Backtest, run_backtest
from .episodes import Episode, find_episodes
from .estimate import Estimate, estimate_scores
from .history import History
from .periods import FEWEST_ROWS, Calendar, cut, reference_of
from .settings import OWN_MODEL, MonitorSettings
from .signals import watched_labels

DEFAULT_MODEL = "extra-trees"


@dataclass(frozen=True, eq=False)
class Monitoring:
    settings: MonitorSettings
    task: Task
    alarms: Alarms
    episodes: Sequence[Episode]
    notes: tuple[str, ...]
    backtest: Backtest | None = None
    """None until ``with_costs``, and where there is nothing to score."""
    estimate: Estimate | None = None

    @property
    def calendar(self) -> Calendar:
        return self.alarms.calendar

    @property
    def reference(self) -> range:
        return self.alarms.reference

    @property
    def pinned_settings(self) -> MonitorSettings:
        """With the periods and the reference as they were chosen, so that a longer table leaves them be."""
        until = self.settings.reference_until or self.calendar.periods[self.reference.stop].name
        return replace(self.settings, every=self.calendar.every, reference_until=until)

    @property
    def latest_alarms(self) -> list[str]:
        """Of the last period that has enough rows to judge."""
        return self.alarms.names(self.alarms.judged[-1])


def watch_columns(domain: Domain, settings: MonitorSettings, task: str, progress: Progress) -> Monitoring:
    """The quick half, which trains nothing. ``task`` may be "auto"."""
    if task != "auto" and task not in TASK_KINDS:
        raise ShiftlensError(f"task must be auto, {' or '.join(TASK_KINDS)}, not {task!r}.")
    progress(Update("Cutting into periods"))
    calendar = cut(domain, settings.every, settings.row_order)
    reference = reference_of(calendar, settings)
    first = calendar.rows_of(reference)
    taught = Domain(domain.name, np.zeros((len(first), 1)), None if domain.y is None else domain.y[first])
    kind = TASK_KINDS[likely_task(task, [taught if labelled(taught).any() else domain])]
    if settings.model not in (choices := ("auto", OWN_MODEL, *kind.learner.built_in())):
        raise Fixable(
            f"The model must be one of {', '.join(choices)}, not {settings.model!r}.",
            Remedy("Let it be chosen", "model", "auto"),
        )
    if domain.provenance.encoding:  # words are counted only once the domains of a run are known
        domain = _encoded(domain, progress)
    periods = [period.rows for period in calendar.periods]
    labels = watched_labels(domain, periods, reference, has_classes=kind.has_classes)
    alarms = find_alarms(domain, calendar, reference, labels, progress)
    notes = [*calendar.notes, *_about_the_periods(alarms)]
    if task == "auto" and not kind.has_classes:
        notes.append("The labels look like a quantity, so they are predicted as numbers.")
    return Monitoring(settings, kind, alarms, find_episodes(alarms), tuple(notes))


def _encoded(domain: Domain, progress: Progress) -> Domain:
    bare = replace(domain, provenance=replace(domain.provenance, categorical={}))
    (ready,), _ = align([bare], progress)
    return replace(ready, provenance=replace(ready.provenance, categorical=domain.provenance.categorical))


def _about_the_periods(alarms: Alarms) -> list[str]:
    calendar, notes = alarms.calendar, []
    sizes = calendar.sizes
    if short := int(np.sum((sizes > 0) & (sizes < FEWEST_ROWS))):
        notes.append(
            f"Of the {calendar.noun}s, {short:,} had under {FEWEST_ROWS} rows and could not be judged."
        )
    if alarms.seasons.doubt(len(sizes))[alarms.raised.any(0)].max(initial=1) > 1.4:
        notes.append("The reference is shorter than a year, so a season may count as a change.")
    return notes


def with_costs(found: Monitoring, progress: Progress) -> Monitoring:
    """The slow half: the score by period, the backtest and the estimate."""
    settings, task, domain = found.settings, found.task, found.alarms.domain
    if not labelled(domain).any():
        return found
    (table,), notes = align([domain], progress)
    is_trained = settings.model not in ("auto", OWN_MODEL)
    learner = task.learner(settings.model if is_trained else DEFAULT_MODEL)
    history = History.of(table, found.calendar, task, learner)
    own = None if is_trained else own_predictions(task, history.classes, table)
    if own is None and settings.model == OWN_MODEL:
        raise Fixable(
            f"{domain.name} has no column with a model's predictions of its labels.",
            Remedy("Train one on the reference", "model", "auto"),
        )
    backtest = run_backtest(history, found.alarms, own, settings.label_delay, progress)
    if backtest is None:
        return replace(found, notes=(*found.notes, "The reference has no labels, so no model is trained."))
    if own is not None:
        notes.append("If your model was trained on the reference, its score there is too good.")
    estimate = estimate_scores(backtest, found.reference, settings.label_delay, progress)
    return replace(found, notes=(*found.notes, *notes, *backtest.notes), backtest=backtest, estimate=estimate)
