"""A domain: samples as rows, with whatever labels and names came with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from .errors import ShiftlensError
from .labels import as_labels, is_labelled
from .provenance import Provenance

# Up to this many values, work is done in float64 whatever the input's type.
_ALWAYS_DOUBLE = 1 << 24


@dataclass(frozen=True, eq=False, repr=False)
class Domain:
    """The samples of one camera, site or batch. Each parameter is also an attribute.

    Parameters
    ----------
    name : str
    X : array, sparse matrix or data frame of (rows, features)
    y : sequence of (rows,), optional
        Labels of any type; -1 and 0 are ordinary classes. None or NaN marks an unlabelled row.
    row_names, feature_names : sequences of str, optional
        Domains that both name their features are matched by those names.
    class_names : mapping, optional
        From label values to the names shown for them.
    provenance : optional
        What reading knew of the rows. Leave it out; its contents may change.

    Examples
    --------
    >>> Domain("lab", [[0.5, 1.0], [1.5, 0.0]], ["cat", None], feature_names=["size", "fur"]).X.shape
    (2, 2)
    """

    name: str
    X: Any
    y: Any = None
    _: KW_ONLY
    row_names: Sequence[str] | None = None
    feature_names: Sequence[str] | None = None
    class_names: Mapping[Any, str] | None = None
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", _as_matrix(self.name, self.X, bool(self.provenance.categorical)))
        if self.y is not None:
            object.__setattr__(self, "y", as_labels(self.y, self.name))
        rows, width = self.X.shape
        for what, values, count, axis in (
            ("labels", self.y, rows, "rows"),
            ("row names", self.row_names, rows, "rows"),
            ("feature names", self.feature_names, width, "features"),
        ):
            if values is not None and len(values) != count:
                raise ShiftlensError(f"{self.name} has {count} {axis} but {len(values)} {what}.")
        object.__setattr__(self, "provenance", self.provenance.fitting(self.X.shape))

    def __repr__(self) -> str:
        return (
            f"Domain({self.name!r}, {self.X.shape[0]} x {self.X.shape[1]}, {labelled(self).sum()} labelled)"
        )


def _as_matrix(name: str, values: Any, has_categories: bool) -> Any:
    try:
        matrix: Any = sparse.csr_array(values) if sparse.issparse(values) else np.asarray(values)
        if matrix.dtype == object:
            matrix = matrix.astype(float)
    except (TypeError, ValueError) as error:
        said = f"The features of {name} are not a table of numbers: {error}."
        if hasattr(values, "columns"):
            said += " load_domains reads a data frame's labels, categories and gaps."
        raise ShiftlensError(said) from error
    if matrix.dtype.kind not in "biuf":
        raise ShiftlensError(f"The features of {name} must be real numbers, not {matrix.dtype}.")
    if matrix.ndim != 2 or not matrix.shape[0] or not (matrix.shape[1] or has_categories):
        raise ShiftlensError(
            f"The features of {name} must have at least one row and one column, not the shape {matrix.shape}."
        )
    return matrix


def labelled(domain: Domain) -> np.ndarray:
    """True for each row that has a label."""
    return np.zeros(domain.X.shape[0], bool) if domain.y is None else is_labelled(domain.y)


def row_ids(domain: Domain) -> list[str]:
    """The rows' names if each has its own, and otherwise none."""
    names = [] if domain.row_names is None else [str(name) for name in domain.row_names]
    return names if all(names) and len(set(names)) == len(names) else []


def row_numbers(domain: Domain) -> np.ndarray:
    """What users call each row: its place from 1, counting the rows that reading dropped."""
    return (
        np.arange(1, domain.X.shape[0] + 1)
        if domain.provenance.numbers is None
        else domain.provenance.numbers
    )


