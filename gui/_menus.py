"""The menu bar, built from a list of commands. It knows nothing of what they do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMainWindow, QMenu, QWidget


@dataclass(frozen=True)
class Command:
    text: str
    act: Callable[[], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Listing:
    """A sub-menu whose commands are found each time that it opens."""

    text: str
    commands: Callable[[], Sequence[Command]]
    when_empty: str = ""


MenuItem = Command | Listing | None
"""None is a separator."""


class Menus:
    def __init__(self, window: QMainWindow, contents: Mapping[str, Sequence[MenuItem]]) -> None:
        self._commands: dict[QAction, Command] = {}
        self.actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        """Both by their text, without the &."""
        bar = window.menuBar()
        assert bar is not None
        for title, items in contents.items():
            menu = self._menu(title, window)
            bar.addMenu(menu)
            for item in items:
                if isinstance(item, Command):
                    action = self.actions[item.text.replace("&", "")] = _action(menu, item)
                    self._commands[action] = item
                elif isinstance(item, Listing):
                    listing = self._menu(item.text, menu)
                    listing.aboutToShow.connect(partial(_fill, listing, item))
                    menu.addMenu(listing)
                else:
                    menu.addSeparator()
        self.refresh()

    def refresh(self) -> None:
        for action, command in self._commands.items():
            action.setEnabled(command.enabled())
            if command.checked is not None:
                action.setChecked(command.checked())

    def shortcuts(self) -> list[str]:
        return [f"{a.shortcut().toString()}: {name}" for name, a in self.actions.items() if a.shortcuts()]

    def _menu(self, title: str, parent: QWidget) -> QMenu:
        menu = self.menus[title.replace("&", "")] = QMenu(title, parent)
        menu.aboutToShow.connect(self.refresh)
        return menu


def _action(menu: QMenu, command: Command) -> QAction:
    action = QAction(command.text, menu)
    action.setShortcuts([QKeySequence(key) for key in command.keys])
    action.setCheckable(command.checked is not None)
    action.triggered.connect(lambda _: command.act())
    menu.addAction(action)
    return action


def _fill(menu: QMenu, listing: Listing) -> None:
    menu.clear()
    for command in listing.commands() or [Command(listing.when_empty, lambda: None, enabled=lambda: False)]:
        _action(menu, command).setEnabled(command.enabled())
