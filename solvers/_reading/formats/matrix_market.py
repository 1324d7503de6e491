"""Matrix Market, alone or as 10x Genomics writes it: genes by cells, with their names in files beside it."""

import io
from pathlib import Path

from scipy import sparse
from scipy.io import mmread

from ..._core import ShiftlensError
from ..job import Job, NoFeatures
from ..limits import check_dense, check_sparse
from ..table import Table, Variables
from .base import Probe
from .dispatch import blaming
from .records import unique_genes
from .streams import decoded, opened


def load(job: Job, probe: Probe) -> Table | Variables:
    kind = probe.opening.partition("\n")[0].lower()
    sizes = next(line for line in probe.text if line.strip() and not line.startswith("%"))
    *shape, count = (int(size) for size in [*sizes.split(), 0][:3])
    if "complex" in kind:
        raise NoFeatures(f"The values of {job.name} are complex.")
    check_sparse(job.name, shape)
    check_dense(job.name, (count, 2) if "coordinate" in kind else shape, 8, 8 * job.path.stat().st_size)
    probe.text.seek(0)
    # From memory: the parser reads on threads of its own, from which reporting progress could not stop it.
    X = mmread(io.BytesIO(probe.text.read().encode()), spmatrix=False)
    cells, genes = _beside(job, "barcodes"), _beside(job, "features") or _beside(job, "genes")
    if not cells:
        return {"matrix": sparse.csr_array(X) if sparse.issparse(X) else X}
    if shape[1] == len(cells) and len(genes) in (0, shape[0]):
        X = X.T
    elif shape[0] != len(cells) or len(genes) not in (0, shape[1]):
        raise ShiftlensError(
            f"{job.name} is {shape[0]:,} x {shape[1]:,}, but the files beside it name {len(cells):,} cells "
            f"and {len(genes):,} genes."
        )
    job.title = job.name.partition("matrix")[0].strip("_-. ") if "matrix" in job.name else ""
    job.title = job.title or job.path.absolute().parent.name
    names = unique_genes([row[:2][-1] for row in genes], [row[0] for row in genes]) or None
    X = sparse.csr_array(X) if sparse.issparse(X) else X
    return Table(job.name, X, names, row_names=[row[0] for row in cells], is_pure=True)


def _beside(job: Job, role: str) -> list[list[str]]:
    """The rows of barcodes.tsv for matrix.mtx, and of day1_barcodes.tsv for day1_matrix.mtx."""
    prefix = job.name.partition("matrix")[0] if "matrix" in job.name else ""
    paths = (job.path.with_name(f"{prefix}{role}{end}") for end in (".tsv.gz", ".tsv", ".txt.gz", ".txt"))
    if (path := next(filter(Path.is_file, paths), None)) is None:
        return []
    job.other_files.append(path)
    inner = Job(path, job.options, job.progress)
    with blaming(inner), opened(inner) as stream:
        return [line.strip().split("\t") for line in decoded(inner, stream) if line.strip()]
