"""One connection to an FTP server. It blocks, so it runs on a thread.

Names stay the server's own bytes, whatever their encoding: Latin-1 carries them through ftplib unchanged.
"""

import ftplib
import socket
from contextlib import suppress

from focused.scrapy_ext.bodies import CHUNK, Body

_ANONYMOUS = (b"anonymous", b"focused@")
_LONGEST_REPLY = 256 * 1024


class LoginRefused(Exception):
    pass


class Connection(ftplib.FTP):
    # Data comes from the address that the guard let through, whichever one the answer to PASV names.
    trust_server_pasv_ipv4_address = False

    def __init__(self, timeout: float | None) -> None:
        super().__init__(timeout=timeout, encoding="latin-1")
        self.home = b""  # without its last slash
        self.is_reusable = True
        self._knows_mlsd = True
        self._reply_size = 0
        self._data: socket.socket | None = None

    def open(self, addresses: list[str], port: int, account: tuple[bytes, bytes] | None) -> None:
        for address in addresses:
            try:
                self.connect(address, port)
                break
            except OSError:
                if address == addresses[-1] or not self.is_reusable:
                    raise
        self.ask("OPTS", b"UTF8 ON")
        try:
            self.login(*(part.decode("latin-1") for part in account or _ANONYMOUS))
        except ftplib.error_perm as error:
            self.is_reusable = False
            if any(word in str(error).lower() for word in ("too many", "maximum", "try again later")):
                raise ftplib.error_temp("421 the server is full") from None
            raise LoginRefused from None  # the reply may repeat what was sent
        self.voidcmd("TYPE I")
        self.home = (self.directory() or b"").rstrip(b"/")

    def is_alive(self) -> bool:
        try:
            self.voidcmd("NOOP")
        except ftplib.all_errors:
            return False
        return True

    def ask(self, command: str, argument: bytes) -> str | None:
        """The reply without its code, or None if the server cannot say."""
        try:
            return self.sendcmd(f"{command} {argument.decode('latin-1')}")[4:].strip()
        except ftplib.error_perm:
            return None

    def enter(self, path: bytes) -> None:
        self.voidcmd(f"CWD {(self.home + path).decode('latin-1').rstrip('/') or '/'}")

    def directory(self) -> bytes | None:
        try:
            return self.pwd().encode("latin-1")
        except ftplib.error_perm:
            return None

    def read_directory(self, body: Body) -> bool:
        """List the current directory, and return whether MLSD did. With no argument, no name can be an option."""
        if self._knows_mlsd:
            try:
                self._transfer("MLSD", body)
                return True
            except ftplib.error_perm:
                self._knows_mlsd = False
                body.clear()
        self._transfer("LIST", body)
        return False

    def read_file(self, path: bytes, body: Body) -> None:
        self._transfer(f"RETR {(self.home + path).decode('latin-1')}", body)

    def _transfer(self, command: str, body: Body) -> None:
        with self.transfercmd(command) as self._data:
            while self.is_reusable and (chunk := self._data.recv(CHUNK)):
                body.write(chunk)
                if body.has_enough:
                    self.is_reusable = False
                    return
        self.voidresp()  # only this tells a whole file from one that broke off

    def getmultiline(self) -> str:
        self._reply_size = 0
        return super().getmultiline()

    def getline(self) -> str:
        if not self.is_reusable:
            raise ConnectionAbortedError
        line = super().getline()
        self._reply_size += len(line) + 1
        if self._reply_size > _LONGEST_REPLY:
            raise ftplib.error_proto("a reply without end")
        return line

    def interrupt(self) -> None:
        """From another thread: make the call that blocks fail now."""
        self.is_reusable = False
        for each in (self._data, self.sock):
            if each:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)

    def leave(self) -> None:
        """Says goodbye without waiting for the answer."""
        if self.sock and self.is_reusable:
            with suppress(OSError):
                self.putcmd("QUIT")
        self.close()
