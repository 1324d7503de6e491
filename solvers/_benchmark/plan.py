"""From a protocol and some domains to the list of trials."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .._core import UNLABELLED, Domain, ShiftlensError, check_widths, labelled, listed, task_doubt
from .._methods import AUTO
from .._pipeline import Settings, Split, per_class
from .class_sets import LeftOut, drawn_classes
from .papers import PAPER_TABLES, column_code, identify
from .pollution import Pollution
from .protocols import PROTOCOLS, Contender, Protocol
from .split_files import read_splits


@dataclass(frozen=True)
class Task:
    """A column of the table. Domains are indices into the plan's."""

    sources: tuple[int, ...]
    target: int
    target_per_class: int = 0


@dataclass(frozen=True, eq=False)
class Trial:
    """All that a worker needs beside the domains."""

    task: Task
    contender: Contender
    number: int
    """From 1."""
    split: Split
    C: tuple[float, ...]
    folds: int
    precision: bool = False
    """Also measure each class's average precision."""
    pollution: Pollution | None = None
    """Where given, ``split`` indexes the rows that it draws."""
    left_out: LeftOut | None = None


class Study:
    """Labelled domains under a protocol: its tasks, their splits and the paper's figures for them."""

    def __init__(self, domains: Sequence[Domain], protocol: Protocol) -> None:
        protocol.check()
        self.protocol = protocol
        self.domains = tuple(domain for domain in domains if labelled(domain).any())
        unlabelled = [domain.name for domain in domains if not labelled(domain).any()]
        if unlabelled and (
            len(self.domains) < 2 or (protocol.tasks == "last" and domains[-1] not in self.domains)
        ):
            raise ShiftlensError(
                f"A benchmark scores against labels, and there are none in {listed(unlabelled)}."
            )
        if len(self.domains) < 2:
            raise ShiftlensError("A benchmark needs at least two labelled domains.")
        self.notes = [f"Left out for having no labels: {listed(unlabelled)}."] if unlabelled else []
        self.names = _distinct([domain.name for domain in self.domains])
        self.identities = [identify(domain) for domain in self.domains]
        # The papers' own domains go by their initials, as they do there.
        initials = [identity.office[:1].upper() if identity.data_set else "" for identity in self.identities]
        self.short_names = initials if all(initials) and len(set(initials)) == len(initials) else self.names
        if protocol.task == "auto" and (doubt := task_doubt(self.domains[:1])):
            raise doubt
        kind = Settings(task=protocol.task).task_kind
        self._codes = [kind.labels([domain]).codes[0] for domain in self.domains]
        if protocol.predicts_numbers:
            self.notes += kind.notes(kind.labels(self.domains), self.domains)
        if all(domain.feature_names is None for domain in self.domains):  # named columns can still be matched
            check_widths(self.domains)

    def tasks(self) -> list[Task]:
        """The protocol's columns, less those where training would take most classes' every target row."""
        tasks, notes = [], []
        for (sources, target), count in itertools.product(self._directions(), self.protocol.target_per_class):
            sizes, name = (
                np.bincount(self._codes[target][self._codes[target] != UNLABELLED]),
                self.names[target],
            )
            least, usual = sizes.min(), np.sort(sizes)[len(sizes) // 2]
            if count >= usual and not self.protocol.split_files:
                notes.append(
                    f"{name} is too small to be a target with {usual} or more labelled rows a class."
                )
                continue
            tasks.append(Task(sources, target, count))
            if count >= least and not self.protocol.split_files:
                notes.append(
                    f"From {least} labelled rows a class on, a class of {name} has none left to test."
                )
        if not tasks:
            raise ShiftlensError(f"Too few rows are left to test. {notes[0]}")
        self.notes += [note for note in dict.fromkeys(notes) if note not in self.notes]
        return tasks

    def trials(self, tasks: Sequence[Task]) -> list[Trial]:
        """Task by task, so that a worker can reuse a pair's subspaces. All contenders share the splits."""
        protocol = self.protocol
        contenders = protocol.contenders()
        C = protocol.C[:1] if protocol.classifier == "1nn" or protocol.predicts_numbers else protocol.C
        trials = []
        for task in tasks:
            for number, drawn in enumerate(self._splits(task), 1):
                split, left_out = self._less_classes(task, number, drawn)
                trials += [
                    Trial(task, each, number, split, C, protocol.folds, left_out=left_out)
                    for each in contenders
                ]
        return trials

    def source_name(self, task: Task) -> str:
        return " + ".join(self.names[source] for source in task.sources)

    def direction(self, task: Task) -> str:
        names = self.short_names
        return f"{' + '.join(names[source] for source in task.sources)} → {names[task.target]}"

    def title(self, task: Task) -> str:
        several = len(self.protocol.target_per_class) > 1
        return self.direction(task) + (f" ({task.target_per_class})" if several else "")

    def paper_value(self, contender: Contender, task: Task) -> float | None:
        """The published accuracy, where the data and the setting are the paper's."""
        table, original = PAPER_TABLES.get(self.protocol.name), PROTOCOLS.get(self.protocol.name)
        if table is None or original is None or task.target_per_class not in original.target_per_class:
            return None
        setting = ("source_per_class", "classifier", "metric", "pca", "classes")
        if any(getattr(self.protocol, name) != getattr(original, name) for name in setting):
            return None
        if self.protocol.preprocess not in (AUTO, "histogram"):
            return None
        if any(self.identities[index].data_set != table.data_set for index in (*task.sources, task.target)):
            return None
        return table.value(contender.name, self._column_code(task.sources, task.target))

    def paper_compares(self, task: Task) -> bool:
        """False where our splits are known to differ from those behind the published figures."""
        table = PAPER_TABLES.get(self.protocol.name)
        return table is None or self._column_code(task.sources, task.target) not in table.other_splits

    def _less_classes(self, task: Task, number: int, split: Split) -> tuple[Split, LeftOut | None]:
        if self.protocol.classes == "all":
            return split, None
        domains = [self.domains[index] for index in (*task.sources, task.target)]
        left_out = drawn_classes(domains, self.protocol, number)
        known = split.target_train[~np.isin(split.target_train, list(left_out.new_rows))]
        return replace(split, target_train=known), left_out

    def _column_code(self, sources: Sequence[int], target: int) -> str:
        return column_code([self.identities[source] for source in sources], self.identities[target])

    def _directions(self) -> list[tuple[tuple[int, ...], int]]:
        indices, kind = range(len(self.domains)), self.protocol.tasks
        pairs = [((source,), target) for source, target in itertools.permutations(indices, 2)]
        rest = [(tuple(source for source in indices if source != target), target) for target in indices]
        if kind == "rest" and len(indices) < 3:
            raise ShiftlensError("Adapting each domain from all the others needs at least three domains.")
        if kind != "paper":
            return {"pairs": pairs, "rest": rest, "last": rest[-1:]}[kind]
        if self.protocol.name not in PAPER_TABLES:
            raise ShiftlensError(f"The papers have no table for {self.protocol.name}. Choose other tasks.")
        twos = [(two, t) for two in itertools.combinations(indices, 2) for t in indices if t not in two]
        by_code = {self._column_code(*direction): direction for direction in (*pairs, *twos)}
        found = [by_code[code] for code in PAPER_TABLES[self.protocol.name].columns if code in by_code]
        if not found:
            raise ShiftlensError("The paper's columns need domains named amazon, caltech, dslr or webcam.")
        return found

    def _splits(self, task: Task) -> list[Split]:
        protocol = self.protocol
        if not protocol.split_files or task.target in task.sources:
            return [self._random_split(task, number) for number in range(protocol.trials)]
        source, *others, target = (self.domains[index] for index in (*task.sources, task.target))
        if others:
            raise ShiftlensError("Split files are for one source at a time.")
        splits = read_splits(Path(protocol.split_files).expanduser(), source, target, protocol.trials)
        if not task.target_per_class:  # the same source rows, with the whole target to test
            return [Split(split.source_train, split.target_train[:0]) for split in splits]
        most = np.unique(self._codes[task.target][splits[0].target_train], return_counts=True)[1].max(
            initial=0
        )
        if most != task.target_per_class:
            raise ShiftlensError(
                f"The split files label {most} target rows a class, and the protocol {task.target_per_class}."
            )
        return splits

    def _random_split(self, task: Task, number: int) -> Split:
        """A domain's rows depend on the seed, the trial and its role, not on what else is in the study."""

        def draw(index: int, role: int, count: int) -> np.ndarray:
            rng = np.random.default_rng([self.protocol.seed, number, role])
            return per_class(self._codes[index], count, rng)

        asked = self.protocol.source_per_class
        asked = 0 if asked == AUTO and self.protocol.predicts_numbers else asked
        sources = []
        for index in task.sources:
            count = self.identities[index].source_per_class if asked == AUTO else int(asked)
            sources.append(draw(index, 0, count or len(self._codes[index])))
        split = Split(tuple(sources), draw(task.target, 1, task.target_per_class))
        if task.sources == (task.target,):  # within one domain, test on the rows that were not drawn
            return replace(
                split, target_test=np.setdiff1d(np.arange(len(self._codes[task.target])), sources[0])
            )
        return split


def _distinct(names: Sequence[str]) -> list[str]:
    """Files of one name in two folders must not share their rows of the results."""
    return [f"{name} #{at}" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]
