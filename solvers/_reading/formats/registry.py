"""Every file format. One line here has it read by the window, the commands and ``load_domains``.

A file is known by its content, whatever its name, and goes to the first line that recognises it.
"""

import re

from ..job import IsArchive
from .base import Format, Probe, Refused, Test, starts
from .image_list import lists_images
from .svmlight import is_svmlight
from .tabbed_prose import holds_prose

_HDF5 = rb"(.{512})?\x89HDF\r\n\x1a\n"
_MATLAB = rb"MATLAB \d|.{124}(\0\x01IM|\x01\0MI)|[\x00-\x34]\0\0\0.{8}[\0\1]\0\0\0[\x02-\x40]\0\0\0[A-Za-z]"
_ARFF = re.compile(r"(?:\s|%[^\n]*\n)*+@(relation|attribute)\s", re.IGNORECASE)
_PICKLE = "a Python pickle, which could run code and is never loaded; save the arrays with numpy.savez"
_TO_CONVERT = {
    "an R workspace (RData); in R, load it and save the table with write.csv": rb"RD[ABX][23]\n",
    "an R object (RDS); in R, save it with write.csv(readRDS(file), 'table.csv')": rb"X\n\0\0\0[\2\3]",
    "an SPSS file; save it from SPSS as CSV, or open it with pandas.read_spss": rb"\$FL[23]@\(#\)",
    "a SAS file; export it from SAS as CSV, or open it with pandas.read_sas": (
        rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"
    ),
    "an SQLite database; export the table as CSV, or open it with pandas.read_sql": rb"SQLite format 3\0",
    "a DuckDB database; copy the table to Parquet": rb".{8}DUCK.\0\0\0",
    "an Avro file; save it as Parquet": rb"Obj\x01",
    "an ORC file; save it as Parquet, or open it with pandas.read_orc": rb"ORC[\0-\x1f].{0,200}\0",
    "a classic netCDF file; convert it with nccopy -4": rb"CDF[\1\2\5]",
    "packed with Zstandard; unpack it with zstd -d": rb"\x28\xb5\x2f\xfd",
    "a 7-Zip archive; unpack it first": rb"7z\xbc\xaf\x27\x1c",
    "a RAR archive; unpack it first": rb"Rar!\x1a\x07",
}
_JSON = starts(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[\[{])')


def _unless_cut_by_user(test: Test) -> Test:
    """A file for which the user has named a delimiter is a table."""
    return lambda probe: probe.job.options.delimiter in (None, " ") and test(probe)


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
    Format("Feather", starts(rb"ARROW1|FEA1|\xff\xff\xff\xff..\0\0\x10\0\0\0"), "feather", since=3),
    Format("Stata", starts(rb"<stata_dta>|[\x71-\x73][\1\2]\x01\0"), "stata", since=3),
    Format("safetensors", starts(rb'....\0\0\0\0\{\s*"'), "safetensors_file", since=3),
    Format("Matrix Market", starts(rb"(?i)%%MatrixMarket"), "matrix_market", since=3),
    *(Refused(kind, starts(magic)) for kind, magic in _TO_CONVERT.items()),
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
    Format("JSON", _unless_cut_by_user(_JSON), "json_records", since=3),
    Refused("JSON, which the earlier rules do not read", _unless_cut_by_user(_JSON)),
    Format("ARFF", lambda probe: _ARFF.match(probe.opening), "arff"),
    Format("svmlight", _unless_cut_by_user(lambda probe: is_svmlight(probe.opening)), "svmlight"),
    Format("a list of images", _unless_cut_by_user(lists_images), "image_list", since=3),
    Format("lines of prose", holds_prose, "tabbed_prose"),
    Format("text", lambda probe: True, "text"),
)
