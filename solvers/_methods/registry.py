"""Every method, by id. One line here puts a method in the window, the command line and the benchmark."""

from collections.abc import Mapping
from typing import Any

from .._core import Fixable, Remedy
from .asvm import AdaptiveSVM
from .average import Average
from .base import Method
from .baselines import NaiveCombination, SourceOnly, TargetOnly
from .blending import Blending
from .class_shares import ClassShares
from .clusters import ClusterRefinement
from .coral import CORAL
from .cross_domain_metric import CrossDomainMetric
from .gfk import GFK
from .importance import ImportanceWeighting
from .itml import ITML
from .jda import JDA
from .linear_transport import LinearTransport
from .meda import MEDA
from .normalising import RankNormalising, ZScoring
from .output_correction import OutputCorrection
from .parameters import Parameter
from .pooled_pca import PooledPCA
from .rdalr.method import RDALR
from .rdalr.ndar import NDAR
from .recentring import Recentring
from .recommend.method import Recommend
from .self_training import SelfTraining
from .sgf import SGF
from .sinkhorn import Sinkhorn
from .slope_bias import SlopeBias
from .standardisation import DirectStandardisation, PiecewiseStandardisation
from .subspace_alignment import SubspaceAlignment
from .tca import TCA


class MethodEntry:
    """A method class, with the parameters that this id fixes."""

    def __init__(self, title: str, kind: type[Method], **fixed: Any) -> None:
        self.title, self.kind, self._fixed = title, kind, fixed
        self.summary = (kind.__doc__ or "").strip().partition("\n")[0]
        self.origin, self.code = "", b""
        """For a plug-in: its file or its package, and its text."""
        self.parameters = tuple(parameter for parameter in kind.parameters if parameter.name not in fixed)

    def parameter(self, name: str) -> Parameter:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        known = ", ".join(parameter.name for parameter in self.parameters) or "none"
        owners = [
            key for key, entry in METHODS.items() if any(each.name == name for each in entry.parameters)
        ]
        raise Fixable(
            f"{self.title} has no parameter {name!r}. It has: {known}.",
            *(Remedy(f"Choose the method {METHODS[key].title}", "method", key) for key in owners[:2]),
        )

    def build(self, values: Mapping[str, Any] | None = None) -> Method:
        for name, value in (values or {}).items():
            self.parameter(name).check(value)
        return self.kind(**self._fixed, **(values or {}))


_GROUPS = {
    "Automatic": {"auto": MethodEntry("Recommend", Recommend)},
    "RDALR and GFK": {
        "rdalr": MethodEntry("RDALR", RDALR),
        "gfk": MethodEntry("GFK (PCA, PCA)", GFK, source_basis="pca", target_basis="pca"),
        "gfk-pls": MethodEntry("GFK (PLS, PCA)", GFK, source_basis="pls", target_basis="pca"),
        "gfk-pls-pls": MethodEntry("GFK (PLS, PLS)", GFK, source_basis="pls", target_basis="pls"),
    },
    "Subspaces and distances": {
        "sgf": MethodEntry("SGF (sampled flow)", SGF),
        "sa": MethodEntry("Subspace alignment", SubspaceAlignment),
        "pca": MethodEntry("Pooled PCA", PooledPCA),
        "itml": MethodEntry("ITML (learned distance)", ITML),
        "metric": MethodEntry("Cross-domain metric", CrossDomainMetric),
    },
    "Matching distributions": {
        "coral": MethodEntry("CORAL (match covariances)", CORAL),
        "tca": MethodEntry("TCA (match means)", TCA),
        "jda": MethodEntry("JDA (class means)", JDA),
        "sinkhorn": MethodEntry("Sinkhorn transport", Sinkhorn),
        "linear-ot": MethodEntry("Linear optimal transport", LinearTransport),
        "z-score": MethodEntry("Z-scoring each domain", ZScoring),
        "ranks": MethodEntry("Rank normalisation", RankNormalising),
        "recentre": MethodEntry("Recentring", Recentring),
        "ndar": MethodEntry("NDAR (no outliers)", NDAR),
    },
    "Reweighting rows": {
        "importance": MethodEntry("Importance weighting", ImportanceWeighting),
        "shares": MethodEntry("Estimated class shares", ClassShares),
    },
    "Adapting the model": {
        "corrected": MethodEntry("The model, corrected", OutputCorrection),
        "self-training": MethodEntry("Self-training on GFK", SelfTraining),
        "meda": MethodEntry("MEDA (on GFK)", MEDA),
        "clusters": MethodEntry("Refinement by clusters", ClusterRefinement),
        "asvm": MethodEntry("A-SVM (adaptive SVM)", AdaptiveSVM),
        "average": MethodEntry("Average of methods", Average),
        "blend": MethodEntry("Blend of ridge and trees", Blending),
    },
    "Calibration transfer": {
        "slope-bias": MethodEntry("Slope and bias correction", SlopeBias),
        "ds": MethodEntry("Direct standardisation", DirectStandardisation),
        "pds": MethodEntry("Piecewise direct standardisation", PiecewiseStandardisation),
    },
    "No adaptation": {
        "source-only": MethodEntry("Source only", SourceOnly),
        "target-only": MethodEntry("Target only", TargetOnly),
        "nc": MethodEntry("Naive combination", NaiveCombination),
    },
}

METHODS = {key: entry for entries in _GROUPS.values() for key, entry in entries.items()}


def group_of(key: str) -> str:
    """The heading under which lists show that method."""
    return next((group for group, entries in _GROUPS.items() if key in entries), "Plug-ins")
