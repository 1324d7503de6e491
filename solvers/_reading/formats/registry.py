"""Every file format. One line here has it read by the window, the commands and ``load_domains``.

A file is known by its content, whatever its name, and goes to the first line that recognises it.
"""

import re

from ..job import IsArchive
from .base import Format, Probe, Refused, starts
from .svmlight import is_svmlight
from .tabbed_prose import holds_prose

_HDF5 = rb"(.{512})?\x89HDF\r\n\x1a\n"
_MATLAB = rb"MATLAB \d|.{124}(\0\x01IM|\x01\0MI)|[\x00-\x34]\0\0\0.{8}[\0\1]\0\0\0[\x02-\x40]\0\0\0[A-Za-z]"
_ARFF = re.compile(r"(?:\s|%[^\n]*\n)*+@(relation|attribute)\s", re.IGNORECASE)
_PICKLE = "a Python pickle, which could run code and is never loaded; save the arrays with numpy.savez"


def _is_npz(probe: Probe) -> bool:
    has_only_arrays = bool(probe.members) and all(name.endswith(".npy") for name in probe.members)
    return has_only_arrays and probe.job.path.suffix.lower() != ".zip"


def _is_workbook(probe: Probe) -> bool:
    is_zipped = any(name.startswith("xl/workbook.") or name == "content.xml" for name in probe.members)
    return is_zipped or probe.start.startswith(b"\xd0\xcf\x11\xe0")


def _is_torch(probe: Probe) -> bool:
    return any(name.endswith("/data.pkl") for name in probe.members)


FORMATS: tuple[Format | Refused, ...] = (
    Refused("empty", lambda probe: not probe.start),
    Format("HDF5", starts(_HDF5), "hdf5"),
    Format("MATLAB", starts(_MATLAB), "matlab"),
    Format("NumPy", starts(rb"\x93NUMPY"), "npy"),
    Format("NumPy archive", _is_npz, "npz"),
    Format("Parquet", starts(rb"PAR1\x15"), "parquet"),
    Format("workbook", _is_workbook, "workbook"),
    Refused(f"a PyTorch file, that is, {_PICKLE}", _is_torch),
    Refused("an archive", starts(rb"PK\x03\x04|PK\x05\x06|.{257}ustar"), IsArchive),
    Refused(_PICKLE, starts(rb"\x80[\x02-\x05]|\(dp\d+\n|\(lp\d+\n|cnumpy\.")),
    Refused(
        "an image; open the folder that holds it",
        starts(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*"),
    ),
    Refused("a PDF document, not a feature file", starts(rb"%PDF")),
    Refused(
        "a web page or XML, not a feature file; its download may have failed",
        starts(rb"(?i)\s*<(!doctype|html|\?xml)"),
    ),
    Refused(
        "a Git LFS pointer, not the data; fetch that with git lfs pull", starts(rb"version https://git-lfs")
    ),
    Refused("JSON, which is not read as features; save the table as CSV", starts(rb'\s*(\{\s*"|\[\s*[\[{])')),
    Format("ARFF", lambda probe: _ARFF.match(probe.opening), "arff"),
    Format("svmlight", lambda probe: is_svmlight(probe.opening), "svmlight"),
    Format("lines of prose", holds_prose, "tabbed_prose"),
    Format("text", lambda probe: True, "text"),
)
