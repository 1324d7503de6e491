"""The window's sweep as a public function."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from .._core import Progress, ShiftlensError, listed, silent
from .._examples import ExampleInput
from .._pipeline import Settings
from .._project import Document, grid_of, method_to_sweep, sweep_document, sweep_experiment
from .library_inputs import experiments_of

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    sources: Any = None,
    target: Any = None,
    *,
    vary: Mapping[str, Iterable[Any] | None],
    example: str | None = None,
    progress: Progress | None = None,
    model: Any = None,
    label: str | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """Run an experiment at each value of one parameter, or at each pair of values of two.

    Parameters
    ----------
    sources, target, model, label
        As for `run_experiment`.
    vary : dict
        The values by name: a number of the method, a slider of the ``example``, or a setting such as "C".
        None spreads some over its usual range.
    example : str, optional
        A built-in example with its own settings, in place of ``sources`` and ``target``.
    progress : callable, optional
        Gets each step's update, and cancels by raising.
    **settings
        ``method``, ``parameters``, ``classifier`` and the other settings of `run_experiment`. With no
        ``method``, varying a number of RDALR or GFK chooses that method.

    Returns
    -------
    DataFrame
        A row a run: the values, ``accuracy`` or ``rmse``, the same for the baseline, ``iterations``,
        ``seconds``, and the ``error`` of a run that failed. The best score flatters, as the target's labels
        picked it.

    Examples
    --------
    >>> runs = sweep(example="turned-clouds", vary={"shift": [30, 150]})
    >>> [bool(accuracy > 0.9) for accuracy in runs["accuracy"]]
    [True, False]
    """
    import pandas as pd  # slow to import

    given = [sources is not None, target is not None]
    if any(given) if example else not all(given):
        raise ShiftlensError("A sweep takes either sources and a target, or an example.")
    known = [each.name for each in fields(Settings)]
    if unknown := sorted(settings.keys() - known):
        raise ShiftlensError(f"There is no setting {unknown[0]!r}. There are {listed(known, 20)}.")
    regressor, progress = settings.pop("regressor", None), progress or silent
    if "parameters" in settings:
        settings["parameters"] = dict(settings["parameters"] or {})
    if example:
        origin = ExampleInput.of(example)
        domains = origin.make()
        document = Document.of_example(origin, domains).with_settings(**settings)
        document = replace(document, settings=document.settings.with_regressor(regressor))
        grid = grid_of(vary, document.settings, origin)
        found = sweep_document(document, {origin: domains}, grid, progress)
    else:
        settings.setdefault("method", method_to_sweep(vary))
        chosen = Settings(**settings).with_regressor(regressor)
        experiment, *others = experiments_of(sources, [target], chosen, label, model)
        if others:
            raise ShiftlensError("The target holds several domains. Pick one.")
        found = sweep_experiment(experiment, grid_of(vary, chosen), progress)
    return pd.DataFrame(found.rows())
