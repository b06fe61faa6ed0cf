"""A cluster on this machine: PostgreSQL and Scrapyd on loopback, with this checkout deployed. Ctrl-C ends it."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener
from uuid import uuid4

ROOT = Path(__file__).resolve().parent.parent


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def postgres_programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(path).resolve().parent for path in found if path), None)


class Postgres:
    """A server whose data goes when it is closed."""

    def __init__(self, *settings: str) -> None:
        self.programs = postgres_programs() or sys.exit("PostgreSQL's server programs are not installed")
        self.port, self.password, self.settings = free_port(), uuid4().hex, settings
        self.folder = Path(mkdtemp(prefix="focused-postgres-"))
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
        login = ["--username=focused", "--pwfile=password", "--auth=scram-sha-256"]
        self._run("initdb", "data", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()

    def address(self, database: str = "postgres") -> str:
        return f"postgresql://focused:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"crawl_{uuid4().hex[:8]}"
        self._execute(f"CREATE DATABASE {name}")
        return self.address(name)

    def drop_database(self, address: str) -> None:
        self._execute(f"DROP DATABASE {address.rpartition('/')[2]} WITH (FORCE)")

    def _execute(self, statement: str) -> None:
        import psycopg

        with psycopg.connect(self.address(), autocommit=True) as connection:
            connection.execute(statement)

    def start(self) -> None:
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *self.settings]
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", " ".join(f"-c {each}" for each in settings))

    def stop(self) -> None:
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program: str, *arguments: str) -> None:
        command = [self.programs / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)


class Scrapyd:
    def __init__(self, folder: Path, python: str = sys.executable, env: dict[str, str] | None = None) -> None:
        self.folder, self.url = folder, f"http://127.0.0.1:{(port := free_port())}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.2\nmax_proc = 8\n")
        with (folder / "scrapyd.log").open("wb") as log:
            self.process = subprocess.Popen([python, "-m", "scrapyd"], cwd=folder, env=env, stdout=log, stderr=log)
        while True:
            try:
                self.call("daemonstatus")
                return
            except OSError:
                if self.process.poll() is not None:
                    sys.exit((folder / "scrapyd.log").read_text())
                time.sleep(0.2)

    def call(self, name: str, **form: object) -> dict:
        is_post, data = name in ("schedule", "cancel"), urlencode(form | {"project": "focused"})
        url = f"{self.url}/{name}.json" + ("" if is_post else f"?{data}")
        with build_opener(ProxyHandler({})).open(url, data.encode() if is_post else None) as answer:
            return json.load(answer)

    def deploy(self) -> None:
        """From a copy, since scrapyd-deploy reads its target from scrapy.cfg and builds in place."""
        source = self.folder / "source"
        shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "crawls", "build", "dist", "*.egg-info"))
        config = source / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://localhost:6800", self.url))
        done = subprocess.run(
            [Path(sys.executable).with_name("scrapyd-deploy")], cwd=source, capture_output=True, text=True
        )
        if '"status": "ok"' not in done.stdout:
            sys.exit(done.stdout + done.stderr)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


def main() -> None:
    with ExitStack() as stack:
        postgres = stack.enter_context(closing(Postgres()))
        scrapyd = stack.enter_context(closing(Scrapyd(Path(stack.enter_context(TemporaryDirectory())))))
        scrapyd.deploy()
        store = postgres.new_database()
        print(f"Scrapyd is at {scrapyd.url}. Run this once for each worker, with a seed of your own:\n")
        print(f"  curl {scrapyd.url}/schedule.json -d project=focused -d spider=topic -d topic=birds \\")
        print(f"    -d max_pages=500 -d store={store} -d seeds=URL\n")
        print(f"  focused status --store {store}\n")
        print("Ctrl-C ends the cluster and deletes its data; `focused copy` saves a crawl first.", flush=True)
        with suppress(KeyboardInterrupt):
            signal.pause()


if __name__ == "__main__":
    main()
