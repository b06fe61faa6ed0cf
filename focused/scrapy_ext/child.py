"""A crawl that another program started. It reads its arguments from standard input, and stops when that closes.

So a store's password is on no command line, and no crawl outlives its starter, however that ends.
"""

import json
import os
import signal
import sys
from threading import Thread

from focused.records.errors import FocusedError


def _stop_when_input_closes() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    from focused.scrapy_ext.running import run_named

    spider, arguments, settings = json.loads(sys.stdin.readline())
    Thread(target=_stop_when_input_closes, daemon=True).start()
    try:
        sys.exit(run_named(spider, arguments, settings))
    except FocusedError as error:
        print(error.reason.dump())
        sys.exit(1)


if __name__ == "__main__":
    main()
