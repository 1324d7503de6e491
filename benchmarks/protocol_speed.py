"""The RDALR protocols beside an earlier commit of this checkout, on the same splits."""

import io
import json
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .measuring import surf_path

BASELINE = "d4ce36f"
"""It fits every fold and value from nothing."""
_MAIN = "import sys; from shiftlens.solvers._cli.main import main; sys.exit(main())"


def _bench(protocol: str, trials: int, folder: str, *, earlier: bool) -> tuple[float, dict[str, float]]:
    """The processor's seconds, and each method's mean accuracy in %."""
    files = [str(surf_path(name)) for name in ("amazon", "Caltech10", "dslr", "webcam")]
    flags = ["--protocol", protocol, "--trials", str(trials), "--jobs", "1", "--fresh", "--json"]
    environment = os.environ | ({"PYTHONPATH": folder} if earlier else {})
    started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-c", _MAIN, "bench", *flags, *files]
    cells = json.loads(subprocess.check_output(command, env=environment))["summary"]
    accuracies = {
        method: 100 * float(np.mean([cell["accuracy"] for cell in cells if cell["method"] == method]))
        for method in dict.fromkeys(cell["method"] for cell in cells)
    }
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - started, accuracies


def rdalr_protocols() -> Iterator[str]:
    archive = subprocess.check_output(
        ["git", "archive", "--prefix=shiftlens/", BASELINE, "solvers"], cwd=Path(__file__).parents[1]
    )
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        for protocol, trials in (("rdalr-single", 1), ("rdalr-multi", 1)):
            (then, old), (now, new) = (
                _bench(protocol, trials, folder, earlier=side) for side in (True, False)
            )
            yield f"{protocol}: {now:.0f} s, {now / then:.2f} of the {then:.0f} s of {BASELINE}"
            yield "accuracy changes by " + ", ".join(f"{new[name] - old[name]:+.1f} ({name})" for name in old)
