"""The user's own model, where the domains have its outputs."""

from dataclasses import replace

import numpy as np

from .._core import UNLABELLED, Classes, listed, number_text
from .._tasks import Predictions, Truth, own_predictions
from .preparation import Prepared


def own_model(prepared: Prepared, index: int = -1) -> Predictions | None:
    """Its predictions of that domain's rows in play. They are read as of the sources' classes alone."""
    codes, classes = np.concatenate(prepared.problem.source_codes), prepared.classes
    taught, task = np.unique(codes[codes != UNLABELLED]), prepared.experiment.settings.task_kind
    if not len(taught):
        return None
    own = own_predictions(
        task,
        Classes(classes.values[taught], tuple(classes.names[code] for code in taught)),
        prepared.aligned[index],
    )
    if own is None:
        return None
    own = own.of_rows(prepared.rows[index])
    return replace(
        own, classes=classes, columns=taught, values=taught[own.values] if task.has_classes else own.values
    )


def at_home(prepared: Prepared) -> Predictions | None:
    """On the labelled rows of the sources that have its outputs. It may have been trained on them."""
    found = [(own, index) for index in range(len(prepared.rows) - 1) if (own := own_model(prepared, index))]
    if not found:
        return None
    raw, values = (np.concatenate([getattr(own, name) for own, _ in found]) for name in ("raw", "values"))
    codes, labels = (
        np.concatenate([each[index] for _, index in found])
        for each in (prepared.truth, prepared.values or prepared.truth)
    )
    rows = np.flatnonzero(codes != UNLABELLED)
    return replace(found[0][0], raw=raw, values=values).against(Truth(rows, labels[rows], len(rows)))


def about_outputs(prepared: Prepared, own: Predictions | None) -> list[str]:
    target = prepared.aligned[-1]
    if not (columns := listed(target.provenance.outputs, 3)):
        return []
    if own is None:
        return [
            f"The outputs of a model in {target.name} ({columns}) do not fit the sources' labels, "
            "or have many gaps, so they are not used."
        ]
    return [f'"Before" is your own model, by its outputs in {target.name}: {columns}.']


def about_units(prepared: Prepared, own: Predictions | None) -> list[str]:
    said = []
    for change in prepared.restored.values():
        said.append(f"{change}, so it is put back in the unit of the sources.")
        if own is not None:
            offset = f" {number_text(change.offset, signed=True)}" if change.offset else ""
            mended = f"{change.name} × {number_text(change.factor)}{offset}"
            said[-1] += f" To keep your model in service, give it {mended}."
    return said


def with_units_restored(prepared: Prepared, own: Predictions | None) -> Predictions | None:
    """What can be built on. Outputs for a column in the wrong unit are of no use, unless it can run again."""
    rerun, target = prepared.experiment.rerun, prepared.aligned[-1]
    if own is None or not prepared.restored:
        return own
    if rerun is None:
        return None
    target = replace(target, provenance=replace(target.provenance, outputs=rerun(prepared.restored)))
    return own_model(replace(prepared, aligned=[*prepared.aligned[:-1], target]))
