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


class ByName(EveryNameIsLoopback):
    """Gives addresses that the guard must refuse, and knows no other name."""

    async def resolve(self, host, port=0, family=socket.AF_INET):
        address = {"inner.test": "127.0.0.2", "fake.test": "198.18.0.7"}.get(host)
        if address is None:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [{"hostname": host, "host": address, "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}]
