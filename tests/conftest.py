import ast
import gc
import itertools
import os
import subprocess
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where Qt finds no font by itself when it draws off the screen
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
if "PYTEST_XDIST_WORKER" in os.environ:  # the tests already run on every core
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_finish():
    """The collector would otherwise walk every library and every test, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def data():
    """The folder of public feature files."""
    if not os.environ.get("SHIFTLENS_DATA"):
        pytest.skip("SHIFTLENS_DATA does not name a folder of public feature files")
    return Path(os.environ["SHIFTLENS_DATA"])


@pytest.fixture(scope="session")
def surf_files(data):
    """The four Office-Caltech10 SURF files, by their initials in the GFK paper."""
    names = ("amazon", "Caltech10", "dslr", "webcam")
    return {name[0].upper(): data / "office-caltech-surf" / f"{name}_SURF_L10.mat" for name in names}


@pytest.fixture(scope="session")
def surf(surf_files):
    from shiftlens.solvers import load_domains

    return {initial: load_domains(path)[0] for initial, path in surf_files.items()}


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep settings, caches and recovery files out of the user's own."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SHIFTLENS_HOME", str(home))
    yield home
    assert not [thread for thread in threading.enumerate() if thread.name == "shiftlens-worker"]


@pytest.fixture(autouse=True)
def forgetting_plugins():
    """Whatever a test loads is forgotten after it."""
    from shiftlens.solvers._methods.registry import METHODS

    before = dict(METHODS)
    yield
    METHODS.clear()
    METHODS.update(before)


@pytest.fixture
def plugin(tmp_path):
    """The manual's plug-in as a file."""
    manual = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
    path = tmp_path / "pull.py"
    path.write_text(manual.partition("```python\n")[2].partition("```")[0], "utf-8")
    return path


@pytest.fixture(scope="session")
def paint():
    """Writes a speckled picture of one colour, and returns its path. No two are alike."""
    import numpy as np
    from PIL import Image

    colours = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}

    def paint(path, colour="red", size=(48, 36)):
        rng = np.random.default_rng(zlib.crc32("/".join(path.parts[-3:]).encode()))
        speckles = rng.integers(-40, 40, (size[1] // 4, size[0] // 4, 1)).repeat(4, 0).repeat(4, 1)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((speckles + colours[colour]).astype(np.uint8)).save(path)
        return path

    return paint


@pytest.fixture
def photos(tmp_path, paint):
    """photos/{field,lab}/{blue,green,red}/{0..3}.png"""
    for domain, colour, number in itertools.product(("field", "lab"), ("blue", "green", "red"), range(4)):
        paint(tmp_path / "photos" / domain / colour / f"{number}.png", colour)
    return tmp_path / "photos"


@pytest.fixture(scope="session")
def colour_model(tmp_path_factory):
    """An ONNX image model that needs no download: the mean of each channel in each quarter."""
    import onnx.parser

    path = tmp_path_factory.mktemp("model") / "colours.onnx"
    graph = """<ir_version: 8, opset_import: ["" : 17]>
        colours (float[N, 3, 32, 32] x) => (float[N, 12] y) {
            quarters = AveragePool <kernel_shape = [16, 16], strides = [16, 16]> (x)
            y = Flatten(quarters)
        }"""
    onnx.save(onnx.parser.parse_model(graph), path)
    path.with_name("preprocessor_config.json").write_text('{"do_normalize": false}')
    return path


@pytest.fixture(scope="session")
def cases():
    """Small files of invented values, one folder for each kind of file that is easily misread."""
    return Path(__file__).parent / "fixtures" / "cases"


@pytest.fixture(scope="session")
def town():
    """Makes a table of days, with a category and gaps, of which ``wet`` is the share with rain."""

    def make(seed, wet=0.3, rows=300, damp=0.0):
        rng = np.random.default_rng(seed)
        rain = np.arange(rows) < wet * rows
        table = pd.DataFrame(
            {
                "humidity": rng.normal(55 + damp + 14 * rain, 10),
                "pressure": rng.normal(1018 - 6 * rain, 5),
                "sunshine": np.where(rng.random(rows) < 0.05, np.nan, rng.normal(8 - 2 * rain, 2)),
                "wind": np.where(rng.random(rows) < 0.3 + 0.3 * rain, "south", "west"),
                "label": np.where(rain, "rain", "dry"),
            }
        )
        table = table.round(2).sample(frac=1, random_state=seed).reset_index(drop=True)
        table.attrs["name"] = f"town {seed}"
        return table

    return make


@pytest.fixture
def private_desktop(tmp_path, monkeypatch):
    """Menus and file types that are not the user's own."""
    from shiftlens.solvers._desktop import macos, remove_from_desktop

    home = tmp_path / "desktop"
    for name in ("HOME", "USERPROFILE", "APPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setattr(macos, "announce", lambda *_: None)
    if sys.platform == "win32":
        monkeypatch.setattr("shiftlens.solvers._desktop.windows._CLASSES", r"Software\ShiftlensTests")
    yield home
    remove_from_desktop()


@pytest.fixture(scope="session")
def typed():
    """Gives the words that a program gets when a command is pasted into this system's shell."""

    def words(command):
        echo = f'"{sys.executable}" -c "import sys; print(ascii(sys.argv[1:]))" '
        if sys.platform == "win32":  # cmd /c takes one line
            command = command.partition("\nrem ")[0]
        return ast.literal_eval(subprocess.check_output(echo + command, shell=True, text=True))

    return words


@pytest.fixture(scope="session")
def symlink():
    """Makes a symbolic link, or skips the test: Windows allows them only in its developer mode."""

    def link(path, target):
        with suppress(OSError):
            path.symlink_to(target, target.is_dir())
        if not path.is_symlink():
            pytest.skip("this system makes no symbolic links")

    return link
