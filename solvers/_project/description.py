"""Documents in words, for the run history."""

from .._examples import Pose, examples
from .._pipeline import Settings
from .document import Document, FileInput


def facts(document: Document) -> dict[str, str]:
    """All that decides a run, by name."""
    settings, slots = document.settings, document.used_slots
    found = {
        "method": settings.method_title,
        "sources": " + ".join(slot.title for slot in slots[:-1]),
        "target": "".join(slot.title for slot in slots[-1:]),
    }
    plain = {**settings.as_json(), "classifier": settings.build_classifier().title, **settings.parameters}
    found |= {
        name: str(value) for name, value in plain.items() if name not in ("method", "parameters", "regressor")
    }
    found["excluded rows"] = str(sum(len(slot.excluded) for slot in slots))
    for slot in slots:
        if isinstance(slot.origin, FileInput):
            found |= {
                f"{slot.title} {name}": str(value) for name, value in slot.origin.options.as_json().items()
            }
            continue
        found |= {f"example {name}": _text(value) for name, value in slot.origin.values}
        pose = slot.origin.pose(slot.part)
        if pose != Pose():
            found[f"{slot.title} cloud"] = (
                f"turned {pose.degrees:.0f}°, moved ({pose.x:.1f}, {pose.y:.1f}), "
                f"{len(pose.added) + len(pose.painted)} added, {len(pose.erased)} holes"
            )
    return found


def unusual_settings(document: Document) -> str:
    """The settings, sliders, moved clouds and exclusions that are not at their defaults."""
    settings, usual = document.settings.as_json(), Settings().as_json()
    changed = {name: value for name, value in settings.items() if value != usual.get(name)}
    changed = {**changed.pop("parameters", {}), **changed}
    if example := document.example:
        knobs = examples()[example.name].knobs
        changed |= {name: _text(value) for name, value in example.values if value != knobs[name].default}
    found = facts(document)
    changed |= {name: found[name] for name in found if name.endswith(" cloud")}
    changed |= {"excluded rows": found["excluded rows"]} if found["excluded rows"] != "0" else {}
    return ", ".join(
        f"{name} {value}"
        for name, value in changed.items()
        if name != "method" and (name, value) != ("task", "classification")
    )


def differences(first: Document, second: Document) -> list[str]:
    a, b = facts(first), facts(second)
    return [
        f"{name} ({a.get(name, 'default')} | {b.get(name, 'default')})"
        for name in a | b
        if a.get(name) != b.get(name)
    ]


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
