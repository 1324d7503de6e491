"""Edits of a 2-D toy. A drag is written into the sliders that describe it, so the two always agree."""

from dataclasses import replace
from typing import Any

import numpy as np

from .catalogue import ExampleInput
from .pose import Motion, Pose, under

_PLACES = 4
"""Decimals of a painted point."""


def with_value(toy: ExampleInput, key: str, value: Any) -> ExampleInput:
    """As its slider is moved."""
    changed = toy.with_values(**{key: value})
    if key == "sources" and toy.poses:  # the target stays last, and a new source joins the first
        joining = toy.pose(0).motion
        sources = [
            toy.pose(part) if part < toy.value(key) else Pose().after(joining) for part in range(value)
        ]
        return replace(changed, poses=(*sources, toy.pose(toy.value(key))))
    if key == "shape":  # holes belong to the shape that they were cut from
        return replace(changed, poses=tuple(replace(pose, erased=()) for pose in toy.poses))
    if key == "distance" and toy.poses:
        for part, move in enumerate(toy.example.moves):
            if any(move):
                changed = changed.with_pose(part, replace(toy.pose(part), x=0.0, y=0.0))
    return changed


def dragged(toy: ExampleInput, part: int, motion: Motion) -> ExampleInput:
    """With that cloud turned about the origin, or moved."""
    example, target, pose = toy.example, toy.value("sources"), toy.pose(part)
    if part == target:
        return _with_target_at(toy, _placement(toy, target).then(motion))
    if motion.factor != 1 and part < len(example.turns) and example.turns[part]:
        turned = toy.with_values(shift=round(toy.value("shift") + motion.degrees / example.turns[part], 1))
        return turned.with_pose(part, replace(pose.after(motion), degrees=pose.degrees))
    moved = toy.with_pose(part, pose.after(motion))
    if part < len(example.moves) and any(example.moves[part]):
        centre = _placement(moved, part).offset
        moved = moved.with_values(distance=round(min(abs(centre), example.knobs["distance"].high), 2))
        return moved.with_pose(
            part, moved.pose(part).after(Motion(1, centre - _placement(moved, part).offset))
        )
    if part > 0:
        return moved
    # The target's sliders measure from the first source, so they change though the target stays.
    return _with_target_at(moved.with_pose(target, toy.pose(target).after(motion)), _placement(toy, target))


def painted(toy: ExampleInput, part: int, points: np.ndarray, label: str) -> ExampleInput:
    """``points`` are complex numbers, where they show."""
    own, pose = _placement(toy, part).undone()(points).round(_PLACES), toy.pose(part)
    dabs = tuple((point.real, point.imag, label) for point in own.tolist())
    return toy.with_pose(part, replace(pose, painted=pose.painted + dabs))


def erased(toy: ExampleInput, part: int, centre: complex, radius: float, label: str) -> ExampleInput:
    """Without that cloud's points in a disc: those of one class, or of all if ``label`` is ""."""
    back, pose = _placement(toy, part).undone(), toy.pose(part)
    own, reach = complex(np.round(back(centre), _PLACES)), round(radius * abs(back.factor), _PLACES)
    pose = replace(
        pose,
        painted=tuple(dab for dab in pose.painted if not under(complex(*dab[:2]), dab[2], own, reach, label)),
        added=tuple(point for point in pose.added if abs(pose.motion(complex(*point)) - centre) > radius),
    )
    without_dabs = toy if pose == toy.pose(part) else toy.with_pose(part, pose)
    holed = toy.with_pose(part, replace(pose, erased=(*pose.erased, (own.real, own.imag, reach, label))))
    return holed if len(holed.make()[part].X) < len(without_dabs.make()[part].X) else without_dabs


def _placement(toy: ExampleInput, part: int) -> Motion:
    """From where a cloud's points were drawn to where they show."""
    return toy.shift(part).then(toy.pose(part).motion)


def _with_target_at(toy: ExampleInput, placement: Motion) -> ExampleInput:
    shift = placement.then(toy.pose(toy.value("sources")).motion.undone())
    distance = round(min(abs(shift.offset), toy.example.knobs["translation"].high), 2)
    direction = round(Motion(shift.offset).degrees, 1) if distance else toy.value("direction")
    # Adding zero turns -0.0 into 0.0.
    return toy.with_values(
        rotation=round(shift.degrees, 1) + 0.0, translation=distance, direction=direction + 0.0
    )
