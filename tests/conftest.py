import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from focused.store import Store
from tests.harness import Command, Web
from tools.cluster import Postgres, postgres_programs

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

# The process that forks the commands takes its path from here, not from pytest.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent.parent), os.getenv("PYTHONPATH")]))
# A shell's background job ignores Ctrl-C, and so would every process that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--databases", default="sqlite", help="Those that the tests' stores use: sqlite,postgres")
    parser.addoption("--every-database", action="store_true", help="Also for the tests that are marked one_database")


def pytest_generate_tests(metafunc):
    if "address" in metafunc.fixturenames:
        databases, is_marked = (
            metafunc.config.getoption("databases").split(","),
            metafunc.definition.get_closest_marker("one_database"),
        )
        is_enough = is_marked and not metafunc.config.getoption("every_database")
        metafunc.parametrize("address", databases[:1] if is_enough else databases, indirect=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("FOCUSED_NO_SKIPS"):
        report.outcome = "failed"
    return report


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


@pytest.fixture(scope="session")
def postgres():
    if postgres_programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with closing(Postgres("fsync=off")) as server:
        yield server


@pytest.fixture
def address(request, tmp_path):
    """Where the test's store is. A test that has one runs on each database, unless it is marked one_database."""
    if request.param == "sqlite":
        yield str(tmp_path / "store")
    else:
        server = request.getfixturevalue("postgres")
        yield (database := server.new_database())
        server.drop_database(database)  # hundreds of them would take minutes to delete at the end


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
