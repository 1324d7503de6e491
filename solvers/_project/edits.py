"""What the user typed, laid over a domain as it was read. Input files are never written to."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any
from weakref import WeakKeyDictionary

from .._core import Domain


@dataclass(frozen=True)
class Edits:
    name: str = ""
    class_aliases: tuple[tuple[str, str], ...] = ()


_newest: WeakKeyDictionary[Domain, tuple[Edits, Domain]] = WeakKeyDictionary()


def edited(domain: Domain, edits: Edits) -> Domain:
    may_be_named = (
        domain.provenance.media is not None and domain.provenance.encoding is None and domain.y is not None
    )
    if edits == Edits() and not may_be_named:
        return domain
    if domain not in _newest or _newest[domain][0] != edits:
        names = {**(domain.class_names or _named_by_folders(domain)), **dict(edits.class_aliases)}
        _newest[domain] = edits, replace(domain, name=edits.name or domain.name, class_names=names or None)
    return _newest[domain][1]


def _named_by_folders(domain: Domain) -> dict[Any, str]:
    """Names for numbered classes, where the pictures of each class have a folder to themselves."""
    media = domain.provenance.media
    if media is None or media.kind != "image" or domain.y is None or domain.y.dtype.kind not in "iuf":
        return {}
    rows = zip(domain.y.tolist(), media.items, strict=True)
    pairs = {(label, PurePath(path).parent.name) for label, path in rows if path and label == label}
    names = dict(pairs)
    return names if len(pairs) == len(names) == len(set(names.values())) > 1 else {}
