"""Every analysis, with the protocol that it starts from. An entry here reaches window and command."""

from dataclasses import dataclass, replace
from typing import Any

from . import gfk_analyses, noisy_source, rdalr_analyses
from .findings import Compute
from .protocols import PROTOCOLS, Protocol


@dataclass(frozen=True)
class Analysis:
    protocol: Protocol
    """Its name and summary are the analysis's."""
    compute: Compute


def _analysis(name: str, summary: str, compute: Compute, base: str, **changes: Any) -> Analysis:
    return Analysis(replace(PROTOCOLS[base], name=name, summary=summary, **changes), compute)


_ALPHAS, _BETAS = (1.5, 2.0, 4.0, 8.0, 16.0), (1e-4, 1e-3, 1e-2, 0.1, 1.0)

ANALYSES = {
    analysis.protocol.name: analysis
    for analysis in (
        _analysis(
            "dimension",
            "The GFK paper's Fig. 3: accuracy against d, over the SDM curve.",
            gfk_analyses.accuracy_by_dimension,
            "gfk-unsupervised",
            methods=("gfk",),
            tasks="last",
            target_per_class=(0, 3),
        ),
        _analysis(
            "cross-dataset",
            "The GFK paper's Table 3: how far accuracy drops outside each source, and what adapting wins "
            "back. The first method is the baseline.",
            gfk_analyses.cross_dataset,
            "gfk-unsupervised",
            methods=("nc", "gfk-pls"),
        ),
        _analysis(
            "rod",
            "The GFK paper's section 4.5: ROD against measured accuracy, and the domains clustered by ROD.",
            gfk_analyses.rod_against_accuracy,
            "gfk-unsupervised",
            methods=("gfk-pls",),
        ),
        _analysis(
            "convergence",
            "The RDALR paper's Fig. 3: the objective by iteration, from our start and from the paper's.",
            rdalr_analyses.convergence,
            "rdalr-single",
            methods=("rdalr", "rdalr:start=paper,w_step=paper"),
            tasks="last",
            trials=1,
            C=(8.0,),
            parameters={"rdalr": {"alpha": (1.0,), "dictionary": ("labelled",)}},
        ),
        _analysis(
            "alpha-beta",
            "The RDALR paper's Fig. 5: accuracy for each alpha and beta.",
            rdalr_analyses.alpha_beta_map,
            "rdalr-multi",
            methods=("rdalr",),
            tasks="last",
            C=(8.0,),
            parameters={
                method_id: {**values, "alpha": _ALPHAS, "beta": _BETAS}
                for method_id, values in PROTOCOLS["rdalr-multi"].parameters.items()
            },
        ),
        _analysis(
            "target-labels",
            "The RDALR paper's Fig. 6: accuracy against the number of labelled target rows.",
            rdalr_analyses.accuracy_by_target_labels,
            "rdalr-web",
        ),
        _analysis(
            "precision",
            "The RDALR paper's Fig. 7: each class's average precision and their mean (MAP), less a "
            "background class.",
            rdalr_analyses.average_precision,
            "rdalr-web",
            methods=("target-only", "nc", "rdalr"),
            source_per_class="auto",
            target_per_class=(5,),
            background="",
        ),
        _analysis(
            "noisy-source",
            "The RDALR paper's claim about web data: 60% of the classes are the task, and up to 40% of the "
            "source is replaced by rows of the others under wrong labels.",
            noisy_source.accuracy_by_pollution,
            "rdalr-web",
            methods=("target-only", "nc", "ndar", "rdalr"),
            trials=5,
            source_per_class="auto",
            target_per_class=(3,),
            C=(0.001,),
            parameters={
                "ndar": {**PROTOCOLS["rdalr-web"].parameters["ndar"], "alpha": (4.0,)},
                "rdalr": {
                    **PROTOCOLS["rdalr-web"].parameters["rdalr"],
                    "alpha": (4.0,),
                    "weights": ("error",),
                },
            },
        ),
    )
}
