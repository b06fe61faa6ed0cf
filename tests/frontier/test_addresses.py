"""The guard's rules. Nothing here opens a connection."""

import pytest

from focused.frontier.addresses import AddressGuard, AddressRefused


def is_open(guard, address, name="linked.test"):
    try:
        return guard.open_among(name, [address]) == [address]
    except AddressRefused:
        return False


@pytest.mark.parametrize(
    "closed",
    [
        "127.0.0.1",
        "10.0.0.1",
        "192.168.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_private_addresses_are_closed(closed):
    assert not is_open(AddressGuard(), closed)


def test_public_addresses_are_open_and_chosen_among_private_ones():
    assert AddressGuard().open_among("mixed.test", ["10.0.0.1", "1.2.3.4"]) == ["1.2.3.4"]


def test_a_loopback_seed_opens_loopback_and_no_more():
    guard = AddressGuard()
    guard.trust("localhost")
    assert is_open(guard, "127.9.9.9") and is_open(guard, "::1") and not is_open(guard, "10.0.0.1")


def test_link_local_stays_closed_whatever_the_user_says():
    guard = AddressGuard(["0.0.0.0/0", "::/0"])
    guard.trust("169.254.1.1")
    assert is_open(guard, "10.0.0.1")
    assert not any(is_open(guard, address) for address in ("169.254.1.1", "fe80::1", "::ffff:169.254.1.1"))


def test_a_seeds_name_may_be_private_but_may_not_turn_so():
    guard = AddressGuard()
    guard.trust("wiki.corp")
    guard.trust("public.test")
    assert is_open(guard, "10.0.0.5", "wiki.corp") and not is_open(guard, "10.0.0.5", "other.corp")
    assert is_open(guard, "1.2.3.4", "public.test") and not is_open(guard, "127.0.0.1", "public.test")
