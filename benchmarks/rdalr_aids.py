"""What each of RDALR's aids adds under an SVM, on the splits of rdalr-single and rdalr-multi.

python benchmarks/rdalr_aids.py [--tasks paper] FILE...
"""

import argparse
from dataclasses import replace

import numpy as np

from shiftlens.solvers import load_domains
from shiftlens.solvers._benchmark import PROTOCOLS, Execution, Study, tallied
from shiftlens.solvers._core import Progress, silent
from shiftlens.solvers._methods import Fit, Method, Problem
from shiftlens.solvers._methods.rdalr.aids import SourceMap, class_mean_turn
from shiftlens.solvers._methods.registry import METHODS, MethodEntry
from shiftlens.solvers._numerics import Affine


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
    "target-only",
    "nc",
    "rdalr:alpha=4,start=identity,output=plain,dictionary=labelled",
    "rdalr:alpha=4,start=identity,output=plain",
    "rdalr:alpha=4,start=identity,output=rescaled",
    "rdalr:alpha=4,output=rescaled",
    "rdalr:alpha=4",
    "aids-alone",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+")
    parser.add_argument("--tasks", choices=["paper"])
    arguments = parser.parse_args()
    METHODS["aids-alone"] = MethodEntry("The aids alone", AidsAlone)
    domains = [domain for path in arguments.files for domain in load_domains(path)]
    for name in ("rdalr-single", "rdalr-multi"):
        protocol = replace(
            PROTOCOLS[name], methods=ROWS, C=(8.0,), tasks=arguments.tasks or PROTOCOLS[name].tasks
        )
        study = Study(domains, protocol.with_parameters(["rdalr.beta=0.1"]))
        table = tallied(study, study.tasks(), Execution(jobs=0, fresh=True), silent).table()
        print(name, *table.column_names, sep="\t")
        for row, cells in zip(ROWS, table.cells, strict=True):
            print(row, *(cell.text(table.spread) for cell in cells), sep="\t", flush=True)
