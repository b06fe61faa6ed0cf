"""Starting and stopping a crawl's process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from tempfile import TemporaryFile
from threading import Thread
from typing import Any

from focused.records.reason import Message, Reason

_PATIENCE = 30.0
_LOG_TAIL = 2000


class CrawlProcess:
    def __init__(
        self,
        spider: str | None,
        arguments: Mapping[str, Any],
        settings: Mapping[str, Any] | None = None,
        show: Callable[[str], None] | None = None,
    ) -> None:
        """`show` is given each line of its progress and its log."""
        self.started_at, self.ended_at = time.time(), inf
        self.arguments, self.is_stopping = arguments, False
        order = json.dumps([spider, arguments, settings or {}], default=os.fspath).encode() + b"\n"
        self._log, self._last_line = TemporaryFile(), ""  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "focused.scrapy_ext.child"],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONIOENCODING": "utf-8"},
            start_new_session=True,  # or Ctrl-C would reach it beside our own request, and two mean "at once"
        )
        self._listener = Thread(target=self._listen, args=(show,), daemon=True)
        self._listener.start()
        assert self._process.stdin
        self._input = self._process.stdin
        with suppress(BrokenPipeError):  # `error` says why
            self._input.write(order)
            self._input.flush()

    def _listen(self, show: Callable[[str], None] | None) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self._last_line = line.decode(errors="replace").rstrip()
                if show:
                    show(self._last_line)
        self._process.wait()
        self.ended_at = time.time()

    def is_running(self) -> bool:
        return self.ended_at == inf

    def stop(self) -> None:
        """Ask it to finish the requests that are out, and end."""
        self.is_stopping = True
        with suppress(BrokenPipeError):
            self._input.close()

    def kill(self) -> None:
        """What it has committed stays."""
        self.is_stopping = True
        self._process.kill()

    def wait(self) -> None:
        """After `stop`."""
        self._listener.join(_PATIENCE)
        if self.is_running():
            self.kill()
            self._listener.join(_PATIENCE)

    def error(self) -> str | None:
        status = self._process.returncode
        if not status or self.is_stopping:
            return None
        if status < 0:
            return Message("its process was killed")
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
        said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        line = said if said.startswith('["') else self._last_line
        return Reason.load(line).words() if line else Message("its process failed")
