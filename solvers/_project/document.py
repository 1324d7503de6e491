"""The user's work as plain values: where the data comes from, each domain's role, and the settings."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from .._core import UNFOUND, Domain, RowIndex, RowKey, file_stamp, row_keys
from .._examples import ExampleInput, examples
from .._methods import methods
from .._pipeline import Experiment, Settings
from .._reading import ReadOptions
from .edits import Edits, edited
from .excerpts import Excerpt
from .row_labels import RowLabel, found_again, labels_for_rows, rows_of_labels


@dataclass(frozen=True)
class FileInput:
    path: Path
    options: ReadOptions
    sha256: str
    stamps: Mapping[Path, object] = field(default_factory=dict, compare=False)
    """How each file whose bytes were used stood on disk then. A project file holds neither this nor
    the next.
    """
    touched: Sequence[Path] = field(default=(), compare=False)
    """All that no output may replace."""

    def has_changed(self) -> bool:
        return any(file_stamp(path) != stamp for path, stamp in self.stamps.items())


Input = FileInput | ExampleInput


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def version_of(origin: Input) -> str:
    return origin.sha256[:16] if isinstance(origin, FileInput) else _digest(origin.as_json())


class Role(StrEnum):
    SOURCE = "source"
    TARGET = "target"
    UNUSED = "unused"


@dataclass(frozen=True)
class Slot:
    """Domain number ``part`` of those that ``origin`` gives."""

    origin: Input
    part: int
    name: str
    role: Role
    excluded: frozenset[int] = frozenset()
    alias: str = ""
    """What the user renamed it to. ``name`` stays the one in the data, by which it is found."""
    excluded_keys: tuple[RowKey, ...] = field(default=(), compare=False)
    """What the excluded rows are found by when the data changes."""
    excerpt: Excerpt | None = None
    """The periods that it is cut down to."""

    def excluding(self, rows: Iterable[int], domain: Domain) -> "Slot":
        rows = frozenset(rows)
        keys = row_keys(domain, sorted(row for row in rows if 0 <= row < domain.X.shape[0])) if rows else ()
        return replace(self, excluded=rows, excluded_keys=tuple(keys))

    def following(self, domain: Domain, *, is_same_file: bool = False) -> "Slot":
        """For another version of its data, in which the exclusions follow their rows."""
        if not self.excluded_keys:
            return self.excluding((), domain)
        found = found_again(self.excluded_keys, RowIndex.of(domain), is_same_file=is_same_file)
        return self.excluding(found[found != UNFOUND].tolist(), domain)

    def within(self, domain: Domain) -> Domain:
        return domain if self.excerpt is None else self.excerpt.of(domain)

    @property
    def key(self) -> str:
        """What its typed labels are filed under."""
        return (
            self.name if self.excerpt is None else f"{self.name}: {self.excerpt.first}, {self.excerpt.last}"
        )

    @property
    def title(self) -> str:
        return self.alias or self.name


@dataclass(frozen=True)
class Document:
    slots: tuple[Slot, ...] = ()
    settings: Settings = field(default_factory=Settings)
    class_aliases: tuple[tuple[str, str], ...] = ()
    """Each class that the user renamed, as its label in text, with its new name."""
    labels: tuple[RowLabel, ...] = ()
    """Those that the user typed. They outlast their domain's role, and its file being read again."""

    @classmethod
    def of_example(cls, origin: ExampleInput, domains: Sequence[Domain]) -> "Document":
        example = examples()[origin.name]
        slots = tuple(Slot(origin, part, domain.name, Role.UNUSED) for part, domain in enumerate(domains))
        sources = range(len(slots)) if example.sources is None else example.sources
        return cls(slots, Settings(**example.settings)).with_roles(sources, example.target % len(slots))

    @property
    def inputs(self) -> list[Input]:
        return list(dict.fromkeys(slot.origin for slot in self.slots))

    @property
    def example(self) -> ExampleInput | None:
        return next((origin for origin in self.inputs if isinstance(origin, ExampleInput)), None)

    @property
    def files(self) -> list[FileInput]:
        return [origin for origin in self.inputs if isinstance(origin, FileInput)]

    def paths(self) -> list[Path]:
        return [path for file in self.files for path in (file.path, *file.touched)]

    def losses_since(self, earlier: "Document") -> list[str]:
        """A sentence for each domain, and each one's exclusions, that reading the data again has cost."""
        now = {(s.origin.path, s.key): s for s in self.slots if isinstance(s.origin, FileInput)}
        said = []
        for old in earlier.slots:
            if not isinstance(old.origin, FileInput) or old.excerpt:
                continue
            if (new := now.get((old.origin.path, old.key))) is None:
                said.append(f"{old.origin.path.name} no longer holds the domain {old.name}.")
            elif lost := len(old.excluded) - len(new.excluded):
                why = (
                    "are no longer in it, or have other values"
                    if old.excluded_keys
                    else "were brought back, as the project has nothing to find them by"
                )
                said.append(f"{lost:,} excluded rows of {old.title} {why}.")
        return said

    def options_of(self, path: Path) -> ReadOptions:
        """A file that is open is read again as it was before."""
        return next((file.options for file in self.files if file.path == path.absolute()), ReadOptions())

    def runs_like(self, other: "Document") -> bool:
        """They differ in unused domains at most."""
        return self.used_slots == other.used_slots and self.settings == other.settings

    def solves_like(self, other: "Document") -> bool:
        """They differ at most in unused domains, in the names that the user gave, and in the audit."""

        def essence(document: Document) -> object:
            slots = [replace(slot, alias="") for slot in document.used_slots]
            return slots, document.settings, document.without_checks().labels

        return essence(self) == essence(other)

    def in_use(self) -> list[int]:
        """The indices of the sources and then the target; none unless there are both."""
        sources, targets = (
            [index for index, slot in enumerate(self.slots) if slot.role is role]
            for role in (Role.SOURCE, Role.TARGET)
        )
        return [*sources, targets[0]] if sources and targets else []

    @property
    def used_slots(self) -> list[Slot]:
        return [self.slots[index] for index in self.in_use()]

    def domain(self, slot: Slot, data: Mapping[Input, Sequence[Domain]]) -> Domain:
        """As the user has edited it. It stays the same object for as long as data and edits do."""
        return edited(slot.within(data[slot.origin][slot.part]), Edits(slot.alias, self.class_aliases))

    def experiment(self, data: Mapping[Input, Sequence[Domain]]) -> Experiment | None:
        slots = self.used_slots
        if not slots:
            return None
        *sources, target = (self.domain(slot, data) for slot in slots)
        excluded, labels = tuple(slot.excluded for slot in slots), self.typed_labels(slots[-1], target)
        return Experiment(tuple(sources), target, self.settings, excluded=excluded, labels=labels)

    def _placed_labels(self, slot: Slot, domain: Domain, checks: bool) -> list[tuple[RowLabel, int | None]]:
        entries = [entry for entry in self.labels if (entry.domain, entry.checks) == (slot.key, checks)]
        return list(zip(entries, rows_of_labels(entries, domain, version_of(slot.origin)), strict=True))

    def typed_labels(self, slot: Slot, domain: Domain, *, checks: bool = False) -> dict[int, Any]:
        """By row index: those to train on, or those of the audit."""
        placed = self._placed_labels(slot, domain, checks)
        return {row: entry.label for entry, row in placed if row is not None}

    def checks(self, data: Mapping[Input, Sequence[Domain]]) -> dict[int, Any]:
        """The audit's labels of the target, by row index."""
        slots = self.used_slots
        return self.typed_labels(slots[-1], self.domain(slots[-1], data), checks=True) if slots else {}

    def stray_labels(self, slot: Slot, domain: Domain) -> int:
        """How many typed labels find no row, as the data has changed."""
        return sum(
            row is None for kind in (False, True) for _, row in self._placed_labels(slot, domain, kind)
        )

    def with_labels(
        self, slot: Slot, domain: Domain, labels: Mapping[int, Any], *, checks: bool = False
    ) -> "Document":
        """A label of None takes the row's typed label away."""
        replaced = {entry for entry, row in self._placed_labels(slot, domain, checks) if row in labels}
        given = {row: label for row, label in labels.items() if label is not None}
        new = labels_for_rows(given, domain, slot.key, version_of(slot.origin), checks=checks)
        return replace(self, labels=(*(entry for entry in self.labels if entry not in replaced), *new))

    def without_checks(self) -> "Document":
        """The audit's labels change no result."""
        return replace(self, labels=tuple(entry for entry in self.labels if not entry.checks))

    def differs_by_parameters(self, other: "Document") -> bool:
        """By the method's, and by nothing else."""
        return other != self and other == self.with_settings(parameters=other.settings.parameters)

    def stamp(self, slot: Slot) -> str:
        """It stays the same for as long as the slot's rows and names do, wherever its file lies."""
        options = None
        if isinstance(slot.origin, FileInput):
            options = replace(slot.origin.options, rules=ReadOptions.rules).as_json()
        return _digest(
            [
                version_of(slot.origin),
                options,
                slot.key,
                slot.alias,
                sorted(slot.excluded),
                self.class_aliases,
            ]
        )

    def with_settings(self, **changes: object) -> "Document":
        """Another method does not inherit the parameters of the last, nor another run a kept iteration."""
        fresh: dict[str, object] = (
            {"parameters": {}} if changes.get("method", self.settings.method) != self.settings.method else {}
        )
        if changes.get("task") == "regression":
            fresh["shares"] = None
        changed = replace(self.settings, **fresh | changes)
        if changed != self.settings and "stop_after" not in changes:
            changed = replace(changed, stop_after=0)
        return replace(self, settings=changed)

    def with_slot(self, index: int, **changes: object) -> "Document":
        slot = replace(self.slots[index], **changes)
        return replace(self, slots=(*self.slots[:index], slot, *self.slots[index + 1 :]))

    def with_role(self, index: int, role: Role) -> "Document":
        """There is one target, and the old one becomes unused: as a source, its labels would be
        trained on.
        """
        document = self
        for other, slot in enumerate(self.slots):
            if role is slot.role is Role.TARGET:
                document = document.with_slot(other, role=Role.UNUSED)
        return self._with_slots(document.with_slot(index, role=role).slots)

    def with_roles(self, sources: Iterable[int], target: int) -> "Document":
        roles = dict.fromkeys(sources, Role.SOURCE) | {target: Role.TARGET}
        slots = (replace(slot, role=roles.get(index, Role.UNUSED)) for index, slot in enumerate(self.slots))
        return self._with_slots(tuple(slots))

    def _with_slots(self, slots: tuple[Slot, ...]) -> "Document":
        """Shares that were told of one target say nothing of the next."""
        before, after = ([own for own in each if own.role is Role.TARGET] for each in (self.slots, slots))
        is_outdated = before != after and isinstance(self.settings.shares, Mapping)
        return replace(self.with_settings(shares=None) if is_outdated else self, slots=slots)

    def sites(self) -> dict[int, "Document"]:
        """By slot, with each domain that is no source as the target."""
        others = (index for index, slot in enumerate(self.slots) if slot.role is not Role.SOURCE)
        return {index: self.with_role(index, Role.TARGET) for index in others}

    def without(self, index: int) -> "Document":
        return replace(self, slots=(*self.slots[:index], *self.slots[index + 1 :]))

    def with_origin(self, old: Input, new: Input) -> "Document":
        slots = (replace(slot, origin=new) if slot.origin == old else slot for slot in self.slots)
        return replace(self, slots=tuple(slots))

    def with_toy(self, toy: ExampleInput, old: Sequence[Domain], new: Sequence[Domain]) -> "Document":
        """Its example edited into ``toy``, which may have other sources and rows. The target stays last."""
        slots = []
        for slot in self.slots:
            part = len(new) - 1 if slot.part == len(old) - 1 else slot.part
            if slot.part == len(old) - 1 or part < len(new) - 1:
                same_rows = len(old[slot.part].X) == len(new[part].X)
                slots.append(
                    replace(slot if same_rows else slot.excluding((), new[part]), origin=toy, part=part)
                )
        slots += [Slot(toy, part, new[part].name, Role.SOURCE) for part in range(len(old) - 1, len(new) - 1)]
        return replace(self, slots=tuple(sorted(slots, key=lambda slot: slot.part)))

    def with_file(self, origin: FileInput, domains: Sequence[Domain]) -> "Document":
        """Files take the place of an example, and a file that is opened again replaces itself.

        A new domain takes the first role that is vacant; one without labels is tried as the target first.
        """
        is_plugin = self.settings.method in methods() and bool(methods()[self.settings.method].origin)
        document = self
        if self.example:  # its method was chosen for it, and not for these files
            document = Document(settings=Settings(self.settings.method) if is_plugin else Settings())
        mine = [isinstance(s.origin, FileInput) and s.origin.path == origin.path for s in document.slots]
        known = {slot.key: slot for slot, is_mine in zip(document.slots, mine, strict=True) if is_mine}
        slots = [slot for slot, is_mine in zip(document.slots, mine, strict=True) if not is_mine]
        place = mine.index(True) if any(mine) else len(slots)
        for part, domain in enumerate(domains):
            earlier = known.get(domain.name)
            taken = {slot.role for slot in slots}
            free = [role for role in (Role.SOURCE, Role.TARGET) if role not in taken] + [Role.UNUSED]
            role = next(
                role for role in free if role is not Role.SOURCE or domain.y is not None or len(free) < 3
            )
            if any(
                other.name in known for other in domains
            ):  # it must not take the place of one that has gone
                role = Role.UNUSED
            if earlier is not None and (earlier.role is not Role.TARGET or Role.TARGET in free):
                role = earlier.role
            slot = replace(
                earlier or Slot(origin, part, domain.name, role), origin=origin, part=part, role=role
            )
            if earlier and earlier.origin != origin:
                slot = slot.following(domain, is_same_file=version_of(earlier.origin) == version_of(origin))
            slots.insert(place + part, slot)
        return replace(document, slots=tuple(slots))
