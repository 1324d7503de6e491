"""A desktop entry, an icon and a file type, by freedesktop.org's specifications."""

import os
import re
from pathlib import Path

from platformdirs.unix import Unix

from .launcher import (
    APP_ID,
    MIME_TYPE,
    PROJECT_KIND,
    SUMMARY,
    announce,
    delete,
    start_words,
    write,
    write_icon,
)

PLACE = "the applications menu"
_FILE_TYPE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{PROJECT_KIND}</comment>
    <icon name="{APP_ID}"/>
    <glob pattern="*.shiftlens"/>
  </mime-type>
</mime-info>
"""


def _share() -> Path:
    return Unix().user_data_path


def entry() -> Path:
    return _share() / f"applications/{APP_ID}.desktop"


def _files() -> list[Path]:
    share = _share()
    return [
        entry(),
        share / f"icons/hicolor/512x512/apps/{APP_ID}.png",
        share / f"mime/packages/{APP_ID}.xml",
    ]


def add() -> list[Path]:
    menu_entry, icon, file_type = files = _files()
    words = start_words()
    keys = {
        "Type": "Application",
        "Name": "Shiftlens",
        "GenericName": "Domain adaptation",
        "Comment": SUMMARY,
        "TryExec": words[0],  # the entry hides once its environment is deleted
        "Exec": " ".join([*map(_argument, words), "%F"]),
        "Icon": APP_ID,
        "Terminal": "false",
        "Categories": "Science;DataVisualization;",
        "MimeType": f"{MIME_TYPE};",
        "StartupWMClass": "Shiftlens",
    }
    lines = (f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") for key, value in keys.items())
    write_icon(icon)
    write(file_type, _FILE_TYPE)
    write(menu_entry, "\n".join(["[Desktop Entry]", *lines, ""]))
    _announce()
    return files


def remove() -> list[Path]:
    if deleted := delete(_files()):
        _announce()
    return deleted


def _argument(word: str) -> str:
    if re.fullmatch(r"[\w./+-]+", word):
        return word
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return f'"{escaped}"'


def _announce() -> None:
    announce("update-mime-database", _share() / "mime")
    announce("update-desktop-database", entry().parent)
    if (icons := _share() / "icons/hicolor").is_dir():
        os.utime(icons)  # a cache of icons is trusted while it is newer than this folder
