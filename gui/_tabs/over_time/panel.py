"""The tab's controls, which stand in the side bar."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QSpinBox

from ....solvers._core import Domain
from ....solvers._monitor import EACH_VALUE, OWN_MODEL, UNITS, MonitorSettings
from ..._panels.fields import ChoiceField, Form
from ..._qt import signal

if TYPE_CHECKING:
    from ....solvers._monitor import Monitoring

_AS_READ, _ROW_ORDER, _ROWS, _NOTHING = "\0read", "\0order", "\0rows", "\0nothing"
_MOST_OFFERED = 500
_HELP = {
    "Table": "The one to watch",
    "Time": "A date, a batch number, or the order of the rows",
    "Every": "The length of a period",
    "Rows": "In a period",
    "Reference": "The first period of the reference, from which all that is usual is learned",
    "Up to": "The last period of the reference",
    "Predict": "The column of labels",
    "As": "Whether the labels are classes or a quantity",
    "Model": "Whose score is shown: your own model's outputs, or one that is trained on the reference",
    "Labels lag": "The periods that pass before a period's labels come. Retraining waits for them",
}


class OverTimePanel(Form):
    settings_edited = signal(dict)
    reading_edited = signal(dict)
    """Reading options, with which the file is to be read again."""
    reference_edited = signal(int, int)
    table_edited = signal(str)
    task_edited = signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.table, self.time, self.every, self.first, self.last, self.label, self.task, self.model = (
            ChoiceField({}) for _ in range(8)
        )
        self.rows, self.delay = QSpinBox(), QSpinBox()
        self.rows.setRange(5, 10**8)
        self.delay.setRange(0, 999)
        fields = (self.table, self.time, self.every, self.rows, self.first, self.last)
        fields += (self.label, self.task, self.model, self.delay)
        for (title, text), field in zip(_HELP.items(), fields, strict=True):
            self.add(title, text, field)
        for box, name in ((self.rows, "every"), (self.delay, "label_delay")):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda value, name=name: self.settings_edited.emit({name: value}))
        self.table.edited.connect(lambda name, _: self.table_edited.emit(name))
        self.task.edited.connect(lambda task, _: self.task_edited.emit(task))
        self.time.edited.connect(self._time_chosen)
        self.every.edited.connect(
            lambda every, _: self.settings_edited.emit(
                {"every": self.rows.value() if every == _ROWS else every}
            )
        )
        self.label.edited.connect(
            lambda name, _: self.reading_edited.emit({"label": name != _NOTHING and name})
        )
        self.model.edited.connect(lambda model, _: self.settings_edited.emit({"model": model}))
        for end in (self.first, self.last):
            end.edited.connect(self._reference_chosen)

    def _fill(self, field: ChoiceField, titles: Mapping[Any, str], value: Any) -> None:
        """A field with no choice to make is put away."""
        field.offer(titles)
        field.show_value(value)
        self.show_row(field, len(titles) > 1)

    def show_table(
        self, tables: Mapping[str, str], name: str, domain: Domain, settings: MonitorSettings
    ) -> None:
        """What can be told before anything is worked out."""
        known, header = domain.provenance, domain.provenance.header
        is_read = header is not None and header.file is not None
        columns = [
            *(() if known.encoding else domain.feature_names or ())[:_MOST_OFFERED],
            *known.categorical,
        ]
        columns = {own: own for own in columns} if is_read else {}
        self._fill(self.table, tables, name)
        times = {_AS_READ: ", ".join(known.times.columns)} if known.times else {}
        aside = {own: own for own in header.others if own not in times.values()} if header and is_read else {}
        now = _ROW_ORDER if settings.row_order else _AS_READ
        self._fill(self.time, times | {_ROW_ORDER: "Row order"} | aside | columns, now)
        label = header.label if header and domain.y is not None else ""
        labels = ({label: label} if label else {}) | ({_NOTHING: "Nothing"} if columns else {}) | columns
        self._fill(self.label, labels if label or domain.y is None else {}, label or _NOTHING)
        every = {
            "auto": "Automatic",
            **{unit: unit for unit in UNITS},
            EACH_VALUE: "value of the time",
            _ROWS: "so many rows",
        }
        is_by_rows = isinstance(settings.every, int)
        self._fill(self.every, every, _ROWS if is_by_rows else settings.every)
        self.show_row(self.rows, is_by_rows)
        with QSignalBlocker(self.rows), QSignalBlocker(self.delay):
            self.rows.setValue(int(settings.every) if is_by_rows else max(domain.X.shape[0] // 20, 5))
            self.delay.setValue(settings.label_delay)
        self.show_row(self.delay, domain.y is not None)

    def show_found(self, found: "Monitoring | None") -> None:
        if found is None:
            for field in (self.first, self.last, self.task, self.model):
                self._fill(field, {}, None)
            return
        calendar, domain, settings = found.calendar, found.alarms.domain, found.settings
        chosen = f"{calendar.every:,} rows" if isinstance(calendar.every, int) else calendar.every
        chosen = calendar.time.name if chosen == EACH_VALUE else chosen
        self.every.setItemText(0, f"Automatic: {chosen}" if settings.every == "auto" else "Automatic")
        names = dict(enumerate(period.name for period in calendar.periods[:-1]))
        self._fill(self.first, names, found.reference.start)
        self._fill(self.last, names, found.reference.stop - 1)
        has_labels, has_own = domain.y is not None, bool(domain.provenance.outputs)
        could_be_numbers = has_labels and domain.y.dtype.kind in "iuf"
        tasks = {"classification": "Classes", "regression": "Numbers"}
        self._fill(self.task, tasks if could_be_numbers or not found.task.has_classes else {}, found.task.key)
        models = {key: entry.title for key, entry in found.task.learner.built_in().items()}
        models = ({OWN_MODEL: "Your own"} if has_own else {}) | models
        is_own = found.backtest.is_own if found.backtest else has_own
        model = (OWN_MODEL if is_own else "extra-trees") if settings.model == "auto" else settings.model
        self._fill(self.model, models if has_labels else {}, model)

    def _time_chosen(self, choice: str) -> None:
        self.settings_edited.emit({"row_order": choice == _ROW_ORDER})
        if choice not in (_ROW_ORDER, _AS_READ):
            self.reading_edited.emit({"time": (choice,)})

    def _reference_chosen(self) -> None:
        first, last = self.first.currentIndex(), self.last.currentIndex()
        if first > last:  # the other end gives way
            first = last = first if self.sender() is self.first else last
        self.reference_edited.emit(first, last + 1)
