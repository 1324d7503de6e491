import json

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from shiftlens.solvers import ShiftlensError, compare_methods, load_domains, load_example
from shiftlens.solvers._examples import ExampleInput, Motion, dragged, erased, examples, painted, with_value
from shiftlens.solvers._export import write_domains

PLAIN = {"rotation": 0, "rows": 200}


def points(domain):
    return domain.X @ [1, 1j]


@pytest.mark.parametrize("shape", ["blobs", "moons", "lines", "rings"])
def test_the_target_is_scaled_turned_and_moved_as_the_sliders_say(shape):
    source, target = load_example("studio", shape=shape, **PLAIN)
    same, shifted = load_example(
        "studio", shape=shape, rows=200, rotation=90, scale=2, translation=3, direction=180
    )
    assert np.array_equal(source.X, same.X)
    np.testing.assert_allclose(points(shifted), 2j * points(target) - 3, atol=1e-12)


def test_imbalance_flips_and_an_unseen_class_change_the_target_alone():
    source, target = load_example("studio", **PLAIN)
    spoiled = {key: load_example("studio", **PLAIN, **{key: 0.4}) for key in ("imbalance", "flip", "unseen")}
    assert all(np.array_equal(own.X, source.X) and (own.y == source.y).all() for own, _ in spoiled.values())
    sizes = {key: np.unique(own.y, return_counts=True)[1].tolist() for key, (_, own) in spoiled.items()}
    assert sizes == {"imbalance": [100, 61], "flip": [100, 100], "unseen": [100, 100, 40]}
    assert np.array_equal(spoiled["flip"][1].X, target.X)
    assert np.mean(spoiled["flip"][1].y != target.y) == 0.4


@pytest.mark.parametrize("name", ["rdalr-toy", "turned-clouds", "failures", "defeats-gfk"])
def test_every_preset_has_outliers_and_they_move_only_their_own_rows(name):
    plain, strayed = (load_example(name, outliers=share) for share in (0, 0.1))
    assert (plain[0].X != strayed[0].X).any(1).mean() == pytest.approx(0.1)
    np.testing.assert_array_equal(plain[-1].X, strayed[-1].X)


def test_classes_sources_and_outliers_are_added():
    *sources, target = load_example("studio", classes=5, sources=3, outliers=0.1, **PLAIN)
    assert [source.name for source in sources] == ["source", "source 2", "source 3"]
    assert all(set(domain.y) == set("ABCDE") for domain in (*sources, target))
    assert np.abs(points(sources[0]))[-20:].min() > np.abs(points(sources[0]))[:-20].max()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"shape": "stars"}, "blobs, moons"),
        ({"flip": 2}, "from 0.0 to 1.0"),
        ({"rotation": float("nan")}, "rotation must be"),
        ({"scale": "big"}, "scale must be"),
        ({"poses": [{"painted": [[1, 2]]}]}, "A pose has"),
    ],
)
def test_a_bad_value_is_named(values, words):
    with pytest.raises(ShiftlensError, match=words):
        load_example("studio", **values)


def test_a_toy_of_an_earlier_project_is_stored_as_it_was():
    stored = {"name": "turned-clouds", "shift": 55.0, "noise": 0.45, "rows": 300, "seed": 0}
    stored["poses"] = [{"degrees": 10.0, "x": 0.1, "y": 0.0, "added": [[4.0, -3.0]]}]
    assert json.loads(json.dumps(ExampleInput.of(**stored).as_json())) == stored


MOTIONS = st.one_of(
    st.floats(-170, 170).map(Motion.of), st.complex_numbers(max_magnitude=1).map(lambda by: Motion(1, by))
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 1), MOTIONS), min_size=1, max_size=4))
def test_a_cloud_follows_the_hand_and_the_sliders_describe_the_picture(drags):
    toy = ExampleInput.of("studio", rows=20, scale=1.5)
    drawn = [points(domain) for domain in load_example("studio", rows=20, rotation=0)]
    for part, motion in drags:
        before, toy = toy.make(), dragged(toy, part, motion)
        for at, (old, new) in enumerate(zip(before, toy.make(), strict=True)):
            np.testing.assert_allclose(
                points(new), motion(points(old)) if at == part else points(old), atol=0.03
            )
    # Undo the source's place, as fitted from its rows. What remains is what the sliders alone would give.
    source, target = map(points, toy.make())
    factor, offset = np.polyfit(drawn[0], source, 1)
    np.testing.assert_allclose(
        (target - offset) / factor, points(load_example("studio", **dict(toy.values))[1]), atol=1e-6
    )


def test_turning_or_moving_a_presets_source_moves_its_slider():
    toy = ExampleInput.of("turned-clouds")
    turned = dragged(toy, 0, Motion.of(-80))
    assert turned.value("shift") == -25
    np.testing.assert_allclose(points(turned.make()[0]), Motion.of(-80)(points(toy.make()[0])))
    moved = dragged(toy := ExampleInput.of("failures"), 1, Motion(1, -4.8))
    assert moved.value("distance") == 3.6
    np.testing.assert_allclose(points(moved.make()[1]), points(toy.make()[1]) - 4.8)


def test_paint_and_holes_lie_where_they_were_put_and_follow_the_sliders():
    toy = ExampleInput.of("studio", rotation=40, scale=2, translation=1)
    whole, at = toy.make()[1], points(toy.make()[1])[0]
    toy = painted(erased(toy, 1, at, 0.8, "A"), 1, np.array([at, 5j]), "C")
    target = toy.make()[1]
    kept = (np.abs(points(whole) - at) > 0.8) | (whole.y != "A")
    np.testing.assert_allclose(points(target), [*points(whole)[kept], at, 5j], atol=1e-3)
    assert target.y[-2:].tolist() == ["C", "C"]
    home = with_value(with_value(toy, "translation", 0), "sources", 2).make()[2]
    np.testing.assert_allclose(points(home), points(target) - np.exp(1j * np.radians(30)), atol=1e-9)
    assert erased(toy, 1, 50, 1, "") == toy
    assert len(erased(toy, 1, 0, 50, "").make()[1].X) == 2
    assert ExampleInput.of(**json.loads(json.dumps(toy.as_json()))) == toy


@pytest.mark.parametrize("name", [name for name in examples() if name.startswith("defeats-")])
def test_each_preset_defeats_its_method_and_not_the_others(name):
    *sources, target = load_example(name)
    own = examples()[name].settings["method"]
    rows = compare_methods(sources, target, [own, "source-only", "rdalr", "coral", "recentre"]).rows
    accuracy = {row["method"]: row["accuracy"] for row in rows}
    assert accuracy[own] < 0.75
    assert rows[0]["accuracy"] < 0.1 if name == "defeats-all" else rows[0]["accuracy"] > 0.95


def test_the_table_reads_back_as_the_same_domains(tmp_path):
    domains = load_example("studio", sources=2, unseen=0.5, rows=40)
    write_domains(domains, tmp_path / "toy.csv")
    for ours, read in zip(domains, load_domains(tmp_path / "toy.csv"), strict=True):
        assert read.name.endswith(ours.name)
        np.testing.assert_allclose(read.X, ours.X)
        assert read.y.tolist() == ours.y.tolist()
