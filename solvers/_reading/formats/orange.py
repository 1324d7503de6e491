"""The headers in which Orange states each column's type and role."""

import re
from collections.abc import Sequence
from typing import Any

from ..role import Role

_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "time", "categorical", "numeric", "text"}
_ROLES = {
    **dict.fromkeys(("class", "c"), Role.LABEL),
    **dict.fromkeys(("meta", "m"), Role.META),
    **dict.fromkeys(("ignore", "i", "weight", "w"), Role.IGNORED),
}
_FLAGGED_NAME = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def stated_roles(rows: Sequence[Sequence[Any]]) -> tuple[int, dict[int, Role]] | None:
    """For names, types and roles in three rows: how many rows they take, and the roles by column."""
    if len(rows) < 3 or len(rows[0]) < 2:
        return None
    types, flags = ([str(cell).strip().lower() for cell in row] for row in rows[1:3])
    # A discrete column may list its values instead, set apart by spaces.
    if sum(kind in _TYPES for kind in types) * 2 <= len(rows[0]) or not all(
        kind in _TYPES or " " in kind or not kind for kind in types
    ):
        return None
    if not all(word in _ROLES or "=" in word for cell in flags for word in cell.split()):
        is_data = set(flags) <= _TYPES
        return None if is_data else (2, {})  # a row with no roles is blank, and was passed over
    return 3, {at: _ROLES[word] for at, cell in enumerate(flags) for word in cell.split() if word in _ROLES}


def flagged_names(names: list[str]) -> tuple[list[str], dict[int, Role]]:
    """For one row of names such as "cD#grain": the plain names, and the roles by column."""
    matches = [_FLAGGED_NAME.fullmatch(name) if name[:1] != "#" else None for name in names]
    if not any(match and match[1] and match[2] for match in matches):  # "c#1" alone is only a name
        return names, {}
    plain = [match[3] if match else name for match, name in zip(matches, names, strict=True)]
    return plain, {at: _ROLES[match[1]] for at, match in enumerate(matches) if match and match[1]}
