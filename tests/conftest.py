import os
from pathlib import Path

import pytest
from hypothesis import settings

from focused.store import Store
from tests.harness import Command, Web

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

# The process that forks the commands takes its path from here, not from pytest.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent.parent), os.getenv("PYTHONPATH")]))


@pytest.fixture
def serve():
    """serve(pages) starts a host."""
    webs = []

    def start(pages=None):
        webs.append(Web(pages))
        return webs[-1]

    yield start
    for web in webs:
        web.site.close()


@pytest.fixture
def start(tmp_path):
    """start("focused", ...) runs a command in the background, in the test's folder."""
    commands = []

    def start(*arguments, env=None):
        commands.append(Command(*arguments, cwd=tmp_path, env=env))
        return commands[-1]

    yield start
    for command in commands:
        command.process.kill()


@pytest.fixture
def focused(start):
    return lambda *arguments, env=None: start("focused", *arguments, env=env).wait()


@pytest.fixture
def address(tmp_path):
    """Where the test's store is."""
    return str(tmp_path / "store")


@pytest.fixture
def store(address):
    with Store.open(address, create=True) as opened:
        yield opened


@pytest.fixture
def crawl(focused, address):
    """crawl(seed, *flags) looks for birds, with no delay, into the test's store."""

    def crawl(seeds, *flags, env=None):
        topic = ["--keywords", "bird,nest,plumage", "--seeds", seeds]
        return focused("crawl", *topic, "--store", address, "--delay", 0, *flags, env=env)

    return crawl


@pytest.fixture
def status(focused, address):
    return lambda *flags: focused("status", "--store", address, "--json", *flags).ok().rows()[0]
