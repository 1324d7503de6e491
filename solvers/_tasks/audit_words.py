"""What is said of any audit's sample."""

from typing import Any

from .._core import counted, listed


def sample_remarks(ignored: int, fair: bool, unknown: tuple[str, ...] = ()) -> list[str]:
    said = []
    if unknown:
        said.append(
            f"The sources have no class {listed(map(repr, unknown), 8)}, so such rows count as wrong."
        )
    if not fair:
        said.append("Rows were skipped or picked by hand, so this is not a random sample.")
    if ignored:
        said.append(f"Left out, as trained on or not in play: {counted(ignored, 'labelled row')}.")
    return said


def comparisons(baseline: Any, before_labelling: Any) -> list[str]:
    """Of the same rows' audits, where there are any."""
    return [
        f"Before {when} it is {other.figure}; the paired test gives p = {other.p_value:.2g}."
        for when, other in (("adapting", baseline), ("labelling", before_labelling))
        if other is not None
    ]
