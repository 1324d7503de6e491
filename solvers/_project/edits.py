"""What the user typed, laid over a domain as it was read. Input files are never written to."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from .._core import Domain


@dataclass(frozen=True)
class Edits:
    name: str = ""
    class_aliases: tuple[tuple[str, str], ...] = ()


_newest: WeakKeyDictionary[Domain, tuple[Edits, Domain]] = WeakKeyDictionary()


def edited(domain: Domain, edits: Edits) -> Domain:
    if edits == Edits():
        return domain
    if domain not in _newest or _newest[domain][0] != edits:
        names = {**(domain.class_names or {}), **dict(edits.class_aliases)}
        _newest[domain] = edits, replace(domain, name=edits.name or domain.name, class_names=names or None)
    return _newest[domain][1]
