"""The form that edits a benchmark's protocol."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import joblib
from PyQt6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PyQt6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QStyle,
    QWidget,
)

from ....solvers._benchmark import (
    CLASS_SETS,
    PROTOCOLS,
    TASKS,
    Execution,
    Protocol,
    parse_count,
    parse_numbers,
)
from ....solvers._core import Domain
from ....solvers._methods import AUTO, methods
from ....solvers._models import CLASSIFIERS, REGRESSORS
from ....solvers._pipeline import RECIPES
from ..._qt import signal
from ..._text import rich
from ..._theme import VisibleTicks

W = TypeVar("W", bound=QWidget)
_VALUE = Qt.ItemDataRole.UserRole


class CheckList(QListWidget):
    """Values with a tick each, as tall as its first few."""

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setItemDelegate(VisibleTicks(self))
        self.fill([])

    def fill(self, entries: Sequence[tuple[str, str, object, bool]]) -> None:
        """Each entry is a text, a tooltip, a value and its tick."""
        self.clear()
        for text, tip, value, ticked in entries:
            item = QListWidgetItem(text)
            item.setToolTip(rich(tip))
            item.setData(_VALUE, value)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            self.addItem(item)
        row_height = max(self.sizeHintForRow(0), self.fontMetrics().height())
        self.setFixedHeight(
            row_height * min(max(2, len(entries)), self._most_rows) + 2 * self.frameWidth() + 2
        )

    def ticked(self) -> list[Any]:
        items = filter(None, map(self.item, range(self.count())))
        return [item.data(_VALUE) for item in items if item.checkState() == Qt.CheckState.Checked]


class ProtocolForm(QWidget):
    changed = signal()

    def __init__(self, protocol: Protocol) -> None:
        super().__init__()
        self._base = protocol
        self._loaded: tuple[Domain, ...] = ()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 6, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.blockSignals(True)
        self._add_what_runs()
        self._add_splits_and_scoring()
        self._add_execution()
        self.reset_button = QPushButton("Reset the protocol")
        self.reset_button.setToolTip("Undo every edit to this protocol")
        self.reset_button.clicked.connect(lambda: self.show_protocol(self._base))
        self._form.addRow(self.reset_button)
        self.show_protocol(protocol)

    def show_protocol(self, protocol: Protocol, base: Protocol | None = None) -> None:
        """``base`` is what it was edited from."""
        self._base = base or protocol
        self.blockSignals(True)
        self._list(protocol.methods)
        numbers = protocol.predicts_numbers
        for field, applies in (
            (self.classifier_box, not numbers),
            (self.C, not numbers),
            (self.classes_box, not numbers and protocol.name in PROTOCOLS),
            (self.regressor_box, numbers),
        ):
            self._form.setRowVisible(field, applies)
        for field, side in ((self.source_rows, "Source"), (self.target_rows, "Target")):
            if isinstance(label := self._form.labelForField(field), QLabel):
                label.setText(f"{side} labels" if numbers else f"{side} / class")
        self._list_metrics(protocol.metrics)
        for name in ("tasks", "preprocess", "classifier", "regressor", "classes", "metric"):
            box: QComboBox = getattr(self, f"{name}_box")
            box.setCurrentIndex(box.findData(getattr(protocol, name)))
        for name in ("trials", "pca", "folds", "seed"):
            getattr(self, name).setValue(getattr(protocol, name))
        self.shared_classes.setValue(round(100 * protocol.shared_classes))
        self.source_rows.setText(str(protocol.source_per_class or "all"))
        self.target_rows.setText("/".join(map(str, protocol.target_per_class)))
        self.C.setText("/".join(f"{C:g}" for C in protocol.C))
        for line in (self.target_rows, self.C):
            line.setCursorPosition(0)
        self.parameters.setPlainText("\n".join(protocol.assignments()))
        self.split_files.setText(protocol.split_files)
        self.background.setText(protocol.background or "")
        self._form.setRowVisible(self.background, protocol.background is not None)
        self.blockSignals(False)
        self._edited()

    def _list_metrics(self, metrics: Mapping[str, str]) -> None:
        if self.metric_box.currentData() not in metrics:
            with QSignalBlocker(self.metric_box):
                self.metric_box.clear()
                for name, text in metrics.items():
                    self.metric_box.addItem(text[0].upper() + text[1:], name)

    def list_methods(self) -> None:
        """Again once a plug-in has been loaded."""
        self._list(self.methods.ticked())
        self.parameters.setToolTip(rich(_parameter_help()))

    def _list(self, ticked: Sequence[str]) -> None:
        contenders = map(self._base.contender, dict.fromkeys([*ticked, *self._base.methods, *methods()]))
        self.methods.fill(
            [(c.title, methods()[c.settings.method].summary, c.name, c.name in ticked) for c in contenders]
        )

    def protocol(self) -> Protocol:
        """As edited. Raises ShiftlensError where a field cannot be read."""
        edited = replace(
            self._base,
            methods=tuple(self.methods.ticked()),
            tasks=self.tasks_box.currentData(),
            trials=self.trials.value(),
            source_per_class=parse_count(self.source_rows.text()),
            target_per_class=parse_numbers(self.target_rows.text(), int, "Target / class"),
            preprocess=self.preprocess_box.currentData(),
            pca=self.pca.value(),
            classifier=self.classifier_box.currentData(),
            regressor=self.regressor_box.currentData(),
            C=parse_numbers(self.C.text(), float, "C"),
            metric=self.metric_box.currentData(),
            classes=self.classes_box.currentData(),
            shared_classes=self.shared_classes.value() / 100,
            folds=self.folds.value(),
            seed=self.seed.value(),
            parameters={},
            split_files=self.split_files.text().strip(),
            background=None if self._base.background is None else self.background.text().strip(),
        ).with_parameters([line for line in self.parameters.toPlainText().splitlines() if line.strip()])
        edited.check()
        return edited

    def execution(self) -> Execution:
        return Execution(self.jobs.value(), self.scheduler.text().strip(), self.fresh.isChecked())

    def show_domains(self, domains: tuple[Domain, ...], unticked: Collection[str] = ()) -> None:
        if domains != self._loaded or unticked:
            left_out = {*self._loaded} - {*self.chosen_domains()} | {d for d in domains if d.name in unticked}
            self._loaded = domains
            self.domains.fill([(d.name, d.name, at, d not in left_out) for at, d in enumerate(domains)])

    def chosen_domains(self) -> tuple[Domain, ...]:
        return tuple(self._loaded[index] for index in self.domains.ticked())

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        """Scrolling the form must not change the field that passes under the pointer."""
        if (
            a1 is not None
            and a1.type() == QEvent.Type.Wheel
            and isinstance(a0, QWidget)
            and not a0.hasFocus()
        ):
            a1.ignore()
            return True
        return False

    def _add_what_runs(self) -> None:
        self.tasks_box = self._choice(
            "Tasks",
            "Which domains adapt to which. The sources and the target are those marked in the window.",
            TASKS,
        )
        self.domains = self._wide("Domains", "The domains that take part, with all their rows.", CheckList(4))
        self.methods = self._wide(
            "Methods", "The methods to compare. Drag one to reorder them.", CheckList(9)
        )
        self.methods.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        for entries in (self.domains, self.methods):
            entries.itemChanged.connect(self._edited)
        if model := self.methods.model():
            model.rowsMoved.connect(self._edited)

    def _add_splits_and_scoring(self) -> None:
        self.trials = self._number("Trials", "Random splits of each task. All methods share them.", 1, 1000)
        self.source_rows = self._line(
            "Source / class",
            "Labelled source rows a class: a number, all, or auto for the papers' 8 from DSLR and Webcam and "
            "20 from any other domain.",
        )
        self.target_rows = self._line(
            "Target / class", "Labelled target rows a class. A list such as 5/10/15 makes a task of each."
        )
        self.classes_box = self._choice(
            "Classes", "Partial or open set: each trial draws classes that one side goes without.", CLASS_SETS
        )
        self.shared_classes = self._number("Shared", "The share of the classes that both sides keep.", 1, 99)
        self.shared_classes.setSuffix("%")
        recipes = {AUTO: "Automatic"} | {name: recipe.title for name, recipe in RECIPES.items()}
        self.preprocess_box = self._choice("Preprocess", "Applied to each domain on its own.", recipes)
        classifiers = {name: entry.title for name, entry in CLASSIFIERS.items()}
        self.classifier_box = self._choice("Classifier", "Trained on the adapted rows.", classifiers)
        self.C = self._line("C", "The classifier's price of an error. A list such as 1/8 is cross-validated.")
        regressors = {name: entry.title for name, entry in REGRESSORS.items()}
        self.regressor_box = self._choice("Regressor", "Trained on the adapted rows.", regressors)
        self.metric_box = self._choice("Metric", "What the table shows of the test rows.", {})
        self.background = self._line("Background", "A class that is trained, but left out of MAP.", "none")
        self.parameters = self._wide("Parameters", _parameter_help(), QPlainTextEdit())
        self.parameters.setPlaceholderText("gfk.n_components=20")
        self.parameters.setTabChangesFocus(True)
        self.parameters.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self.parameters.textChanged.connect(self._edited)
        self.folds = self._number("Folds", "Of the cross-validation, which sees only training rows.", 2, 100)
        self.pca = self._number("PCA", "First reduce the features to this many.", 0, 100_000)
        self.pca.setSpecialValueText("off")
        self.seed = self._number("Seed", "Another seed draws other splits.", 0, 2**31 - 1)
        self.split_files = self._line(
            "Split files", "A folder of published splits, a file a pair.", "random splits"
        )
        if style := self.style():
            icon = style.standardIcon(QStyle.StandardPixmap.SP_DirOpenIcon)
            if browse := self.split_files.addAction(icon, QLineEdit.ActionPosition.TrailingPosition):
                browse.setToolTip("Choose the folder")
                browse.triggered.connect(self._browse)

    def _add_execution(self) -> None:
        cores = joblib.cpu_count()
        self.jobs = self._number("Processes", "Trials that run at once. The results are the same.", 1, cores)
        self.jobs.setValue(cores)
        self.scheduler = self._line(
            "Dask", "A Dask scheduler's address, to run the trials there.", "this computer"
        )
        self.fresh = QCheckBox("Run finished trials again")
        self.fresh.setToolTip(
            "Finished trials are kept, and used again while data and settings are the same."
        )
        self._form.addRow(self.fresh)

    def _edited(self) -> None:
        if self.signalsBlocked():
            return
        classes = self.classes_box.currentData()
        self._form.setRowVisible(self.shared_classes, classes != "all")
        self._list_metrics(replace(self._base, classes=classes).metrics)
        self.domains.setEnabled(self.tasks_box.currentData() != "last")
        self.C.setEnabled(CLASSIFIERS[self.classifier_box.currentData()].uses_C)
        self.changed.emit()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Folder of split files", self.split_files.text()):
            self.split_files.setText(folder)

    def _row(self, label: str, tip: str, field: W) -> W:
        field.setToolTip(rich(tip))
        field.setAccessibleName(label)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        QObject.installEventFilter(field, self)
        self._form.addRow(label, field)
        return field

    def _wide(self, label: str, tip: str, field: W) -> W:
        field.setToolTip(rich(tip))
        field.setAccessibleName(label)
        self._form.addRow(QLabel(label))
        self._form.addRow(field)
        return field

    def _choice(self, label: str, tip: str, options: Mapping[str, str]) -> QComboBox:
        box = QComboBox()
        for value, text in options.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(self._edited)
        return self._row(label, tip, box)

    def _number(self, label: str, tip: str, least: int, most: int) -> QSpinBox:
        box = QSpinBox()
        box.setRange(least, most)
        box.valueChanged.connect(self._edited)
        return self._row(label, tip, box)

    def _line(self, label: str, tip: str, placeholder: str = "") -> QLineEdit:
        line = QLineEdit()
        line.setPlaceholderText(placeholder)
        line.textChanged.connect(self._edited)
        return self._row(label, tip, line)


def _parameter_help() -> str:
    known = [
        f"{name}: {', '.join(p.name for p in e.parameters)}" for name, e in methods().items() if e.parameters
    ]
    return "\n".join(["METHOD.NAME=VALUE, one a line. A list such as 2/4/8 is cross-validated.", "", *known])
