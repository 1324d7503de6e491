import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from shiftlens.solvers import ShiftlensError
from shiftlens.solvers._cli.main import main
from shiftlens.solvers._core import Cancelled, silent
from shiftlens.solvers._examples import downloads, fetch_office_caltech
from shiftlens.solvers._examples.downloads import OFFICE_CALTECH_SHA256

FILES = {"one.mat": b"1" * 50_000, "two.mat": b"2" * 50_000}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, fault = FILES[self.path[1:]], self.server.fault
        self.server.requests += 1
        self.send_response(404 if fault == "absent" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({"cut off": body[:100], "corrupt": b"x" + body[1:]}.get(fault, body))

    def log_message(self, *_):
        """Keep the test's output clean."""


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fault, server.requests = None, 0
        sums = {name: hashlib.sha256(body).hexdigest() for name, body in FILES.items()}
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloads, "OFFICE_CALTECH_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(downloads, "OFFICE_CALTECH_SHA256", sums)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def cached(home):
    return [path.name for path in home.rglob("*") if path.is_file()]


def test_files_are_fetched_once_with_progress(server):
    updates = []
    paths = fetch_office_caltech(updates.append)
    assert [path.read_bytes() for path in paths] == list(FILES.values())
    assert any(0 < update.done < update.total for update in updates)
    paths[0].write_bytes(b"damaged")
    assert fetch_office_caltech(silent)[0].read_bytes() == FILES["one.mat"]
    assert server.requests == 3


@pytest.mark.parametrize(
    ("fault", "said"), [("cut off", "cut off"), ("corrupt", "checksum"), ("absent", "404")]
)
def test_a_bad_reply_is_named_and_leaves_nothing(server, private_folders, fault, said):
    server.fault = fault
    with pytest.raises(ShiftlensError, match=said):
        fetch_office_caltech(silent)
    assert not cached(private_folders)


def test_offline_the_message_says_where_to_get_them(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(
        ShiftlensError, match=f"offline.*one.mat, two.mat from {downloads.OFFICE_CALTECH_URL}"
    ):
        fetch_office_caltech(silent)


def test_cancelling_leaves_nothing(server, private_folders):
    def cancel(update):
        if update.done:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch_office_caltech(cancel)
    assert not cached(private_folders)


def test_the_command_lists_the_files_and_credits_their_authors(server, capsys):
    assert main(["download", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (len(printed["files"]), "Gong" in printed["credit"]) == (2, True)


def test_the_checksums_are_those_of_the_published_files(surf_files):
    sums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in surf_files.values()}
    assert sums == OFFICE_CALTECH_SHA256
