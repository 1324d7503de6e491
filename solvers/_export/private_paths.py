"""Keeping the folders of the user's machine out of what is handed to others."""

import html
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .._core import Domain, listed, shell_command, shell_comment


@dataclass
class DataFolder:
    """The folder from which a report's command is to be run."""

    path: Path
    _strays: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, data: Sequence[Path]) -> "DataFolder":
        """The target's, which comes last; or the one above, if the rest lies beside it."""
        *others, own = (_absolute(path).parent for path in data)
        is_spread = not all(folder.is_relative_to(own) for folder in others)
        is_beside = all(folder.is_relative_to(own.parent) for folder in others) and not _is_personal(
            own.parent
        )
        return cls(own.parent if is_spread and is_beside else own)

    def input(self, path: Path) -> str:
        """One that could be reached only through the user's own folders goes by its name."""
        path = _absolute(path)
        shared = next((own for own in (self.path, *self.path.parents) if path.is_relative_to(own)), None)
        if shared != self.path and (shared is None or _is_personal(shared)):
            self._strays.append(path.name)
            return _harmless(path.name)
        return _harmless(Path(os.path.relpath(path, self.path)).as_posix())

    def output(self, path: Path) -> str:
        path = _absolute(path)
        return _harmless(
            path.relative_to(self.path).as_posix() if path.is_relative_to(self.path) else path.name
        )

    def command(self, words: Sequence[str]) -> str:
        """A command whose paths came from here, with a comment that says where to run it."""
        return f"{shell_command(words)}\n{shell_comment(self._where())}"

    def script(self, code: str) -> str:
        """The same for Python."""
        return f"{code.rstrip()}\n# {self._where()}"

    def _where(self) -> str:
        strays = " ".join(listed(dict.fromkeys(self._strays), 20).split())
        copied = f", with a copy of {strays} in it" if strays else ""
        return f"Run it in the data's folder{copied}."


def _absolute(path: Path) -> Path:
    path = path.expanduser().absolute()
    return path.resolve() if path.name in ("", "..") else path.parent.resolve() / path.name


def _is_personal(folder: Path) -> bool:
    """Whether the way down from it names the user, or the whole of a path."""
    return folder == folder.parent or folder in Path.home().parents


def _harmless(name: str) -> str:
    return f"./{name}" if name.startswith(("-", "~")) else name


def _escaped(text: str) -> str:
    """As Jinja does it."""
    return html.escape(text, quote=False).replace("'", "&#39;").replace('"', "&#34;")


def without_folders(page: str, domains: Iterable[Domain]) -> str:
    """An HTML page without the folders above the domains' files and pictures, wherever a note names them."""
    folders = {Path.home(), Path.cwd()}
    for known in (domain.provenance for domain in domains):
        if known.header is not None and known.header.file is not None:
            folders.add(known.header.file.parent)
        if known.media is not None and known.media.kind == "image":
            folders.update(
                Path(own).absolute().parent for own in set(map(os.path.dirname, known.media.items))
            )
    above = {own for folder in folders for own in (folder, *folder.parents) if own != own.parent}
    spelled = sorted({_escaped(f"{own}{os.sep}") for own in above}, key=len, reverse=True)
    return re.sub(rf"(?<![\w./+=-])({'|'.join(map(re.escape, spelled))})", "", page) if spelled else page
