"""Every method, by id. One line here puts a method in the window, the command line and the benchmark."""

from collections.abc import Mapping
from typing import Any

from .._errors import ShiftlensError
from .asvm import AdaptiveSVM
from .base import Method
from .baselines import NaiveCombination, SourceOnly, TargetOnly
from .coral import CORAL
from .cross_domain_metric import CrossDomainMetric
from .gfk import GFK
from .itml import ITML
from .ndar import NDAR
from .parameters import Parameter
from .pooled_pca import PooledPCA
from .rdalr import RDALR
from .self_training import SelfTraining
from .sgf import SGF
from .subspace_alignment import SubspaceAlignment


class Entry:
    """A method class, with the parameters that this id fixes."""

    def __init__(self, title: str, kind: type[Method], **fixed: Any) -> None:
        self.title, self.kind, self._fixed = title, kind, fixed
        self.summary = (kind.__doc__ or "").splitlines()[0]
        self.parameters = tuple(parameter for parameter in kind._parameters if parameter.name not in fixed)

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
    "rdalr": Entry("RDALR", RDALR),
    "gfk": Entry("GFK (PCA, PCA)", GFK, source_basis="pca", target_basis="pca"),
    "gfk-pls": Entry("GFK (PLS, PCA)", GFK, source_basis="pls", target_basis="pca"),
    "gfk-pls-pls": Entry("GFK (PLS, PLS)", GFK, source_basis="pls", target_basis="pls"),
    "sgf": Entry("SGF", SGF),
    "ndar": Entry("NDAR", NDAR),
    "asvm": Entry("A-SVM", AdaptiveSVM),
    "itml": Entry("ITML", ITML),
    "metric": Entry("Cross-domain metric", CrossDomainMetric),
    "sa": Entry("Subspace alignment", SubspaceAlignment),
    "coral": Entry("CORAL", CORAL),
    "self-training": Entry("Self-training on GFK", SelfTraining),
    "pca": Entry("Pooled PCA", PooledPCA),
    "source-only": Entry("Source only", SourceOnly),
    "target-only": Entry("Target only", TargetOnly),
    "nc": Entry("Naive combination", NaiveCombination),
}


def method_entry(method_id: str) -> Entry:
    if method_id not in METHODS:
        raise ShiftlensError(f"There is no method {method_id!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[method_id]
