"""Starts the page from a double click, where there is no console to read or to close."""

import sys

from xliffeval.intake.workers import supply_streams, tune_process

IDLE_LIMIT = 3600
"""Seconds. With its page closed, nothing on the screen would show that xliffeval still runs."""


def main() -> None:
    supply_streams()
    tune_process()
    try:
        from xliffeval.web.server import serve

        serve(announce=lambda url: print(url, flush=True), idle_limit=IDLE_LIMIT)
    except Exception as error:
        if sys.platform == "win32":
            import ctypes

            message = f"xliffeval could not start: {error}"
            ctypes.windll.user32.MessageBoxW(None, message, "xliffeval", 0x10)
        raise


if __name__ == "__main__":
    main()
