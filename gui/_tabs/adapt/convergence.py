"""A solver's curves, beside those of pinned runs."""

from dataclasses import asdict, replace

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QWidget

from ....solvers._core import Curves, Progress
from ....solvers._examples import examples
from ....solvers._methods import AS_PRINTED, PRINTED_START, methods
from ....solvers._pipeline import Settings, Trace, trace_of
from ....solvers._project import Document, FileInput, unusual_settings
from ....solvers._views import (
    SCORE,
    Pin,
    Scene,
    in_parts,
    overlaid,
    swing,
    trace_charts,
    trace_so_far,
)
from ..._look import LinkButton, stack, styled
from ..._panels.fields import ChoiceField
from ..._plots.curves import legend_entries
from ..._plots.legend import Legend
from ..._plots.pages import PageView
from ..._text import ElidedLabel
from ..._worker import Worker
from ..._workspace import Workspace
from .small_chart import SmallChart

_KEPT_AS = "pinned"
_AS_PRINTED, _OUR_START = "Algorithm 1 as printed", "Shiftlens's start"
_MOST_PINS = 11
_MILLISECONDS_UNDER_A_HAND = 300


class ConvergencePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._runner = workspace.session, workspace.runner
        self.worker = Worker(self)
        workspace.watch(self.worker)
        self._third = "objective"
        self._pace, self._is_behind = QTimer(self), False
        self._pace.setSingleShot(True)
        self._pace.setInterval(_MILLISECONDS_UNDER_A_HAND)
        self._pace.timeout.connect(lambda: self._is_behind and self.follow())
        self.charts, self.legend = PageView(self._make_chart), Legend(most_rows=4)
        self.legend.setAccessibleName("Pinned runs")
        self.pin = LinkButton("+ Pin this run", "Keep its curves here, to compare the next runs with")
        self.unpin = LinkButton(tip="Click a run's name to hide it")
        self.printed = LinkButton(tip="Solve again from the other start, and set its curves beside these")
        self.third = ChoiceField({})
        self.third.setAccessibleName("Third chart")
        self.third.setToolTip("What the last chart shows")
        self.sentence = styled(ElidedLabel(lines=3), scale=0.92, muted=True)
        self.sentence.setContentsMargins(6, 0, 4, 0)
        pinning = stack(self.pin, self.unpin, across=True, gap=10)
        pinning.addStretch(1)
        side = QWidget()
        side.setLayout(column := stack(self.third, pinning, self.printed, self.legend, gap=2))
        column.addStretch(1)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance(f"+ {_AS_PRINTED}") + 30)
        self.setLayout(stack(stack(self.charts, side, across=True, grow=0), self.sentence, grow=0, gap=0))
        self.pin.clicked.connect(self._pin_this)
        self.unpin.clicked.connect(self._unpin)
        self.printed.clicked.connect(self._pin_other_start)
        self.third.edited.connect(self._choose_third)
        self.legend.toggled.connect(self.refresh)
        self._runner.state_changed.connect(self._enable)

    @property
    def pins(self) -> list[Pin]:
        """Those of the data on screen."""
        subject = _subject(self._runner.scene_document)
        return [pin for pin in self._all_pins() if pin.subject == subject]

    def showEvent(self, a0: QShowEvent | None) -> None:
        super().showEvent(a0)
        self.refresh()

    def follow(self) -> None:
        """While a slider or a cloud is dragged, the points come first and the curves are drawn less often."""
        is_dragged = self._session.gesture is not None
        if is_dragged and self._pace.isActive():
            self._is_behind = True
            return
        self.refresh()
        if is_dragged:
            self._pace.start()

    def refresh(self) -> None:
        scene, self._is_behind = self._runner.scene, False
        if scene is None or not self.isVisible():
            return
        trace, pins = trace_so_far(scene), self.pins
        own = trace_charts(trace)
        self._list(pins, overlaid(own, pins).get("objective"))
        hidden = self.legend.switched_off
        shown = [replace(pin, lines={}) if row in hidden else pin for row, pin in enumerate(pins, 1)]
        charts = overlaid(own, shown)
        first = [charts.pop(key) for key in ("residuals", SCORE) if key in charts]
        if not pins:
            charts |= in_parts(own)
        self.third.offer({key: chart.title for key, chart in charts.items()})
        third = self._third if self._third in charts else "objective"
        self.third.show_value(third)
        for view in self.charts.views:
            view.is_named_elsewhere = bool(pins)  # pyright: ignore[reportAttributeAccessIssue]
        self.charts.show_charts([*first, charts[third]] if charts else [])
        self.sentence.setText(self._sentence(scene, trace, pins))
        self._enable()

    def _make_chart(self) -> SmallChart:
        return SmallChart(
            "The curves start with the first whole iteration.", is_named_elsewhere=bool(self.pins)
        )

    def _list(self, pins: list[Pin], chart: Curves | None) -> None:
        if chart is not None:
            self.legend.show_entries(legend_entries(chart))
        self.legend.setVisible(bool(pins))
        self.unpin.setVisible(bool(pins))
        self.unpin.setText("Unpin hidden" if self.legend.switched_off - {0} else "Unpin all")

    def _sentence(self, scene: Scene, trace: Trace, pins: list[Pin]) -> str:
        if any(pin.name.startswith((_AS_PRINTED, _OUR_START)) for pin in pins[-1:]):
            return PRINTED_START
        if not scene.scoring.has_truth:
            return "The target has no labels to score by, so nothing here says which iteration predicts best."
        lost = [each for each in scene.history if each.number not in trace.scores]
        kept = {frame.iteration.number for frame in scene.frames if frame.snapshot}
        if kept and (count := sum(each.number not in kept for each in lost)):
            return f"To save memory, {count} of {len(scene.history)} iterations were not kept or scored."
        fall = swing(trace) if scene.result else ""
        return fall or "Click a curve to go to that iteration. Target labels serve for scoring only."

    def _enable(self) -> None:
        settings, is_done = self._runner.scene_document.settings, self._runner.result is not None
        entry = methods().get(settings.method)
        own = {each.name for each in entry.parameters} if entry and not entry.origin else set()
        self.printed.setVisible(own >= AS_PRINTED.keys())
        self.printed.setText(
            f"+ {_OUR_START if settings.parameters.get('start') == 'paper' else _AS_PRINTED}"
        )
        for button in (self.pin, self.printed):
            button.setEnabled(is_done)

    def _choose_third(self, key: str, _: object) -> None:
        self._third = key
        self.refresh()

    def _pin_this(self) -> None:
        if (scene := self._runner.finished_scene) is None:
            return
        document, trace = self._runner.scene_document, trace_so_far(scene)
        name = _name(document)
        if not scene.scoring.has_truth or len(trace.scores) == len(trace.history):
            self._add(Pin.of(name, _subject(document), trace))
        else:
            self._pin_anew(name, document)

    def _pin_other_start(self) -> None:
        document = self._session.document
        parameters = dict(document.settings.parameters)
        if parameters.get("start") == "paper":
            name, parameters = _OUR_START, {k: v for k, v in parameters.items() if k not in AS_PRINTED}
        else:
            name, parameters = _AS_PRINTED, parameters | AS_PRINTED
        self._pin_anew(name, document.with_settings(parameters=parameters))

    def _pin_anew(self, name: str, document: Document) -> None:
        experiment = document.experiment(self._session.data)
        assert experiment is not None

        def solve(progress: Progress) -> Pin:
            return Pin.of(name, _subject(document), trace_of(experiment, progress))

        self.worker.submit(solve, self._add)

    def _add(self, pin: Pin) -> None:
        others = [each for each in self._all_pins() if (each.name, each.subject) != (pin.name, pin.subject)]
        self._keep([*others[1 - _MOST_PINS :], pin])

    def _unpin(self) -> None:
        pins = self.pins
        gone = [pin for row, pin in enumerate(pins, 1) if row in self.legend.switched_off] or pins
        self._keep([pin for pin in self._all_pins() if pin not in gone])

    def _all_pins(self) -> list[Pin]:
        return list(Pin.all_in(self._session.kept.get(_KEPT_AS, ())))

    def _keep(self, pins: list[Pin]) -> None:
        self._session.keep(_KEPT_AS, list(map(asdict, pins)))
        self.refresh()


def _name(document: Document) -> str:
    """What sets it apart, and the method."""
    settings = document.settings
    if (example := document.example) and settings.preprocess == examples()[example.name].settings.get(
        "preprocess"
    ):
        document = replace(document, settings=replace(settings, preprocess=Settings.preprocess))
    return f"{settings.method_title}: {unusual_settings(document) or 'defaults'}"


def _subject(document: Document) -> str:
    """Runs on an example's other sliders compare; those of other domains or another task do not."""
    origins = [
        s.origin.path.name if isinstance(s.origin, FileInput) else s.origin.name for s in document.used_slots
    ]
    names = [f"{origin}::{slot.name}" for origin, slot in zip(origins, document.used_slots, strict=True)]
    return " ".join([document.settings.task_kind.key, *names])
