"""GFK and RDALR as a step of a skada pipeline. This follows skada's conventions without importing it."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from .._core import Domain, ShiftlensError, floats
from .base import Method

_HIDDEN_LABEL = -1


class SkadaAdapter(BaseEstimator):
    """Run a GFK or an RDALR in ``skada.make_da_pipeline``.

    Rows are stacked. ``sample_domain`` is at least 0 for a source's rows, and negative for the target's;
    several negative ids count as one target. The label -1 is hidden. Every row is returned, in order.

    Parameters
    ----------
    method : Method
        Such as ``GFK(20)``.

    Attributes
    ----------
    method_ : Method
        The fitted copy.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(40, 6))
    >>> SkadaAdapter(GFK(2)).fit_transform(X, sample_domain=np.repeat([1, -2], 20)).shape
    (40, 4)
    """

    __metadata_request__fit = {"sample_domain": True}  # noqa: RUF012
    __metadata_request__transform = {"sample_domain": True, "allow_source": True}  # noqa: RUF012

    def __init__(self, method: Method) -> None:
        self.method = method

    def fit(self, X: Any, y: Any = None, *, sample_domain: Any = None) -> Self:
        """Without ``sample_domain``, the rows whose label is hidden are the target."""
        self.fit_transform(X, y, sample_domain=sample_domain)
        return self

    def fit_transform(self, X: Any, y: Any = None, *, sample_domain: Any = None, **_: Any) -> np.ndarray:
        if not isinstance(self.method, Method):
            raise ShiftlensError(f"SkadaAdapter wraps a GFK or an RDALR, not {self.method!r}.")
        stacked = Domain("X", X, y)
        rows, labels = floats(stacked), np.full(stacked.X.shape[0], None)
        hidden = np.zeros(len(rows), bool)
        if stacked.y is not None:
            hidden = stacked.y.astype(object) == _HIDDEN_LABEL
            labels[~hidden] = stacked.y[~hidden]
        ids = _domain_ids(-hidden.astype(int) if sample_domain is None else sample_domain, len(rows))
        source_ids = np.unique(ids[ids >= 0]).tolist()
        if not source_ids or ids.min() >= 0:
            raise ShiftlensError("A fit needs source rows (sample_domain >= 0) and target rows (below 0).")
        masks = [*(ids == source_id for source_id in source_ids), ids < 0]
        names = [*(f"source {source_id}" for source_id in source_ids), "target"]
        *sources, target = (Domain(n, rows[m], labels[m]) for n, m in zip(names, masks, strict=True))
        method: Any = clone(self.method)
        adapted_sources, adapted_target = method.fit_transform(sources, target)
        self.method_, self._source_ids, self.n_features_in_ = method, source_ids, rows.shape[1]
        return _restacked([*adapted_sources, adapted_target], masks)

    def transform(
        self, X: Any, y: Any = None, *, sample_domain: Any = None, allow_source: bool = False
    ) -> np.ndarray:
        """Adapt unseen rows. Without ``sample_domain`` they are the target's."""
        check_is_fitted(self, "method_")
        rows = floats(Domain("X", X))
        ids = _domain_ids(-1 if sample_domain is None else sample_domain, len(rows))
        if ids.max() >= 0 and not allow_source:
            raise ShiftlensError("X holds source rows (sample_domain >= 0). Pass allow_source=True.")
        parts, masks = [], []
        for domain_id in np.unique(ids).tolist():
            if domain_id >= 0 and domain_id not in self._source_ids:
                raise ShiftlensError(f"The fit saw the sources {self._source_ids}, and not {domain_id}.")
            masks.append(ids == domain_id)
            domain = "target" if domain_id < 0 else self._source_ids.index(domain_id)
            parts.append(self.method_.transform(rows[masks[-1]], domain))
        return _restacked(parts, masks)


def _domain_ids(sample_domain: Any, rows: int) -> np.ndarray:
    ids = np.asarray(sample_domain)
    if ids.shape not in ((), (rows,)) or ids.dtype.kind not in "iuf":
        raise ShiftlensError(f"sample_domain must hold a number for each of the {rows} rows.")
    return np.broadcast_to(ids, rows)


def _restacked(parts: list[np.ndarray], masks: list[np.ndarray]) -> np.ndarray:
    stacked = np.empty((len(masks[0]), parts[0].shape[1]), np.result_type(*parts))
    for part, mask in zip(parts, masks, strict=True):
        stacked[mask] = part
    return stacked
