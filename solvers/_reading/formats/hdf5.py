"""HDF5 files, and the formats that are kept in them: MATLAB 7.3, AnnData, 10x Genomics and pandas."""

import io

import h5py

from ..job import Job
from ..table import Table, Variables
from .base import Probe
from .hdf5_values import value_of
from .pandas_frames import frame_table, frames_in
from .records import chosen_tables
from .single_cell import anndata_table, is_anndata, tenx_group, tenx_table


def load(job: Job, probe: Probe) -> Variables | Table | list[Table]:
    is_plain = isinstance(probe.stream, io.BufferedReader)  # by its path, HDF5 reads far faster
    with h5py.File(job.path if is_plain else probe.stream, "r", locking=False) as file:
        if probe.start.startswith(b"MATLAB"):
            job.format, job.is_either_way_round = "MATLAB 7.3", True
        elif is_anndata(file):
            return anndata_table(job, file)
        elif (counts := tenx_group(file)) is not None:
            return tenx_table(job, counts)
        elif "PYTABLES_FORMAT_VERSION" in file.attrs and (frames := frames_in(file)):
            job.format = "pandas HDF5"
            return chosen_tables(
                job, [frame_table(job, frame, is_alone=len(frames) == 1) for frame in frames]
            )
        return value_of(job, file)
