"""What each of RDALR's aids adds under an SVM, on the splits of rdalr-single and rdalr-multi.

python benchmarks/rdalr_aids.py FILE...
"""

import sys
from dataclasses import replace

import numpy as np

from shiftlens.solvers import load_domains
from shiftlens.solvers._benchmark.plan import Study
from shiftlens.solvers._benchmark.protocols import PROTOCOLS
from shiftlens.solvers._benchmark.runner import Execution
from shiftlens.solvers._benchmark.summary import tallied
from shiftlens.solvers._core.progress import Progress, silent
from shiftlens.solvers._methods.base import Method
from shiftlens.solvers._methods.problem import Problem
from shiftlens.solvers._methods.rdalr.aids import SourceMap, class_mean_turn
from shiftlens.solvers._methods.record import Fit
from shiftlens.solvers._methods.registry import METHODS, MethodEntry
from shiftlens.solvers._numerics.affine import Affine


class AidsAlone(Method):
    """The class-mean turn and the target's length, with no reconstruction between them."""

    def adapt(self, problem: Problem, progress: Progress) -> Fit:
        length = float(np.linalg.norm(problem.target) / np.sqrt(len(problem.target)))
        maps = [
            SourceMap(class_mean_turn(S, codes, *problem.labelled_target()), Affine(), length)
            for S, codes in zip(problem.sources, problem.source_codes, strict=True)
        ]
        return Fit(maps, Affine())


ROWS = (
    "nc",
    "rdalr:alpha=4,start=identity,output=plain,dictionary=labelled",
    "rdalr:alpha=4,start=identity,output=plain",
    "rdalr:alpha=4,start=identity,output=rescaled",
    "rdalr:alpha=4,output=rescaled",
    "rdalr:alpha=4",
    "aids-alone",
)

if __name__ == "__main__":
    METHODS["aids-alone"] = MethodEntry("The aids alone", AidsAlone)
    domains = [domain for path in sys.argv[1:] for domain in load_domains(path)]
    for name in ("rdalr-single", "rdalr-multi"):
        protocol = replace(PROTOCOLS[name], methods=ROWS, C=(8.0,)).with_parameters(["rdalr.beta=0.1"])
        study = Study(domains, protocol)
        table = tallied(study, study.tasks(), Execution(jobs=0, fresh=True), silent).table()
        for row, cells in zip(ROWS, table.cells, strict=True):
            print(name, row, cells[0].text(table.spread), sep="\t", flush=True)
