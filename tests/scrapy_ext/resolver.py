"""DNS for the tests: every name is this machine."""

import os
import socket
from pathlib import Path

from aiohttp.abc import AbstractResolver


class EveryNameIsLoopback(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        with Path(os.environ["LOOKUPS"]).open("a") as log:
            print(host, file=log)
        return [{"hostname": host, "host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]

    async def close(self):
        pass
