"""What the library's users hand in: data frames, and a model that they have fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Domain, ShiftlensError, class_key
from .._measures import ColumnChange, column_name
from .._pipeline import Experiment, Settings
from .._reading import frames_as_domains


def is_fitted(estimator: Any) -> bool:
    if isinstance(estimator, str | type) or not hasattr(estimator, "predict"):
        return False
    from sklearn.exceptions import NotFittedError  # slow to import
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except (NotFittedError, TypeError, AttributeError):
        return False
    return True


def experiments_of(
    sources: Any, targets: Sequence[Any], settings: Settings, label: Any, model: Any
) -> list[Experiment]:
    """One for each target. The outputs of ``model`` are found on the rows exactly as they were given."""
    given = list(sources) if isinstance(sources, list | tuple) else [sources]
    if not given:
        raise ShiftlensError("At least one source domain is needed.")
    groups = frames_as_domains(given, targets, label)
    if model is not None:
        if not hasattr(model, "predict"):
            raise ShiftlensError(f"model must be a fitted estimator, not {type(model).__name__}.")
        groups = [
            [_with_outputs(model, table, domain) for domain in own]
            for table, own in zip([*given, *targets], groups, strict=True)
        ]
    taught = tuple(domain for own in groups[: len(given)] for domain in own)
    return [
        Experiment(
            taught, target, settings, rerun=None if model is None else partial(_outputs, model, table, target)
        )
        for table, own in zip(targets, groups[len(given) :], strict=True)
        for target in own
    ]


def _with_outputs(model: Any, table: Any, domain: Domain) -> Domain:
    return replace(domain, provenance=replace(domain.provenance, outputs=_outputs(model, table, domain, {})))


def _outputs(
    model: Any, table: Any, domain: Domain, restored: Mapping[int, ColumnChange]
) -> dict[str, np.ndarray]:
    try:
        rows = _rows_for(model, table, domain, restored)
        found = {"prediction": np.asarray(model.predict(rows), object).ravel()}
        if hasattr(model, "predict_proba") and hasattr(model, "classes_"):
            chances = np.asarray(model.predict_proba(rows), float).T
            found |= {
                f"probability_{class_key(name)}": own
                for name, own in zip(model.classes_, chances, strict=True)
            }
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ShiftlensError(f"Your model cannot predict {domain.name} as it was given. {error}") from error
    return found


def _rows_for(model: Any, table: Any, domain: Domain, restored: Mapping[int, ColumnChange]) -> Any:
    """A data frame's own columns where the model names them, with their gaps and text; or else the matrix."""
    import pandas as pd  # slow to import

    wanted, known = getattr(model, "feature_names_in_", None), domain.provenance
    if wanted is None or (domain.feature_names is None and not isinstance(table, pd.DataFrame)):
        if not restored:
            return domain.X
        rows = pd.DataFrame(
            domain.X, columns=[column_name(domain.feature_names, at) for at in range(domain.X.shape[1])]
        )
    elif isinstance(table, pd.DataFrame):
        rows = table.iloc[slice(None) if known.file_rows is None else known.file_rows][list(wanted)]
    else:
        X = domain.X.toarray() if sparse.issparse(domain.X) else domain.X
        X = X if known.gaps is None else np.where(known.gaps.toarray(), np.nan, X)
        columns = {**dict(zip(domain.feature_names or (), X.T, strict=True)), **known.categorical}
        rows = pd.DataFrame(columns)[list(wanted)]
    rows = rows.assign(
        **{
            own.name: rows[own.name] * own.factor + own.offset
            for own in restored.values()
            if own.name in rows
        }
    )
    return rows.to_numpy() if wanted is None else rows
