"""A server that sends the very bytes that it is given."""

import socket
import struct
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread


def reply(body, *headers, status="200 OK", length=True):
    lines = [f"HTTP/1.1 {status}", "Connection: close", *headers, *[f"Content-Length: {len(body)}"] * length]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


class Reset(bytes):
    """A reply after which the connection breaks."""


class Wire(ThreadingTCPServer):
    """`replies` maps a request's target to bytes, or to a list of them that is used up to its last."""

    daemon_threads = True

    def __init__(self, replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.heads = replies, []
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def shutdown_request(self, request):
        request.close()


class _Handler(StreamRequestHandler):
    def handle(self):
        head = b""
        while (line := self.rfile.readline()).strip():
            head += line
        self.server.heads.append(head)
        found = self.server.replies.get(head.split()[1].decode(), reply(b"", status="404 Not Found"))
        if isinstance(found, list):
            found = found.pop(0) if len(found) > 1 else found[0]
        self.wfile.write(found)
        if isinstance(found, Reset):
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
