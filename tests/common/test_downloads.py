import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fileagent.agent.models.gguf import gguf_path
from fileagent.common.downloads import HubModel
from fileagent.common.errors import ModelError, UsageError

DATA = bytes(range(256)) * 400
MODEL = HubModel("us/model", "abc", {"weights": hashlib.sha256(DATA).hexdigest()})


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub that serves `hub.data` under any name, or nothing."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            self.send_response(200 if server.data else 404)
            self.send_header("Content-Length", str(len(server.data)))
            self.send_header("ETag", hashlib.sha256(server.data).hexdigest())
            self.send_header("X-Repo-Commit", "a" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.data)

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.data = [], DATA
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("FILEAGENT_CACHE", str(tmp_path))
        yield server
        server.shutdown()


def test_the_pinned_revision_is_fetched_and_later_runs_need_no_network(hub):
    assert (MODEL.fetch() / "weights").read_bytes() == DATA
    assert set(hub.paths) == {"/us/model/resolve/abc/weights"}
    hub.paths.clear()
    MODEL.fetch()
    assert hub.paths == []


def test_a_model_that_an_earlier_release_fetched_is_not_fetched_again(hub, tmp_path):
    (tmp_path / "us--model--abc").mkdir()
    (tmp_path / "us--model--abc" / "weights").write_bytes(DATA)
    assert (MODEL.fetch(), hub.paths) == (tmp_path / "us--model--abc", [])


@pytest.mark.parametrize(("data", "message"), [(b"wrong", "damaged"), (b"", "HF_ENDPOINT")])
def test_a_failed_download_is_named_and_never_used(hub, data, message):
    hub.data = data
    with pytest.raises(ModelError, match=message):
        MODEL.fetch()
    hub.data = DATA
    assert (MODEL.fetch() / "weights").read_bytes() == DATA


def test_a_gguf_model_named_with_hf_is_downloaded(hub):
    assert gguf_path("hf:us/model:q4/small.gguf").read_bytes() == DATA
    with pytest.raises(UsageError, match="must look like"):
        gguf_path("hf:us/model:../small.gguf")
