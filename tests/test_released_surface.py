"""Everything that a program may have been written against still stands.

fixtures/released-surface.txt has a line for each name that the manual shows. A release replaces it with what
running this file prints. A line may go only with an upgrade step in CHANGELOG.md.
"""

import contextlib
import csv
import functools
import inspect
import io
import json
import re
import tempfile
from pathlib import Path

import shiftlens.solvers as library
from shiftlens.solvers._cli.main import _COMMANDS, _parser, main
from shiftlens.solvers._methods.registry import METHODS

FIXTURES = Path(__file__).parent / "fixtures"
LAB, FIELD, MODEL, PROJECT = (
    FIXTURES / "version-1" / name for name in ("lab.csv", "field.csv", "model.npz", "project.shiftlens")
)
PAIR = ("--source", LAB, "--target", FIELD)
STUDY = ("--jobs", 1, "--trials", 1, LAB, FIELD)
CALLS = (
    ("inspect", LAB),
    ("changes", *PAIR),
    ("run", *PAIR),
    ("replay", PROJECT),
    ("apply", MODEL, FIELD),
    ("rank", LAB, FIELD),
    ("recommend", *PAIR, "--source", FIELD),
    ("sweep", *PAIR, "--method", "gfk", "--vary", "n_components=1/2"),
    ("compare", *PAIR, "--method", "gfk"),
    ("monitor", f"{FIXTURES / 'version-3' / 'towns.csv'}::Home", "--every", "quarter"),
    ("bench", "--protocol", "full", "--method", "gfk", *STUDY),
    ("analyse", "dimension", *STUDY),
)
KEYED_BY_THE_DATA = ("chosen", "classes", "confusion", "parameters", "precision", "recall")


def arguments_of(name, function):
    for place, argument in enumerate(inspect.signature(function).parameters.values()):
        if not argument.name.startswith("_"):
            yield f"{name} takes {argument.name}"
            if argument.kind is argument.POSITIONAL_OR_KEYWORD:
                yield f"{name} takes {argument.name} at position {place}"
            if argument.default is not argument.empty:
                yield f"{name} may be called without {argument.name}"


def attributes_of(name, value):
    names = dir(value) if name in ("a result", "a recommendation") else vars(value)
    return (f"{name} has {key}" for key in names if not key.startswith("_"))


def library_surface():
    for name in library.__all__:
        value = getattr(library, name)
        yield f"library has {name}"
        if isinstance(value, type) and issubclass(value, Exception):
            yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-2])
            continue
        yield from arguments_of(name, value)
        for member in ("fit", "fit_transform", "transform", "kernel_matrix", "get_params", "set_params"):
            if callable(getattr(value, member, None)):
                yield from arguments_of(f"{name}.{member}", getattr(value, member))
    for key, entry in METHODS.items():
        yield f"method {key}"
        yield from (f"method {key} takes {parameter.name}" for parameter in entry.parameters)

    (source,), (target,), updates = library.load_domains(LAB), library.load_domains(FIELD), []
    rdalr = library.RDALR().fit([source], target, updates.append)
    answer = library.recommend([source], target.X)
    yield from attributes_of("a fitted GFK", library.GFK().fit([source], target))
    yield from attributes_of("a fitted RDALR", rdalr)
    yield from attributes_of("an update", updates[0])
    yield from attributes_of("an iteration", rdalr.history_[0])
    yield from attributes_of("a result", library.run_experiment([source], target))
    yield from attributes_of("a recommendation", answer)
    yield from (f"a candidate has {key}" for key in answer.candidates[0])
    yield from (f"RDALR's terms have {key}" for key in rdalr.history_[0].terms)
    yield from (f"RDALR's residuals have {key}" for key in rdalr.history_[0].residuals)


def flags_of(command):
    (commands,) = _parser(command)._subparsers._group_actions
    actions = commands.choices[command]._actions
    for place, action in enumerate(action for action in actions if not action.option_strings):
        yield f"{command} takes {action.dest} at position {place}"
    for action in actions:
        for flag in action.option_strings or [action.dest]:
            yield f"{command} takes {flag}"
            if not action.required:
                yield f"{command} may be called without {flag}"
            yield from (f"{command} takes {flag} {choice}" for choice in action.choices or ())


def key_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{path}.{key}"
        if key not in KEYED_BY_THE_DATA:
            yield from key_paths(item, f"{path}.{key}")


def command_surface(folder):
    for command in _COMMANDS:
        yield from flags_of(command)
    for command, *words in CALLS:
        table = folder / f"{command}.csv"
        out = [] if command in ("inspect", "changes", "compare", "monitor", "rank") else ["--out", table]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            assert main([*map(str, (command, *words, *out)), "--json"]) == 0
        yield from (f"{command} prints {path}" for path in key_paths(json.loads(printed.getvalue())))
        if out:
            header = next(csv.reader(table.read_text("utf-8-sig").splitlines()))
            yield from (f"{command} writes the column {name}" for name in header)


def surface(folder):
    return list(dict.fromkeys([*library_surface(), *command_surface(folder)]))


def names_in(text):
    return {*re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)}


@functools.cache
def names_in_the_pages():
    pages = [FIXTURES.parents[1] / "README.md", *FIXTURES.parents[1].glob("docs/*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    return names_in(" ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL)))


def name_of(line):
    return re.split(r"[ .]", re.sub(r" at position \d+$", "", line))[-1]


def is_promised(line):
    """The manual sends its reader to --help for flags and parameters, and to docstrings for arguments."""
    subject = line.split()[0]
    if (subject in (*_COMMANDS, "method") and " takes " in line) or " may be called without -" in line:
        return True
    docstring = getattr(library, subject).__doc__ if subject in library.__all__ else ""
    return name_of(line) in names_in_the_pages() | names_in(docstring)


def test_nothing_that_was_released_is_gone_and_the_manual_names_what_there_is(tmp_path):
    released, present = (FIXTURES / "released-surface.txt").read_text("utf-8").splitlines(), surface(tmp_path)
    assert sorted(set(released) - set(present)) == []
    listed = re.compile(
        r"library has|a (result|candidate|recommendation) has|run_experiment takes \w+$|\w+ prints"
    )
    assert [
        line for line in present if listed.match(line) and name_of(line) not in names_in_the_pages()
    ] == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("\n".join(filter(is_promised, surface(Path(scratch)))))
