import os
import threading
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "PYTEST_XDIST_WORKER" in os.environ:  # the tests already run on every core
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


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


@pytest.fixture
def plugin(tmp_path):
    """The manual's plug-in as a file. Whatever a test loads is forgotten after it."""
    from shiftlens.solvers._methods.registry import METHODS

    manual = (Path(__file__).parents[1] / "docs" / "extending.md").read_text("utf-8")
    path, before = tmp_path / "pull.py", dict(METHODS)
    path.write_text(manual.partition("```python\n")[2].partition("```")[0], "utf-8")
    yield path
    METHODS.clear()
    METHODS.update(before)
