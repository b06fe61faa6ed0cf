"""A crawl that the dashboard started. It reads its arguments from standard input, and stops when that closes.

So a store's password is on no command line, and no crawl outlives its dashboard, however that ends.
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
    from focused.scrapy_ext.running import new_process, run_spider

    spider, arguments = json.loads(sys.stdin.readline())
    Thread(target=_stop_when_input_closes, daemon=True).start()
    try:
        sys.exit(run_spider(new_process({}), spider, arguments))
    except FocusedError as error:
        sys.exit(error.reason.dump())


if __name__ == "__main__":
    main()
