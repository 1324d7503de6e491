"""A benchmark's result as plain values, for a project to keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .._core import Curves, Domain, Guide, Heatmap, Series, storable
from .findings import Findings
from .plan import Study
from .protocols import Protocol
from .runner import Finished
from .summary import Cell, ScoreTable, Tally
from .trial import Score

for _name, _kind in {
    "protocol": Protocol,
    "score": Score,
    "cell": Cell,
    "score-table": ScoreTable,
    "findings": Findings,
    "curves": Curves,
    "series": Series,
    "guide": Guide,
    "heatmap": Heatmap,
}.items():
    storable(_name)(_kind)


@storable("benchmark")
@dataclass(frozen=True, eq=False)
class KeptResult:
    protocol: Protocol
    shown: ScoreTable | Findings
    notes: Sequence[str]
    scores: Sequence[tuple[str, int, int, Score]] = ()
    """Of each finished trial: its contender, its task's place, its number and its score."""
    tests: Sequence[Sequence[str]] = ()
    """The paired tests, as rows of texts under a header."""

    @classmethod
    def of(
        cls, protocol: Protocol, result: Tally | Findings, tests: Sequence[Sequence[str]] = ()
    ) -> "KeptResult":
        if isinstance(result, Findings):
            return cls(protocol, result, (*result.problems, *result.notes))
        table, places = result.table(), {task: at for at, task in enumerate(result.tasks)}
        scores = [
            (ended.trial.contender.name, places[ended.trial.task], ended.trial.number, ended.score)
            for ended in result.finished
        ]
        return cls(
            protocol,
            replace(table, best=sorted(table.best)),
            (*result.problems(), *result.notes()),
            scores,
            tests,
        )

    def revived(self, domains: Sequence[Domain]) -> Tally | Findings:
        """For exports, given the same domains. The splits are drawn again, and no trial is run."""
        if isinstance(self.shown, Findings):
            return self.shown
        study = Study(domains, self.protocol)
        tally = Tally(study, study.tasks())
        scores = {(name, tally.tasks[at], number): score for name, at, number, score in self.scores}
        keyed = (
            ((trial.contender.name, trial.task, trial.number), trial) for trial in study.trials(tally.tasks)
        )
        tally.add(Finished(trial, scores[key], reused=True) for key, trial in keyed if key in scores)
        return tally
