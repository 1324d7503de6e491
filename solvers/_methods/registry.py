"""Every method, by id. One line here puts a method in the window, the command line and the benchmark."""

from collections.abc import Mapping
from typing import Any

from .._core import ShiftlensError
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
from .linear_transport import LinearTransport
from .normalising import RankNormalising, ZScoring
from .parameters import Parameter
from .pooled_pca import PooledPCA
from .rdalr.method import RDALR
from .rdalr.ndar import NDAR
from .recentring import Recentring
from .self_training import SelfTraining
from .sgf import SGF
from .slope_bias import SlopeBias
from .standardisation import DirectStandardisation, PiecewiseStandardisation
from .subspace_alignment import SubspaceAlignment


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
        raise ShiftlensError(f"{self.title} has no parameter {name!r}. It has: {known}.")

    def build(self, values: Mapping[str, Any] | None = None) -> Method:
        for name, value in (values or {}).items():
            self.parameter(name).check(value)
        return self.kind(**self._fixed, **(values or {}))


METHODS = {
    "rdalr": MethodEntry("RDALR", RDALR),
    "gfk": MethodEntry("GFK (PCA, PCA)", GFK, source_basis="pca", target_basis="pca"),
    "gfk-pls": MethodEntry("GFK (PLS, PCA)", GFK, source_basis="pls", target_basis="pca"),
    "gfk-pls-pls": MethodEntry("GFK (PLS, PLS)", GFK, source_basis="pls", target_basis="pls"),
    "sgf": MethodEntry("SGF (sampled flow)", SGF),
    "ndar": MethodEntry("NDAR (no outliers)", NDAR),
    "asvm": MethodEntry("A-SVM (adaptive SVM)", AdaptiveSVM),
    "itml": MethodEntry("ITML (learned distance)", ITML),
    "metric": MethodEntry("Cross-domain metric", CrossDomainMetric),
    "sa": MethodEntry("Subspace alignment", SubspaceAlignment),
    "coral": MethodEntry("CORAL (match covariances)", CORAL),
    "self-training": MethodEntry("Self-training on GFK", SelfTraining),
    "z-score": MethodEntry("Z-scoring each domain", ZScoring),
    "ranks": MethodEntry("Rank normalisation", RankNormalising),
    "linear-ot": MethodEntry("Linear optimal transport", LinearTransport),
    "importance": MethodEntry("Importance weighting", ImportanceWeighting),
    "shares": MethodEntry("Estimated class shares", ClassShares),
    "clusters": MethodEntry("Refinement by clusters", ClusterRefinement),
    "average": MethodEntry("Average of methods", Average),
    "recentre": MethodEntry("Recentring", Recentring),
    "slope-bias": MethodEntry("Slope and bias correction", SlopeBias),
    "ds": MethodEntry("Direct standardisation", DirectStandardisation),
    "pds": MethodEntry("Piecewise direct standardisation", PiecewiseStandardisation),
    "blend": MethodEntry("Blend of ridge and trees", Blending),
    "pca": MethodEntry("Pooled PCA", PooledPCA),
    "source-only": MethodEntry("Source only", SourceOnly),
    "target-only": MethodEntry("Target only", TargetOnly),
    "nc": MethodEntry("Naive combination", NaiveCombination),
}
