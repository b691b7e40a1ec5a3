"""Downloading, against a server on loopback that sends made-up files of the right form."""

import gzip
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pooch
import pytest

from eslhelpers import book


def digits_file(counts, grey="0.5"):
    lines = [f"{d}.0000 {f'{grey} ' * 256}\n" * count for d, count in enumerate(counts)]
    return gzip.compress("".join(lines).encode(), compresslevel=1)


FILES = {name: digits_file(counts) for name, counts in book._DIGIT_COUNTS.items()}
TRAIN = FILES["zip.train.gz"]
PAGE = b"<!doctype html><title>Not here</title>"


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        status, headers, body = self.server.replies.get(name) or (200, {}, FILES[name])
        self.send_response(status)
        for header in ({"Content-Length": len(body)} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("ESLHELPERS_BOOK_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path)
    return tmp_path


@pytest.fixture
def site(cache, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests, server.replies = [], {}
        monkeypatch.setattr(book, "_SITE", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.slow
@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}])
def test_downloads_once(site, headers):
    site.replies["zip.train.gz"] = 200, headers, TRAIN
    for _ in range(2):
        X_train, y_train, X_test, _ = book.load_zip()
    assert site.requests == ["zip.train.gz", "zip.test.gz"]
    assert (X_train.shape, X_test.shape, np.sum(y_train == 2)) == ((7291, 256), (2007, 256), 731)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, TRAIN[:5000]), "cut-off or wrong file"),
        ((200, {"Content-Length": len(TRAIN)}, TRAIN[:5000]), "Could not download"),
        ((200, {}, PAGE), "cut-off or wrong file"),
        ((404, {}, PAGE), "404"),
        ((200, {}, FILES["zip.test.gz"]), "7,291 digits"),
        ((200, {}, digits_file(book._DIGIT_COUNTS["zip.train.gz"], "255")), "from -1 to 1"),
        ((200, {"Content-Length": 10**9}, PAGE), "over the limit"),
    ],
)
def test_a_bad_download_is_refused_and_not_cached(site, cache, reply, message):
    site.replies["zip.train.gz"] = reply
    with pytest.raises((OSError, ValueError), match=message):
        book.load_zip()
    assert list(cache.iterdir()) == []
    site.replies.clear()
    assert len(book.load_zip()[0]) == 7291


def test_an_error_page_is_not_the_mixture(site, cache):
    site.replies["ESL.mixture.rda"] = 200, {}, PAGE
    with pytest.raises(ValueError, match="cut-off or wrong file"):
        book.load_mixture()
    assert list(cache.iterdir()) == []


@pytest.mark.slow
def test_the_real_mixture_downloads_only_when_whole(book_data, site):
    whole = (book_data / "ESL.mixture.rda").read_bytes()
    site.replies["ESL.mixture.rda"] = 200, {}, whole[:-2000]
    with pytest.raises(ValueError, match="cut-off or wrong file"):
        book.load_mixture()
    site.replies["ESL.mixture.rda"] = 200, {}, whole
    assert book.load_mixture()[0].shape == (200, 2)


def test_without_a_network_it_says_what_to_get_and_where_to_put_it(cache, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, but not listening
        monkeypatch.setattr(book, "_SITE", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        with pytest.raises(OSError) as failure:
            book.load_mixture()
    for part in ["ESL.mixture.rda", *FILES, book._SITE, str(cache), "ESLHELPERS_BOOK_DATA"]:
        assert part in str(failure.value)


def test_a_named_folder_is_the_only_place_it_looks(site, tmp_path, monkeypatch):
    monkeypatch.setenv("ESLHELPERS_BOOK_DATA", str(tmp_path))
    with pytest.raises(FileNotFoundError, match="zip.train.gz is not there"):
        book.load_zip()
    (tmp_path / "zip.train.gz").write_bytes(PAGE)
    with pytest.raises(ValueError, match="damaged"):
        book.load_zip()
    assert site.requests == [] and (tmp_path / "zip.train.gz").read_bytes() == PAGE


def test_a_missing_extra_says_how_to_install_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "pooch", None)
    with pytest.raises(ModuleNotFoundError, match="`book` extra.*pip install"):
        book.load_zip()
