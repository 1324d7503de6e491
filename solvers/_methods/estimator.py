"""scikit-learn's estimator protocol without its base class, which is slow to import."""

import inspect
from functools import cache
from typing import Any, Self


class Estimator:
    """``clone``, grid searches and pipelines need no more than this."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments of ``__init__``. With ``deep``, also those of any estimator among them."""
        found = {name: getattr(self, name) for name in _defaults(type(self))}
        for name, value in list(found.items()) if deep else ():
            if hasattr(value, "get_params") and not isinstance(value, type):
                found |= {f"{name}__{inner}": own for inner, own in value.get_params().items()}
        return found

    def set_params(self, **params: Any) -> Self:
        """Change any that `get_params` lists."""
        known = _defaults(type(self))
        for key in sorted(params, key=lambda key: "__" in key):  # an estimator before its own parameters
            name, _, inner = key.partition("__")
            if name not in known:
                raise ValueError(f"Invalid parameter {name!r} for {self!r}. It has: {', '.join(known)}.")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        given = (
            (name, repr(getattr(self, name)), repr(usual)) for name, usual in _defaults(type(self)).items()
        )
        changed = ", ".join(f"{name}={value}" for name, value, usual in given if value != usual)
        return f"{type(self).__name__}({changed})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()

    def _check_fitted(self, attribute: str) -> None:
        if not hasattr(self, attribute):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call its fit first.")


@cache
def _defaults(kind: type) -> dict[str, Any]:
    arguments = inspect.signature(kind).parameters
    return {
        name: own.default
        for name, own in sorted(arguments.items())
        if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD)
    }
