"""NumPy's .npz, in which SciPy also keeps a sparse matrix."""

import zipfile

import numpy as np

from ..job import Job
from ..table import Variables
from .base import Probe
from .compressed_sparse import sparse_from_parts
from .npy import read_array


def load(job: Job, probe: Probe) -> Variables:
    archive = zipfile.ZipFile(probe.stream)
    variables = {}
    for member in archive.infolist():
        if member.filename.endswith(".npy"):
            name = member.filename.removesuffix(".npy")
            with archive.open(member) as stream:
                variables[name] = read_array(f"{name} in {job.name}", stream, member.compress_size)
    if {"data", "shape"} <= variables.keys() and variables.keys() & {"indptr", "row", "coords", "offsets"}:
        layout = variables.pop("format", np.array("csr")).astype(str).item()
        variables["data"] = sparse_from_parts(job.name, layout, variables.pop("shape"), variables)
    return variables
