"""The two default models. They are downloaded once, into the hub's own cache, and built once a process."""

import contextlib
import hashlib
import http.server
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from huggingface_hub import constants

from shiftlens.solvers import ShiftlensError, load_domains
from shiftlens.solvers._core import Cancelled, silent
from shiftlens.solvers._encoders import MiniLM, clear_cache, find_encoder
from shiftlens.solvers._encoders.dinov2 import Dinov2
from shiftlens.solvers._reading import ReadOptions, pinned, read


@pytest.fixture(scope="module")
def references(data):
    return dict(np.load(data / "encoder-references.npz"))


def cosines(one, other):
    return np.sum(one * other, 1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1)


def test_a_folder_of_images_gives_the_vectors_of_the_transformers_library(data, references, tmp_path):
    for number, path in enumerate(references["image_paths"]):
        (tmp_path / f"{number:02}.jpg").write_bytes((data / "office-caltech-images" / path).read_bytes())
    (domain,) = load_domains(tmp_path, rules=2)  # that library crops
    assert cosines(domain.X, references["image_vectors"]).min() > 0.97


def test_sentences_give_the_vectors_of_the_transformers_library(references):
    embed = MiniLM().start(silent)
    vectors = np.array([embed(str(text)) for text in references["texts"]])
    np.testing.assert_allclose(vectors, references["text_vectors"], atol=1e-4)


def test_text_is_read_to_its_256th_token(references):
    embed = MiniLM().start(silent)
    assert not np.allclose(embed("cat " * 200 + "dog " * 50), embed("cat " * 250), atol=1e-3)
    np.testing.assert_array_equal(embed("cat " * 260 + "dog " * 50), embed("cat " * 300))


def test_a_folder_with_the_published_files_is_the_same_encoder(references, tmp_path):
    for path in MiniLM().files(silent):
        shutil.copy(path, tmp_path)
    own = find_encoder(str(tmp_path))
    assert (own.id, own.fingerprint, own.download_bytes()) == ("minilm", MiniLM().fingerprint, 0)


def test_other_weights_are_another_encoder_and_are_checked(tmp_path, photos):
    (tmp_path / "model.safetensors").write_bytes(b"not weights")
    assert find_encoder(str(tmp_path)).fingerprint != Dinov2().fingerprint
    with pytest.raises(ShiftlensError, match="DINOv2 cannot be built from the weights"):
        load_domains(photos, encoder=tmp_path)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A loopback server in the hub's place, which publishes 25 MB of zeros as DINOv2."""
    body = bytes(25_000_000)
    digest = hashlib.sha256(body).hexdigest()
    published = replace(Dinov2.published, files={"model.safetensors": (len(body), digest)})

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for key, value in {
                "ETag": digest,
                "X-Repo-Commit": published.revision,
                "Content-Length": len(body),
            }.items():
                self.send_header(key, str(value))
            self.end_headers()

        def do_GET(self):
            if server.refusal:
                self.send_error(server.refusal)
                return
            self.do_HEAD()
            released.wait(server.stall)
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.refusal, server.stall, released = body, 0, 0, threading.Event()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(Dinov2, "published", published)
        yield server
        released.set()
        server.shutdown()


def test_a_download_says_its_size_shows_progress_and_can_be_stopped(hub):
    def stop(update):
        if update.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        Dinov2().files(stop)
    assert Dinov2().download_bytes() == len(hub.body)
    updates = []
    (path,) = Dinov2().files(updates.append)
    assert path.read_bytes() == hub.body
    assert {update.stage for update in updates[1:]} == {"Downloading DINOv2-small (25 MB, once)"}
    assert 0 < updates[len(updates) // 2].done < updates[-1].done == updates[-1].total
    assert Dinov2().download_bytes() == 0


def test_offline_it_says_what_to_fetch_and_where_to_put_it(hub, photos, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ShiftlensError) as refusal:
        load_domains(photos)
    folder = Dinov2.published.folder
    assert f"facebook/dinov2-small/resolve/{Dinov2.published.revision}/model.safetensors" in str(
        refusal.value
    )
    assert str(folder) in str(refusal.value)
    folder.mkdir(parents=True)
    (folder / "model.safetensors").write_bytes(hub.body[:1000])
    with pytest.raises(ShiftlensError, match="is damaged"):
        Dinov2().files(silent)
    (folder / "model.safetensors").write_bytes(hub.body)
    assert Dinov2().files(silent) == [folder / "model.safetensors"]


@pytest.mark.parametrize("status", [403, 503])
def test_a_refusal_is_not_called_offline(hub, status):
    hub.refusal = status
    with pytest.raises(ShiftlensError, match=f"the server answered {status}") as refusal:
        Dinov2().files(silent)
    assert "offline" not in str(refusal.value)


def test_a_stalled_download_can_be_stopped(hub):
    hub.stall, updates = 600, []

    def stop_after_a_while(update):
        updates.append(update.done)
        if len(updates) > 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        Dinov2().files(stop_after_a_while)
    assert not any(updates)


def test_a_damaged_file_behind_the_hubs_link_is_replaced(hub, tmp_path, symlink):
    link, blob = Dinov2.published.in_hub_cache("model.safetensors"), tmp_path / "blob"
    blob.write_bytes(b"damaged")
    link.parent.mkdir(parents=True)
    symlink(link, blob)
    assert Dinov2().files(silent) == [link] and blob.read_bytes() == hub.body
    clear_cache("models")
    assert not blob.exists() and not link.is_symlink()


def test_without_the_multilingual_model_text_is_counted_in_ngrams(hub, cases):
    hub.refusal = 503
    reading = read(cases / "english-encoder-on-other-script" / "texts.csv", ReadOptions(), silent)
    assert pinned(ReadOptions(), reading).encoder == "ngrams"
    assert "character n-grams" in reading.notes[-1] and "503" in reading.notes[-1]


def test_the_telemetry_of_onnx_runtime_is_off_before_it_is_imported(colour_model, photos, tmp_path):
    script = f"""
import os, sys
def check(event, details):
    if event == "import" and details[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(check)
from shiftlens.solvers import load_domains
load_domains({str(photos)!r}, encoder={str(colour_model)!r})
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert done.stdout.split() == [b"1"]
