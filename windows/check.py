"""Uses a portable folder under Wine as its users would, and compares it with this system."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from lxml import html

from xliffeval.intake.workers import WORTH_SPREADING

SAMPLES = Path(__file__).resolve().parents[1] / "samples"
BILL = "price pricing/deliveries --before pricing/sent --rates pricing/agency-rates.toml --json"
VENDOR = "田中 S.L."
UNIT = (
    '<trans-unit id="{0}"><source>This is the sentence with the number {0}.</source>'
    '<target state="translated">Das ist Satz {0}.</target><note>{1}</note></trans-unit>'
)


def under_wine(script: Path, *arguments: str) -> str:
    """Wine's Python fails unless all three streams are pipes."""
    command = ["wine", "cmd", "/c", "call", "Z:" + str(script).replace("/", "\\"), *arguments]
    done = subprocess.run(command, cwd=SAMPLES, input=b"", capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def check_commands(folder: Path, scratch: Path) -> None:
    script = folder / "xliffeval.cmd"
    outputs = ["-o", f"{scratch}/報告.html", "-o", f"{scratch}/report.xlsx"]
    assert "Post-editing MT was" in under_wine(script, "analyze", r"study\*.mqxliff", *outputs)
    assert "<svg" in (scratch / "報告.html").read_text("utf-8")
    here = subprocess.check_output([sys.executable, "-m", "xliffeval", *BILL.split()], cwd=SAMPLES)
    ours, theirs = json.loads(here), json.loads(under_wine(script, *BILL.split()))
    assert (ours["signature"], ours["totals"]) == (theirs["signature"], theirs["totals"]), theirs
    assert VENDOR in under_wine(script, "price", "study", "--per-word", "1", "--vendor", VENDOR)


def until(found: Callable[[], Any]) -> Any:
    for _ in range(600):
        if value := found():
            return value
        time.sleep(0.5)
    sys.exit("The page did not answer in five minutes.")


def delivery(first: int, count: int) -> bytes:
    units = "".join(UNIT.format(number, "x" * 1000) for number in range(first, first + count))
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="{first}" source-language="en" target-language="de" datatype="plaintext">'
        f"<body>{units}</body></file></xliff>"
    ).encode()


def check_page(folder: Path, scratch: Path) -> None:
    """In place of a browser, a script notes the address."""
    (scratch / "browser.cmd").write_text('@echo %1>"%~dp0address"\r\n')
    os.environ["BROWSER"] = "Z:" + str(scratch / "browser.cmd").replace("/", "\\")
    start = ["wine", "cmd", "/c", "call", "Start xliffeval.cmd"]
    subprocess.run(start, cwd=folder, stdin=subprocess.DEVNULL, check=True)
    noted = scratch / "address"
    address = urlsplit(until(lambda: noted.is_file() and noted.read_text().strip()))

    def ask(path: str, body: bytes | None = None) -> bytes:
        connection = HTTPConnection(address.netloc, timeout=300)
        method, headers = "GET" if body is None else "POST", {"Content-Type": "application/json"}
        connection.request(method, address.path + path, body, headers)
        with connection.getresponse() as answer:
            assert answer.status < 300, answer.read()
            return answer.read()

    try:
        tab = json.loads(html.fromstring(ask("")).xpath("string(//@data-given)"))["tab"]
        files = {f"{VENDOR}/{n}.xlf": delivery(n * 3000, 3000) for n in range(5)}
        assert sum(map(len, files.values())) > WORTH_SPREADING
        listing = json.dumps([[[name, len(content)] for name, content in files.items()]]).encode()
        ask(f"{tab}/boxes/inputs?task=bill", listing + b"\n" + b"".join(files.values()))
        rates = [
            {"unit": "word", "rate": "0,10"},
            {"vendor": VENDOR, "unit": "word", "rate": "0,25"},
        ]
        order = {"values": {"jobs": "2"}, "rates": rates, "decisions": []}
        ask(f"{tab}/jobs/bill?task=bill", json.dumps(order).encode())
        until(lambda: json.loads(ask(f"{tab}/jobs/bill"))["done"])
        status = json.loads(ask(f"{tab}/jobs/bill"))
        assert status["title"] and "xliffeval-upload" not in str(status), status
        (total,) = json.loads(ask(f"{tab}/jobs/bill/bill.json"))["totals"]
        # 15,000 segments of 8 words, at this vendor's own rate.
        assert (total["vendor"], float(total["amount"])) == (VENDOR, 30_000), total
        assert json.loads(ask(f"{tab}/example?task=edits", b""))["messages"] == []
    finally:
        ask("quit", b"")


if __name__ == "__main__":
    for check in (check_commands, check_page):
        with tempfile.TemporaryDirectory() as temporary:
            check(Path(sys.argv[1]).resolve(), Path(temporary))
        print(f"{check.__name__}: passed", flush=True)
