"""A TCP relay on loopback that makes every round trip longer."""

import asyncio
import multiprocessing
import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def delayed(target: int, seconds: float) -> Iterator[int]:
    """Gives the port that leads to `target`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = multiprocessing.Process(target=lambda: asyncio.run(_relay(listener, target, seconds)), daemon=True)
        relay.start()
        try:
            yield listener.getsockname()[1]
        finally:
            relay.kill()


async def _relay(listener: socket.socket, target: int, seconds: float) -> None:
    loop = asyncio.get_running_loop()

    async def pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, wait: float) -> None:
        while data := await reader.read(1 << 20):
            loop.call_later(wait, writer.write, data) if wait else writer.write(data)
        loop.call_later(wait, writer.close)

    async def connect(client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        to_client.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server, to_server = await asyncio.open_connection("127.0.0.1", target)
        ways = pass_on(client, to_server, 0), pass_on(server, to_client, seconds)
        await asyncio.gather(*ways, return_exceptions=True)

    await (await asyncio.start_server(connect, sock=listener)).serve_forever()
