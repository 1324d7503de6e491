"""The column of controls at the window's left."""

from itertools import pairwise

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QPalette
from PyQt6.QtWidgets import (
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from .._workspace import Workspace
from .domains import DomainsPanel
from .example import ExamplePanel
from .method import MethodPanel
from .pipeline import PipelinePanel
from .section import Section


class Sidebar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        session, runner = workspace.session, workspace.runner
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.domains = DomainsPanel(session)
        self.example = ExamplePanel(session)
        self.method = MethodPanel(workspace)
        self.pipeline = PipelinePanel(session, runner)
        self._example_section = Section("Example", self.example)
        sections = self._sections = QWidget()
        column = self._column = QVBoxLayout(sections)
        column.setContentsMargins(8, 6, 8, 2)
        column.setSpacing(8)
        column.addWidget(Section("Domains", self.domains))
        column.addWidget(self._example_section)
        self._method_section = Section("Method", self.method)
        column.addWidget(self._method_section)
        column.addWidget(self.pipeline)
        column.addStretch(1)
        scroll = self._scroll = QScrollArea()
        scroll.setWidget(sections)
        scroll.setWidgetResizable(True)
        scroll.setBackgroundRole(QPalette.ColorRole.Base)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        self.run, self.stop, self.automatic = (
            QPushButton("Run"),
            QPushButton("Stop"),
            QCheckBox("Auto-run"),
        )
        self.run.setToolTip("Adapt with these settings (Ctrl+R)")
        self.stop.setToolTip("Stop all loading and solving (Esc)")
        self.automatic.setToolTip("Run again whenever a setting or a role changes")
        self.automatic.setChecked(runner.automatic)
        self.automatic.toggled.connect(lambda on: setattr(runner, "automatic", on))
        buttons = QHBoxLayout()
        buttons.setContentsMargins(8, 0, 8, 6)
        for widget in (self.run, self.stop, self.automatic):
            widget.setMinimumWidth(50 if widget is not self.automatic else 0)
            buttons.addWidget(widget, int(widget is not self.automatic))
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(scroll)
        whole.addLayout(buttons)
        sections.installEventFilter(self)
        self._fit()
        self.example.rebuilt.connect(self._arrange)
        self.method.rebuilt.connect(self._arrange)
        self._arrange()

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        if a1 is not None and a1.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return False

    def _fit(self) -> None:
        """As wide as its contents need in this font, with room for the scroll bar."""
        bar = self._scroll.verticalScrollBar()
        needed = self._sections.minimumSizeHint().width() + (bar.sizeHint().width() if bar else 0)
        self.setMinimumWidth(max(needed, self.fontMetrics().horizontalAdvance("0" * 35)))

    def add_page_controls(self, title: str, controls: QWidget) -> None:
        """Of a page that has no use for the run's."""
        self.page_controls = Section(title, controls)
        self._column.insertWidget(1, self.page_controls)
        self.page_controls.hide()
        self._arrange()

    def show_run_controls(self, shown: bool) -> None:
        """They are put away beside a page that has methods and a Run button of its own."""
        for widget in (self._method_section, self.pipeline, self.run, self.stop, self.automatic):
            widget.setVisible(shown)

    def _arrange(self) -> None:
        """Fields are made as they are needed, so the tab order has to be set from top to bottom again."""
        self._example_section.header.setText(
            "STUDIO" if self.example.preset.currentIndex() >= 0 else "EXAMPLE"
        )
        self._example_section.setVisible(bool(self.example.fields))
        for first, second in pairwise(_focusable(self)):
            QWidget.setTabOrder(first, second)


def _focusable(part: QWidget | QLayout | None) -> list[QWidget]:
    if isinstance(part, QScrollArea):
        return _focusable(part.widget())
    if isinstance(part, QWidget):
        return [part] if part.focusPolicy() != Qt.FocusPolicy.NoFocus else _focusable(part.layout())
    items = filter(None, map(part.itemAt, range(part.count()))) if part is not None else ()
    return [widget for item in items for widget in _focusable(item.widget() or item.layout())]
