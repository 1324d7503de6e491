import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pytest

import shiftlens.solvers as library

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/reference.md"])
def test_the_python_example_runs(page):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    exec(code, names := {})
    assert names["adapted_target"].shape[0] == names["target"].X.shape[0]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


FOR_BUILT_IN_CHARTS = (
    "x_names",
    "level",
    "marker",
    "marker_sets",
    "by_iteration",
    "error",
    "point_names",
    "colour",
    "band",
    "span",
)
PUBLIC = [name for name in library.__all__ if not name.startswith("Shiftlens")]


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_docstring_names_each_argument_and_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = getattr(library, name)
    undocumented = [
        word for word in inspect.signature(value).parameters if not re.search(rf"\b{word}\b", value.__doc__)
    ]
    assert [
        word for word in undocumented if not word.startswith("_") and word not in FOR_BUILT_IN_CHARTS
    ] == []
    names = {"np": np, **{public: getattr(library, public) for public in library.__all__}}
    example = doctest.DocTestParser().get_doctest(value.__doc__, names, name, None, 0)
    assert example.examples
    assert doctest.DocTestRunner().run(example).failed == 0


def test_the_regression_example_runs():
    page = (ROOT / "docs/regression.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names := {})
    assert names["result"].errors.rmse < names["result"].baseline_errors.rmse


def test_the_over_time_example_runs():
    page = (ROOT / "docs/over-time.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names := {})
    assert names["result"].sentence.startswith("CO changed in September 2024. Since then it is a tenth")


def test_the_sweep_example_runs():
    page = (ROOT / "docs/solver.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names := {})
    assert len(names["runs"]) == 4
