"""A real MediaWiki on loopback. It needs Debian's mediawiki, php-cli and php-sqlite3."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAM = Path("/usr/share/mediawiki")
PASSWORD = "admin password 1"


class Wiki:
    def __init__(self, folder: Path, settings: str = "") -> None:
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self.origin = f"http://{self.address}"
        self._env = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}
        places = ["--dbtype", "sqlite", "--dbpath", folder, "--confpath", folder, "--server", self.origin]
        self.run("install.php", *places, "--scriptpath", "", "--pass", PASSWORD, "Wiki", "Admin")
        with (folder / "LocalSettings.php").open("a") as file:
            file.write(settings)

    def run(self, script: str, *arguments: object, text: str = "") -> None:
        command = ["php", PROGRAM / "maintenance" / script, *arguments]
        subprocess.run(list(map(str, command)), input=text.encode(), env=self._env, check=True, capture_output=True)

    def edit(self, title: str, text: str, user: str = "Admin") -> None:
        self.run("edit.php", "--user", user, title, text=text)

    @contextmanager
    def serving(self, *router: Path) -> Iterator[None]:
        command = ["php", "-d", "opcache.enable_cli=1", "-S", self.address, "-t", PROGRAM, *router]
        with subprocess.Popen(command, env=self._env, stderr=subprocess.DEVNULL) as server:
            try:
                time.sleep(1)
                yield
            finally:
                server.terminate()
