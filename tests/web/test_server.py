import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from xliffeval.web import server

WITHOUT_A_CONSOLE = """
import sys, webbrowser
from xliffeval.web import launcher
pipe, sys.stdout, sys.stderr = sys.stdout, None, None
webbrowser.open = lambda url: print(url, file=pipe, flush=True)
launcher.IDLE_LIMIT = 3
launcher.main()
"""


def status(url):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=30)
    connection.request("GET", parts.path)
    with connection.getresponse() as answer:
        return answer.status


def test_the_launcher_needs_no_console_and_stops_once_its_page_is_closed(start):
    running = start("-c", WITHOUT_A_CONSOLE)
    assert status(f"{running.url}alive") == 204
    assert running.process.wait(30) == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_a_signal_stops_the_server_in_good_order(start):
    running = start()
    assert status(running.url) == 200
    running.process.terminate()
    assert running.process.wait(30) == 0


def test_it_listens_on_loopback_only(monkeypatch):
    def inspect(app, sockets, **_):
        with sockets[0] as listener:
            raise SystemExit(listener.getsockname()[0])

    monkeypatch.setattr(server, "create_server", inspect)
    with pytest.raises(SystemExit, match=r"^127\.0\.0\.1$"):
        server.serve(browser=False)


def test_a_port_in_use_gets_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (done.exit_code, "is in use" in done.stderr) == (1, True)
