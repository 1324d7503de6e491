import inspect
import json
from dataclasses import fields

import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._reading import ReadOptions


def test_options_survive_json():
    options = ReadOptions(label=False, drop=("id", 2), header=False, skip_rows=0, missing="drop")
    stored = json.loads(json.dumps(options.as_json()))
    assert stored == {"label": False, "drop": ["id", 2], "header": False, "skip_rows": 0, "missing": "drop"}
    assert {ReadOptions.from_json(stored)} == {options}


def test_the_options_are_the_keywords_of_load_domains():
    keywords = list(inspect.signature(load_domains).parameters.values())[1:]
    assert {key.name: key.default for key in keywords} == {
        field.name: field.default for field in fields(ReadOptions)
    }


@pytest.mark.parametrize("stored", [{"colour": 1}, {"label": 0}, {"orientation": "up"}, {"delimiter": "::"}])
def test_a_bad_option_is_named(stored):
    with pytest.raises(ShiftlensError, match=next(iter(stored))):
        ReadOptions.from_json(stored)
