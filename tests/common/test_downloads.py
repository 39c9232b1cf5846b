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
    """A hub that hangs up after `hub.limit` bytes of each answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            server.starts.append(start)
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(DATA) - start))
            self.end_headers()
            self.wfile.write(DATA[start : start + server.limit])

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.limit = [], len(DATA)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("FILEAGENT_CACHE", str(tmp_path))
        yield server
        server.shutdown()


def test_an_interrupted_download_carries_on_and_later_runs_need_no_network(hub):
    hub.limit = 20_000
    with pytest.raises(ModelError, match="carries on"):
        MODEL.fetch()
    assert not MODEL.is_cached
    assert (MODEL.fetch() / "weights").read_bytes() == DATA
    MODEL.fetch()
    assert hub.starts == [0, 20_000, 40_000, 60_000, 80_000, 100_000]


def test_a_damaged_download_is_never_used(hub):
    MODEL.folder.mkdir()
    (MODEL.folder / "weights.partial").write_bytes(b"wrong")
    with pytest.raises(ModelError, match="damaged"):
        MODEL.fetch()
    assert (MODEL.fetch() / "weights").read_bytes() == DATA


def test_a_gguf_model_named_with_hf_is_downloaded(hub):
    assert gguf_path("hf:us/model:q4/small.gguf").read_bytes() == DATA
    with pytest.raises(UsageError, match="must look like"):
        gguf_path("hf:us/model:../small.gguf")
