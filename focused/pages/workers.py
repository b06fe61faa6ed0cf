"""Calls with a deadline and a cap on memory. Only the end of its process stops a C parser, so they run in others.

A worker is started when none is idle, and serves one call after another. It is no `multiprocessing` child, which would
import the main module of a program that only reads a store.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from focused.pages.limits import MAX_MEMORY, MAX_SECONDS, Unreadable
from focused.records.errors import FocusedError
from focused.records.reasons import TOO_COSTLY

T = TypeVar("T")

_CLOCK_FACTOR = 6  # on a busy machine, a second of CPU may take this many by the clock
_READY = b"\n"


class Workers:
    """Any thread may call it."""

    def __init__(self) -> None:
        self._idle: list[subprocess.Popen[bytes]] = []
        self._all: set[subprocess.Popen[bytes]] = set()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises what the function does, or Unreadable past a limit."""
        worker = self._take()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((function, arguments), worker.stdin)
            worker.stdin.flush()
            result: T | Exception = pickle.load(worker.stdout)
        except BaseException as error:
            self._end(worker)
            if isinstance(error, (EOFError, OSError, ValueError, pickle.UnpicklingError)):
                raise Unreadable(TOO_COSTLY) from None
            raise
        self._idle.append(worker)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        for worker in list(self._all):
            self._end(worker)

    def _take(self) -> subprocess.Popen[bytes]:
        with suppress(IndexError):
            while (worker := self._idle.pop()).poll() is not None:
                self._end(worker)
            return worker
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),  # Scrapyd runs us from an egg
            "OPENBLAS_NUM_THREADS": "1",  # each thread's buffers count against the cap
        }
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # or Ctrl-C would end it, and the page would get the blame
        )
        self._all.add(worker)
        if not worker.stdout or worker.stdout.read(1) != _READY:
            self._end(worker)
            raise FocusedError(f"cannot start a process to read pages: {sys.executable} -m {__name__} failed")
        return worker

    def _end(self, worker: subprocess.Popen[bytes]) -> None:
        self._all.discard(worker)
        worker.kill()
        with suppress(OSError), worker:  # closes its pipes, and waits for it
            pass


_shared: dict[int, Workers] = {}  # by process: a forked child must not speak to its parent's


def bounded(function: Callable[..., T], *arguments: Any) -> T:
    """As Workers.call, with workers that last as long as this process."""
    return _shared.setdefault(os.getpid(), Workers()).call(function, *arguments)


@atexit.register
def _close_shared() -> None:
    if workers := _shared.get(os.getpid()):
        workers.close()


def end_process_after(seconds: float) -> None:
    """For a worker: its deadline in CPU time from now, or 0 for none. Neither timer needs Python to be running."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    if seconds:
        faulthandler.dump_traceback_later(_CLOCK_FACTOR * seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _serve() -> None:
    """Ends with its input, and so with its parent."""
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, MAX_MEMORY)):
            with suppress(ValueError, OSError):  # it is lower already, or the system has no such limit
                resource.setrlimit(kind, (most, most))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no answer
    answer = _READY
    while answers.write(answer):
        answers.flush()
        answer = _answer(*pickle.load(sys.stdin.buffer))


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    end_process_after(MAX_SECONDS)
    try:
        return pickle.dumps(function(*arguments))
    except MemoryError:
        raise
    except Exception as error:
        return pickle.dumps(error)
    finally:
        end_process_after(0)


if __name__ == "__main__":
    _serve()
