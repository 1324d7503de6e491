"""Other people's methods: from an installed package's entry point, or from a file that the user names."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from .._core import ShiftlensError, describe, words
from .base import Method
from .from_skada import title_of
from .registry import METHODS, MethodEntry

ENTRY_POINTS = "shiftlens.methods"


@cache
def _installed() -> dict[str, str]:
    """Registers the entry points once. Gives, by id, why any could not be loaded."""
    broken = {}
    for point in metadata.entry_points(group=ENTRY_POINTS):
        try:
            kind = point.load()
            origin = f"the package {point.dist.name if point.dist else point.module}"
            _register({point.name: _entry(kind, origin, Path(inspect.getfile(kind)).read_bytes())})
        except Exception as error:  # one broken package must not take the other methods with it
            broken[point.name] = (
                f"The plug-in {point.name} ({point.value}) could not be loaded. {describe(error)}"
            )
    return broken


def methods() -> dict[str, MethodEntry]:
    """Every method that can run now, by id."""
    _installed()
    return METHODS


def broken_plugins() -> list[str]:
    return list(_installed().values())


def method_entry(method_id: str) -> MethodEntry:
    if method_id not in METHODS and method_id not in methods():
        unknown = f"There is no method {method_id!r}. Choose from: {', '.join(METHODS)}."
        raise ShiftlensError(_installed().get(method_id, unknown))
    return METHODS[method_id]


def load_plugin(path: Path, code: bytes | None = None) -> list[str]:
    """Run the file, or ``code`` in its place, and register each Method that it defines. Gives their ids."""
    code = path.read_bytes() if code is None else code
    module = ModuleType(f"shiftlens_plugin_{hashlib.sha256(code).hexdigest()[:12]}")
    module.__file__ = str(path.absolute())
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, module.__file__, "exec"), vars(module))
        entries = {
            "-".join(words(name)): _entry(kind, module.__file__, code)
            for name, kind in vars(module).items()
            if isinstance(kind, type)
            and kind.__module__ == module.__name__
            and issubclass(kind, Method)
            and not inspect.isabstract(kind)
            and not name.startswith("_")
        }
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == module.__file__
        ]
        where = f", line {lines[-1]}" if lines else ""
        raise ShiftlensError(f"Cannot load {path.name}{where}: {type(error).__name__}: {error}") from error
    if not entries:
        raise ShiftlensError(f"{path.name} defines no subclass of Method with an adapt method.")
    _register(entries)
    return list(entries)


def plugin_files() -> dict[Path, bytes]:
    """The loaded files, for another process to load too."""
    return {Path(entry.origin): entry.code for entry in METHODS.values() if Path(entry.origin).is_absolute()}


def _entry(kind: Any, origin: str, code: bytes) -> MethodEntry:
    if not (isinstance(kind, type) and issubclass(kind, Method)):
        raise ShiftlensError(f"{kind!r} is no subclass of Method.")
    entry = MethodEntry(title_of(method := kind()), kind)
    entry.origin, entry.code = origin, code
    for parameter in entry.parameters:
        parameter.check(method.get_params()[parameter.name])
    return entry


def _register(entries: Mapping[str, MethodEntry]) -> None:
    """A plug-in that is loaded again replaces itself, so that it can be edited while the window is open."""
    for method_id in entries:
        if method_id in METHODS and not METHODS[method_id].origin:
            raise ShiftlensError(
                f"The id {method_id!r} belongs to a built-in method. Rename the plug-in's class."
            )
    METHODS.update(entries)
