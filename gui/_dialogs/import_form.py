"""The controls of the import preview: one for each reading option."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from ...solvers._core import ShiftlensError, folded
from ...solvers._encoders import Offer
from ...solvers._reading import (
    Column,
    Contents,
    Layout,
    ReadOptions,
    Role,
    as_columns,
    as_image_shape,
    relative_to_data,
)
from .._qt import signal
from .._text import plain_label, rich
from .._theme import VisibleTicks
from .import_media import about_encoder

_CAPTIONS = {
    "encoder": "Enc&oder",
    "text": "&Text to encode",
    "pictures": "P&ictures",
    "variable": "&Variable",
    "sheet": "S&heet",
    "orientation": "&Samples are",
    "label": "&Labels",
    "label_file": "Label &file",
    "unlabelled": "&Unlabelled is",
    "domain_column": "&Domains by",
    "missing": "&Missing values",
    "day_first": "D&ates",
    "header": "H&eader row",
    "delimiter": "Se&parator",
    "decimal": "Decimal mar&k",
    "encoding": "Character e&ncoding",
}
_ENCODINGS = ("utf-8", "utf-16-le", "cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949")
_FIXED_CHOICES: dict[str, dict[Any, str]] = {
    "orientation": {"rows": "rows", "columns": "columns"},
    "missing": {"error": "Ask", "drop": "Drop their rows", "impute": "Impute the column's median"},
    "day_first": {True: "day first", False: "month first"},
    "header": {True: "yes", False: "no"},
    "delimiter": {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"},
    "decimal": {".": "point", ",": "comma"},
    "encoding": {name: name for name in _ENCODINGS},
}
# These make another table of the file, in which the columns chosen so far mean nothing.
_RESHAPING = ("variable", "sheet", "orientation", "header", "delimiter")
_MARKS = {
    "": "What the rules decide",
    "as_number": "A number",
    "as_category": "A category",
    "time": "The time",
    "id_column": "The id",
    "model_output": "My model's output",
    "drop": "Unused",
}
_BROWSING_TITLES = {
    "label_file": "Choose the file of labels",
    "encoder": "Choose the model",
    "pictures": "Choose the folder of pictures",
}
_BROWSE = ...
_BROWSE_FOLDER = object()


class ImportForm(QWidget):
    changed = signal(object)
    """The ReadOptions after an edit."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._options = ReadOptions()
        self._columns: list[Column] = []
        self._roles: dict[int, Role] = {}
        self._described: list[str] = []
        self._values: dict[str, list[Any]] = {}
        self._form = QFormLayout()
        self.boxes = {option: self._add_box(option) for option in _CAPTIONS}
        self.encoder_note = plain_label()
        self.encoder_note.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self._form.insertRow(1, self.encoder_note)
        self.skip_rows = QSpinBox()
        self.skip_rows.setRange(-1, 100_000)
        self.skip_rows.setSpecialValueText("Automatic")
        self.skip_rows.setKeyboardTracking(False)
        self.skip_rows.valueChanged.connect(lambda rows: self._set(skip_rows=None if rows < 0 else rows))
        self._form.addRow("Skip &rows", self.skip_rows)
        self.missing_marks = QLineEdit()
        self.missing_marks.setPlaceholderText("Such as -999; depth=0")
        self.missing_marks.editingFinished.connect(self._set_missing_marks)
        place = list(_CAPTIONS).index("missing") + 2  # below it, with the encoder's note above
        self._form.insertRow(place, "Also missin&g", self.missing_marks)
        self.image_shape = QLineEdit()
        self.image_shape.setPlaceholderText("Automatic; or such as 28x28, or none")
        self.image_shape.editingFinished.connect(self._set_image_shape)
        self._form.addRow("Pi&xels a row", self.image_shape)
        self.use = QComboBox()
        self.use.addItems(_MARKS.values())
        self.use.activated.connect(lambda index: self._mark(list(_MARKS)[index]))
        self._use_row = QWidget()
        marking = QFormLayout(self._use_row)
        marking.setContentsMargins(0, 0, 0, 0)
        marking.addRow("Selected &columns are", self.use)
        self.search = QLineEdit()
        self.search.setPlaceholderText("Find a column")
        self.search.setAccessibleName("Find a column")
        self.search.textChanged.connect(self._filter)
        self.features = QListWidget()
        self.features.setItemDelegate(VisibleTicks(self.features))
        self.features.setAccessibleName("Columns used as features")
        self.features.setUniformItemSizes(True)
        self.features.setMinimumHeight(70)
        self.features.itemChanged.connect(self._toggle)
        self.features.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.features.itemSelectionChanged.connect(self._show_mark)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(self._form)
        self._column_list = (
            plain_label("Columns used as features"),
            self.search,
            self.features,
            self._use_row,
        )
        for widget in self._column_list:
            layout.addWidget(widget, 1000 * (widget is self.features))
        layout.addStretch(1)

    def _add_box(self, option: str) -> QComboBox:
        box = QComboBox()
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(24)
        box.activated.connect(lambda index: self._choose(option, self._values[option][index]))
        self._form.addRow(_CAPTIONS[option], box)
        return box

    def show_state(self, options: ReadOptions, contents: Contents, layout: Layout | None) -> None:
        """Offer what ``contents`` has, with ``options`` selected and the rules' own choices named."""
        self._options, self._roles = options, dict(contents.roles)
        uses = Counter(map(folded, contents.columns))
        columns = [name if uses[folded(name)] == 1 else at for at, name in enumerate(contents.columns, 1)]
        sources = {False: "None"} | {name: name for name in contents.vectors}
        sources |= dict(zip(columns, contents.columns, strict=True))
        self._described = contents.described if options.label_file else []
        sources |= {name: f"{name} (label file)" for name in self._described}
        choices: dict[str, dict[Any, str]] = _FIXED_CHOICES | {
            "variable": {name: name for name in contents.matrices},
            "sheet": {name: name for name in contents.sheets},
            "label": sources,
            "label_file": {_BROWSE: "Choose…"},
            "unlabelled": {(): "A blank label"}
            | {(name,): f"A blank label, or {name}" for name in contents.classes},
            "domain_column": sources,
        }
        decided = dict(contents.decided)
        if layout is not None:
            decided |= {"orientation": layout.orientation, "label": layout.labels or "none"}
            decided |= {"domain_column": layout.split or "none"}
        for option, own in choices.items():
            self._fill(option, self.boxes[option], own, decided.get(option))
        with QSignalBlocker(self.skip_rows):
            self.skip_rows.setValue(-1 if options.skip_rows is None else options.skip_rows)
        self.missing_marks.setText("; ".join(options.missing_marks))
        shape = options.image_shape
        self.image_shape.setText("{}x{}".format(*shape) if shape else "" if shape is None else "none")
        has_cells = contents.is_text or bool(contents.sheets)
        for is_shown, widgets in (
            (bool(contents.matrices) or options.variable is not None, [self.boxes["variable"]]),
            (len(contents.sheets) > 1 or options.sheet is not None, [self.boxes["sheet"]]),
            (bool(contents.classes or options.unlabelled), [self.boxes["unlabelled"]]),
            (Role.TIME in contents.roles.values(), [self.boxes["day_first"]]),
            (has_cells, [self.boxes["header"], self.boxes["decimal"], self.skip_rows]),
            (contents.is_text, [self.boxes["delimiter"], self.boxes["encoding"]]),
        ):
            for widget in widgets:
                self._form.setRowVisible(widget, is_shown)
        self._list_columns(columns, contents.columns)
        self._show_mark()

    def show_media(self, contents: Contents, encoders: list[Offer], *, is_encoded: bool) -> None:
        """After ``show_state``. ``encoders`` are those that suit the rows' pictures or prose."""
        options, decided = self._options, contents.decided
        named = {False: "None"} | {contents.columns[at]: contents.columns[at] for at in contents.worded}
        own = {_BROWSE: "Your own ONNX image model…", _BROWSE_FOLDER: "A model in a folder…"}
        captions = {offer.option: offer.title for offer in encoders}
        default = next(iter(captions.values()), None) if is_encoded else "none"
        self._fill("encoder", self.boxes["encoder"], captions | own, default)
        self._fill("text", self.boxes["text"], named, decided.get("text", "none"))
        folder = {_BROWSE_FOLDER: "In a folder…"}
        self._fill("pictures", self.boxes["pictures"], named | folder, decided.get("pictures", "none"))
        chosen = (offer for offer in encoders if is_encoded and options.encoder in (None, offer.option))
        self.encoder_note.setText(next(map(about_encoder, chosen), ""))
        is_table = bool(contents.columns) or not is_encoded
        shown = dict.fromkeys(("orientation", "label", "label_file", "domain_column", "pictures"), is_table)
        shown |= {"missing": not is_encoded, "text": bool(contents.worded) or options.text is not None}
        shown |= {"encoder": bool(encoders) or options.encoder is not None}
        shown["pictures"] &= "text" not in decided
        for option, is_shown in shown.items():
            self._form.setRowVisible(self.boxes[option], is_shown)
        for field in (self.missing_marks, self.image_shape):
            self._form.setRowVisible(field, not is_encoded)
        self._form.setRowVisible(self.encoder_note, bool(self.encoder_note.text()))
        for widget in self._column_list:
            widget.setVisible(is_table)

    def _fill(self, option: str, box: QComboBox, choices: Mapping[Any, str], decided: Any) -> None:
        value = getattr(self._options, option)
        automatic = "Automatic"
        if value is None and decided is not None:
            automatic += f": {_FIXED_CHOICES.get(option, {}).get(decided, decided)}"
        entries = {**({} if option in ("missing", "unlabelled") else {None: automatic}), **choices}
        entries.setdefault(value, ", ".join(value) if isinstance(value, tuple) else str(value))
        self._values[option] = list(entries)
        box.clear()
        box.addItems(entries.values())
        box.setCurrentIndex(self._values[option].index(value))
        box.setToolTip(rich(box.currentText()))

    def _list_columns(self, columns: list[Column], names: list[str]) -> None:
        with QSignalBlocker(self.features):
            if columns != self._columns:  # otherwise the list keeps its place
                self._columns = columns
                self.features.clear()
                self.features.addItems(names)
                self._filter()
            for at, item in enumerate(self._items()):
                role = self._roles.get(at)
                item.setText(f"{names[at]} ({role})" if role else names[at])
                is_used = role in (None, Role.CATEGORY)
                item.setCheckState(Qt.CheckState.Checked if is_used else Qt.CheckState.Unchecked)

    def _items(self) -> list[QListWidgetItem]:
        return [item for at in range(self.features.count()) if (item := self.features.item(at)) is not None]

    def _filter(self) -> None:
        wanted = self.search.text().casefold()
        for item in self._items():
            item.setHidden(wanted not in item.text().casefold())

    def _toggle(self, item: QListWidgetItem) -> None:
        at = self.features.row(item)
        column, role, options = self._columns[at], self._roles.get(at), self._options
        # The options may name this column otherwise, as by its number, so they are restated from the roles.
        dropped = [
            self._columns[other]
            for other, role in self._roles.items()
            if role == Role.DROPPED and other != at
        ]
        kept = [other for other in options.keep if other != column]
        if item.checkState() == Qt.CheckState.Unchecked:
            self._roles[at] = Role.DROPPED
            self._set(**self._unmarked([at]) | {"drop": (*dropped, column), "keep": tuple(kept)})
            return
        self._roles.pop(at, None)
        freed = (
            {Role.LABEL: {"label": False}, Role.DOMAIN: {"domain_column": False}}.get(role, {})
            if role
            else {}
        )
        is_by_rule = role not in (None, Role.DROPPED, Role.DOMAIN)
        keep = (*kept, column) if is_by_rule else tuple(kept)
        self._set(**self._unmarked([at]) | {"drop": tuple(dropped), "keep": keep}, **freed)

    def _selected(self) -> list[int]:
        return sorted(self.features.row(item) for item in self.features.selectedItems())

    def _named(self, option: str, places: list[int]) -> tuple[list[Column], list[Column]]:
        """The columns of an option that are at ``places``, and its others. It may name them in any way."""
        last = len(self._columns) - 1
        ends = {0: ["first"], last: ["last"]}
        names = {
            folded(str(name)) for at in places for name in (self._columns[at], at + 1, *ends.get(at, ()))
        }
        columns = as_columns(getattr(self._options, option))
        own = [column for column in columns if folded(str(column)) in names]
        return own, [column for column in columns if column not in own]

    def _unmarked(self, places: list[int]) -> dict[str, Any]:
        rest = {option: tuple(self._named(option, places)[1]) for option in (*filter(None, _MARKS), "keep")}
        return rest | {"id_column": next(iter(rest["id_column"]), None)}

    def _show_mark(self) -> None:
        selected = self._selected()
        marks = (at for at, option in enumerate(_MARKS) if option and self._named(option, selected[:1])[0])
        self.use.setCurrentIndex(next(marks, 0))
        self.use.setEnabled(bool(selected))

    def _mark(self, option: str) -> None:
        places = self._selected()
        changes, columns = self._unmarked(places), [self._columns[at] for at in places]
        if option and columns:
            changes[option] = columns[0] if option == "id_column" else (*changes[option], *columns)
            changes |= {own: None for own in ("label", "domain_column") if self._named(own, places)[0]}
        self._set(**changes)

    def _set_missing_marks(self) -> None:
        marks = tuple(filter(None, map(str.strip, re.split(r";|,\s|,(?=-)", self.missing_marks.text()))))
        if marks != self._options.missing_marks:
            self._set(missing_marks=marks)

    def _set_image_shape(self) -> None:
        try:
            shape = as_image_shape(self.image_shape.text().strip() or None)
        except ShiftlensError as error:
            QToolTip.showText(
                self.image_shape.mapToGlobal(self.image_shape.rect().bottomLeft()), rich(str(error))
            )
            return
        if shape != self._options.image_shape:
            self._set(image_shape=shape)

    def _choose(self, option: str, value: Any) -> None:
        if value is _BROWSE or value is _BROWSE_FOLDER:
            self.boxes[option].setCurrentIndex(self._values[option].index(getattr(self._options, option)))
            self._browse(option, is_folder=value is _BROWSE_FOLDER)
        elif value != getattr(self._options, option):
            named = ("label", "domain_column", "keep", *filter(None, _MARKS))
            afresh = {name: getattr(ReadOptions, name) for name in named} if option in _RESHAPING else {}
            leaves_file = option == "label" and value not in self._described
            self._set(**afresh, **({"label_file": None} if leaves_file else {}), **{option: value})

    def _browse(self, option: str, *, is_folder: bool) -> None:
        def adopt(chosen: str) -> None:
            if option == "label_file":
                self._set(label=None, label_file=relative_to_data(Path(chosen), self._path))
            else:
                self._set(**{option: chosen})

        dialog = QFileDialog(self, _BROWSING_TITLES[option], str(self._path.parent))
        dialog.setFileMode(QFileDialog.FileMode.Directory if is_folder else QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(adopt)
        dialog.open()

    def _set(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self.changed.emit(self._options)
