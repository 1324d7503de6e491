"""An application bundle in the user's own Applications folder."""

import platform
import plistlib
import shlex
import shutil
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from xml.parsers.expat import ExpatError

from .._core import ShiftlensError
from .launcher import APP_ID, MIME_TYPE, PROJECT_KIND, announce, start_words, write, write_icon

PLACE = "your Applications folder"
_BUNDLE_ID = f"local.{APP_ID}"
_PROJECT_ID = f"{_BUNDLE_ID}.project"
_REGISTER = (
    "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)


def entry() -> Path:
    return Path.home() / "Applications/Shiftlens.app"


def add() -> list[Path]:
    bundle = entry()
    if bundle.exists() and not _is_ours(bundle):
        raise ShiftlensError(f"{bundle} is another program's. Move or rename it, and try again.")
    description = {
        "CFBundlePackageType": "APPL",
        "CFBundleIdentifier": _BUNDLE_ID,
        "CFBundleName": "Shiftlens",
        "CFBundleExecutable": "Shiftlens",
        "CFBundleIconFile": "Shiftlens.icns",
        "CFBundleShortVersionString": metadata.version("shiftlens"),
        "NSHighResolutionCapable": True,
        # A script has no architecture, so it would be started under Rosetta, where the wheels do not load.
        "LSArchitecturePriority": [platform.machine()],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": PROJECT_KIND,
                "CFBundleTypeRole": "Editor",
                "CFBundleTypeIconFile": "Shiftlens.icns",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [_PROJECT_ID],
            }
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _PROJECT_ID,
                "UTTypeDescription": PROJECT_KIND,
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {
                    "public.filename-extension": ["shiftlens"],
                    "public.mime-type": MIME_TYPE,
                },
            }
        ],
    }
    write(bundle / "Contents/Info.plist", plistlib.dumps(description).decode())
    write_icon(bundle / "Contents/Resources/Shiftlens.icns")
    # With exec, Python is the process to which the Finder sends the files to open.
    write(
        script := bundle / "Contents/MacOS/Shiftlens", f'#!/bin/sh\nexec {shlex.join(start_words())} "$@"\n'
    )
    script.chmod(0o755)
    announce(_REGISTER, "-f", bundle)
    return [bundle]


def remove() -> list[Path]:
    if not _is_ours(bundle := entry()):
        return []
    announce(_REGISTER, "-u", bundle)
    shutil.rmtree(bundle)
    return [bundle]


def _is_ours(bundle: Path) -> bool:
    with suppress(OSError, ValueError, ExpatError):
        description = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
        return description.get("CFBundleIdentifier") == _BUNDLE_ID
    return False
