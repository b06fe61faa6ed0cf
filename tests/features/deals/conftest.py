from contextlib import closing

import pytest

from focused.demo.shops import DemoShops


@pytest.fixture
def shops():
    with closing(DemoShops()) as served:
        yield served


@pytest.fixture
def deals(focused, address):
    return lambda *flags: focused("deals", "--store", address, "--json", *flags).ok().rows()
