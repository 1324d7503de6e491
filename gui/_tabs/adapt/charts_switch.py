"""In a low window, the plots and the charts under them take turns."""

from PyQt6.QtCore import QEvent, QObject
from PyQt6.QtWidgets import QSizePolicy, QWidget

from ..._look import ToggleButton, is_low
from ..._session import Session


class ChartsSwitch(ToggleButton):
    def __init__(self, session: Session, plots: QWidget, charts: QWidget) -> None:
        super().__init__("Charts", "Show the charts and the rows in place of the plots")
        self._session, self._plots, self._charts = session, plots, charts
        self.toggled.connect(self._arrange)
        session.view_changed.connect(self._arrange)

    def follow_window(self) -> None:
        if (window := self.window()) is not None:
            window.installEventFilter(self)
        self._arrange()

    def eventFilter(self, a0: QObject | None, a1: QEvent | None) -> bool:
        if a1 is not None and a1.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        """The grid of methods has no charts."""
        has_charts = not self._session.view.grid
        take_turns = has_charts and is_low(self)
        self.setVisible(take_turns)
        self._plots.setVisible(not (take_turns and self.isChecked()))
        if (upper := self._plots.parentWidget()) is not None:  # its controls need no more than their lines
            policy = QSizePolicy.Policy.Maximum if self._plots.isHidden() else QSizePolicy.Policy.Preferred
            upper.setSizePolicy(QSizePolicy.Policy.Preferred, policy)
        self._charts.setVisible(self.isChecked() if take_turns else has_charts)
