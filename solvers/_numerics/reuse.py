"""Computing a thing once for arrays that many fits share, such as a domain's subspace in 20 trials."""

import hashlib
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_CAPACITY = 64
_store: ContextVar[OrderedDict[Hashable, tuple[Sequence[object], Any]] | None] = ContextVar(
    "reuse", default=None
)
_trained: ContextVar[tuple[dict[Hashable, Any], "Trained"] | None] = ContextVar("trained", default=None)


@contextmanager
def reusing(kept: OrderedDict[Any, Any] | None = None) -> Iterator[None]:
    """Inside this block ``reused`` remembers. Inputs are known by identity, so none may be changed in it.

    ``kept`` carries what is remembered from one block to the next.
    """
    outer = _store.get() if kept is None else kept
    token = _store.set(OrderedDict() if outer is None else outer)
    try:
        yield
    finally:
        _store.reset(token)


def reused(what: Hashable, inputs: Sequence[object], compute: Callable[[], T]) -> T:
    store = _store.get()
    if store is None:
        return compute()
    key = (what, *map(id, inputs))
    if key not in store:
        store[key] = (tuple(inputs), compute())  # holding the inputs keeps their ids taken
    store.move_to_end(key)
    if len(store) > _CAPACITY:
        store.popitem(last=False)
    return store[key][1]


def reused_by_content(what: Hashable, arrays: Sequence[np.ndarray], compute: Callable[[], T]) -> T:
    """As ``reused``, for arrays that may have been computed again."""
    if _store.get() is None:
        return compute()
    return reused((what, *map(_digest, arrays)), [], compute)


def reused_last(
    what: Hashable, arrays: Sequence[np.ndarray], compute: Callable[[], T], key: object = ()
) -> T:
    """For large results. Only the last is kept, and serves while ``arrays`` and ``key`` stay equal."""
    slot = reused(("last", what), [], list)
    same = slot and slot[0] == key and len(slot[1]) == len(arrays) and all(map(_equal, slot[1], arrays))
    if not same:
        slot.clear()
        slot[:] = key, tuple(arrays), compute()
    return slot[2]


def _equal(a: np.ndarray, b: np.ndarray) -> bool:
    return a is b or (a.dtype == b.dtype and np.array_equal(a, b))


Trained = Mapping[Hashable, Any]
"""The models of a run. They are small beside the time that they took, so a later run may be given them."""


@contextmanager
def training(earlier: Trained | None = None) -> Iterator[Trained]:
    """Gives all that ``trained_once`` returns inside this block, which takes what it can from ``earlier``."""
    made: dict[Hashable, Any] = {}
    token = _trained.set((made, earlier or {}))
    try:
        with reusing():
            yield made
    finally:
        _trained.reset(token)


def trained_once(what: Hashable, arrays: Sequence[np.ndarray], train: Callable[[], T]) -> T:
    """As ``reused_by_content``, and also from one run to the next."""
    if (stores := _trained.get()) is None:
        return reused_by_content(what, arrays, train)
    (made, earlier), key = stores, (what, *map(_digest, arrays))
    if key not in made:
        made[key] = earlier[key] if key in earlier else reused(key, [], train)
    return made[key]


def _digest(X: np.ndarray) -> Hashable:
    """Taken once for each array, which it does not keep alive."""
    known = reused(("digest", id(X)), [], list)
    if not known or known[0]() is not X:
        content = hashlib.sha1(np.ascontiguousarray(X).data, usedforsecurity=False).digest()
        known[:] = weakref.ref(X), (X.shape, X.dtype.str, content)
    return known[1]