def take_rows(domain: Domain, rows: np.ndarray) -> Domain:
    """The domain cut down to the row indices ``rows``. Taking every row in order copies nothing."""
    if np.array_equal(rows, np.arange(domain.X.shape[0])):
        return domain
    return replace(
        domain,
        X=domain.X[rows],
        y=None if domain.y is None else domain.y[rows],
        row_names=None if domain.row_names is None else [domain.row_names[row] for row in rows],
        provenance=domain.provenance.of_rows(rows),
    )


def take_columns(domain: Domain, columns: np.ndarray) -> Domain:
    """The domain cut down to the feature indices ``columns``."""
    names = domain.feature_names
    return replace(
        domain,
        X=domain.X[:, columns],
        feature_names=None if names is None else [names[at] for at in columns],
        provenance=replace(
            domain.provenance,
            gaps=None if domain.provenance.gaps is None else domain.provenance.gaps[:, columns],
        ),
    )


def recorded_column(domain: Domain, column: int) -> np.ndarray:
    """A feature as floats, with NaN where reading filled in a gap."""
    values = domain.X[:, [column]]
    values = (values.toarray() if sparse.issparse(values) else values)[:, 0].astype(float)
    if domain.provenance.gaps is not None:
        values[domain.provenance.gaps[:, [column]].toarray()[:, 0]] = np.nan
    return values


def floats(domain: Domain) -> np.ndarray:
    """Dense, finite features to compute with. This may be ``domain.X`` itself, so never write to it."""
    rows, width = domain.X.shape
    compact = rows * width > _ALWAYS_DOUBLE and domain.X.dtype.itemsize <= 4
    X = domain.X.astype(np.float32 if compact else np.float64, copy=False)
    X = X.toarray() if sparse.issparse(X) else X
    # Any NaN or infinity survives a sum, which needs no second array of X's size.
    with np.errstate(all="ignore"):
        sums = X @ np.ones(width, X.dtype)
    for row in np.flatnonzero(~np.isfinite(sums))[:1]:
        column = int(np.argmax(np.abs(X[row])))
        raise ShiftlensError(
            f"{domain.name} has a missing or infinite value in row {row + 1}, column {column + 1}."
        )
    return X


def as_domain(value: Any, name: str) -> Domain:
    """A data frame keeps the names of its columns."""
    if isinstance(value, Domain):
        return value
    names = list(getattr(value, "columns", ()))
    is_named = bool(names) and all(isinstance(own, str) for own in names)
    return Domain(name, value, feature_names=names if is_named else None)


def in_order_of(names: Sequence[str] | None, domain: Domain) -> Domain:
    """The domain with its features in that order, if it has just those."""
    own = [] if domain.feature_names is None else list(domain.feature_names)
    if names is None or list(names) == own or len(own) > len(set(own)) or sorted(names) != sorted(own):
        return domain
    places = {name: at for at, name in enumerate(own)}
    return take_columns(domain, np.array([places[name] for name in names]))


def as_sources(values: Any) -> list[Domain]:
    """A list of domains from one or several domains or matrices."""
    several = list(values) if isinstance(values, list | tuple) else [values]
    if not several:
        raise ShiftlensError("At least one source domain is needed.")
    return [as_domain(value, f"source {index + 1}") for index, value in enumerate(several)]


def check_widths(domains: Iterable[Domain]) -> None:
    widths = [(domain.name, domain.X.shape[1]) for domain in domains]
    if len({width for _, width in widths}) > 1:
        listed = ", ".join(f"{name} has {width}" for name, width in widths)
        raise ShiftlensError(f"The domains differ in their number of features: {listed}.")


def with_labels(domain: Domain, labels: Mapping[int, Any]) -> Domain:
    """The domain with ``labels`` in place of its own, at those row indices."""
    if not labels:
        return domain
    if not set(labels) <= set(range(domain.X.shape[0])):
        raise ShiftlensError(f"Labels must be of the rows 0 to {domain.X.shape[0] - 1} of {domain.name}.")
    y = np.full(domain.X.shape[0], None) if domain.y is None else domain.y.astype(object)
    y[list(labels)] = list(labels.values())
    return replace(domain, y=y)
