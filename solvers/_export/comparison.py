"""Several methods on the same data, for the library and the command."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Progress, ShiftlensError, ShiftlensWarning, as_domain, as_sources, silent, write_table
from .._methods import method_entry
from .._pipeline import Experiment, Settings
from .._views import Entry, line_up, lineup_figure, ranked, usual_methods

if TYPE_CHECKING:
    import pandas as pd


class Comparison:
    """The methods' outcomes, the best first."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = ranked(entries)

    @classmethod
    def of(cls, experiment: Experiment, chosen: Sequence[str] | None, progress: Progress) -> "Comparison":
        experiment.settings.check()
        experiment.check()
        chosen = list(dict.fromkeys(chosen or usual_methods(experiment.settings)))
        for method in chosen:
            method_entry(method)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ShiftlensWarning)
            entries = list(line_up(experiment, chosen, progress))
        if all(entry.problem for entry in entries):
            raise ShiftlensError(entries[0].problem)
        return cls(entries)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """For each method its id, title, scores, change from no adaptation, seconds and any problem."""
        facts = [entry.facts() for entry in self._entries]
        return [{name: own.get(name) for name in max(facts, key=len)} for own in facts]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import

        return pd.DataFrame(self.rows)

    def save_table(self, path: str | PathLike[str]) -> None:
        """As .csv, .npz or .mat."""
        rows = self.rows
        write_table({name: np.array([row[name] for row in rows], object) for name in rows[0]}, Path(path))

    def save_figure(self, path: str | PathLike[str]) -> None:
        """The grid of After plots, as .pdf, .svg or .png."""
        from .._views import save_figure  # matplotlib is slow to import

        save_figure(lineup_figure(self._entries), Path(path))

    def __repr__(self) -> str:
        width = max(len(entry.title) for entry in self._entries)
        return "\n".join(
            f"{entry.title:{width}}  {entry.problem or f'{entry.figure:>6}  {entry.change}'}".rstrip()
            for entry in self._entries
        )


def compare_methods(
    sources: Any,
    target: Any,
    methods: Sequence[str] | None = None,
    *,
    preprocess: str = "auto",
    classifier: Any = "1nn",
    task: str = "auto",
    max_rows: int = 0,
    pca: int = 0,
    seed: int = 0,
    progress: Progress | None = None,
) -> Comparison:
    """Run several methods at their defaults on the same data, as the window's grid does.

    The target's labels sort them, so the best one's score is an optimistic one.

    Parameters
    ----------
    sources : Domain or matrix, or a list of them
    target : Domain or matrix
    methods : list of str, optional
        Their ids. Without it, nine quick ones of different kinds.
    preprocess, classifier, task, max_rows, pca, seed, progress
        As for `run_experiment`.

    Returns
    -------
    comparison
        With ``rows``, ``to_frame()``, ``save_table(path)`` and ``save_figure(path)``. A method that cannot
        run comes last, with the reason as its ``problem``.

    Examples
    --------
    >>> *sources, target = load_example("defeats-rdalr")
    >>> [row["method"] for row in compare_methods(sources, target, ["rdalr", "coral"]).rows]
    ['coral', 'rdalr']
    """
    settings = Settings(
        preprocess=preprocess, classifier=classifier, task=task, max_rows=max_rows, pca=pca, seed=seed
    ).with_regressor(None)
    experiment = Experiment(tuple(as_sources(sources)), as_domain(target, "target"), settings)
    return Comparison.of(experiment, [methods] if isinstance(methods, str) else methods, progress or silent)
