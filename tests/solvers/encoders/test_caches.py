import json
import os
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pytest

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import CACHE_LIMITS, trim_cache, user_folder
from shiftlens.solvers._encoders.cache import open_cache, vectors_path


def test_an_earlier_cache_leaves_its_write_ahead_log():
    with closing(sqlite3.connect(vectors_path())) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    with open_cache("any") as cache:
        cache[b"a"] = np.ones(3)
    with closing(sqlite3.connect(vectors_path())) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_past_the_limit_the_oldest_vectors_go(monkeypatch):
    monkeypatch.setitem(CACHE_LIMITS, "encoded.sqlite", 300_000)
    with open_cache("any") as cache:
        for row in range(200):
            cache[bytes([row])] = np.ones(384)
        assert cache[bytes([0])].sum() == 384
    assert 150_000 < vectors_path().stat().st_size <= 300_000
    with open_cache("any") as cache:
        assert bytes([199]) in cache and bytes([0]) not in cache


def test_past_the_limit_the_oldest_folders_go(monkeypatch):
    monkeypatch.setitem(CACHE_LIMITS, "unpacked", 250)
    folder = user_folder("cache") / "unpacked"
    for age, name in enumerate("cab"):
        (folder / name).mkdir(parents=True)
        (folder / name / "picture").write_bytes(bytes(100))
        os.utime(folder / name, (age, age))
    trim_cache("unpacked")
    assert sorted(path.name for path in folder.iterdir()) == ["a", "b"]


def test_the_command_measures_and_clears(capsys):
    def vector_bytes(*flags):
        assert main(["cache", "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)["caches"][0]["bytes"]

    with open_cache("any") as cache:
        cache[b"a"] = np.ones(100_000)
    assert vector_bytes() > 800_000 > 50_000 > vector_bytes("--clear", "vectors")


def test_without_opencv_sift_gives_the_command_to_run(photos, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(ShiftlensError, match="-m pip install opencv-python-headless"):
        load_domains(photos, encoder="sift")
