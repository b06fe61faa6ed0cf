"""Starting and stopping a crawl's process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from math import inf
from tempfile import TemporaryFile
from threading import Thread
from typing import Any

from focused.records.reason import Message, Reason

_PATIENCE = 30.0
_LOG_TAIL = 2000


class CrawlProcess:
    def __init__(self, spider: str, arguments: Mapping[str, Any]) -> None:
        self.started_at = time.time()
        self.is_stopping = False
        self._log = TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "focused.dashboard.child"],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,  # or Ctrl-C would reach it beside our own request, and two mean "at once"
        )
        self.ended_at = inf
        Thread(target=self._note_end, daemon=True).start()
        assert self._process.stdin
        self._input = self._process.stdin
        with suppress(BrokenPipeError):  # `error` says why
            self._input.write(json.dumps([spider, arguments]).encode() + b"\n")
            self._input.flush()

    def _note_end(self) -> None:
        self._process.wait()
        self.ended_at = time.time()

    def is_running(self) -> bool:
        return self.ended_at == inf

    def stop(self) -> None:
        """Ask it to finish the requests that are out, and end."""
        self.is_stopping = True
        with suppress(BrokenPipeError):
            self._input.close()

    def wait(self) -> None:
        try:
            self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def error(self) -> str | None:
        status = self._process.returncode
        if not status or self.is_stopping:
            return None
        if status < 0:
            return Message("its process was killed")
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
        last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return Reason.load(last_line).words() if last_line else Message("its process failed")
