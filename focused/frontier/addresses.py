"""The address guard: a page on the web must not lead the crawler into the network that it runs in."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from focused.records.urls import origin_of

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")
_FAKE_IPS = ip_network("198.18.0.0/15")  # Clash, Surge and sing-box give these out for every name


class AddressRefused(Exception):
    pass


class FakeAddress(AddressRefused):
    pass


def name_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def literal_address(name: str) -> Address | None:
    """The address that a name stands for without asking DNS."""
    if name == "localhost" or name.endswith(".localhost"):
        return IPv4Address("127.0.0.1")
    try:
        return _unwrapped(ip_address(name))
    except ValueError:
        return None


def _unwrapped(address: Address) -> Address:
    """IPv6 has several ways to write an IPv4 address."""
    if isinstance(address, IPv6Address):
        return (
            address.ipv4_mapped
            or address.sixtofour
            or (IPv4Address(address.packed[-4:]) if address in _NAT64 else address)
        )
    return address


def _are_fake(answers: Iterable[str]) -> bool:
    """Beside a fake IPv4 address there may be a fake IPv6 one, from a range that each program chooses."""
    addresses = [address for address in map(ip_address, answers) if address.version == 4 or address.is_loopback]
    return bool(addresses) and all(address in _FAKE_IPS for address in addresses)


class AddressGuard:
    """Public addresses are open. Others are open only by the user's seeds or settings, and link-local ones never."""

    def __init__(self, networks: Iterable[str] = ()) -> None:
        self._networks = [ip_network(network) for network in networks]
        self._addresses: set[Address] = set()
        self._roams_loopback = False
        self._first_answers: dict[str, frozenset[Address] | None] = {}
        self._of_origins: dict[str, AddressGuard] = {}

    def trust_origin(self, url: str) -> None:
        """The user gave a search engine here. Unlike a seed, it opens no other port: its results come from the web."""
        guard = self._of_origins[origin_of(url)] = AddressGuard()
        guard.trust(name_of(url))

    def for_url(self, url: str) -> "AddressGuard":
        return self._of_origins.get(origin_of(url), self) if self._of_origins else self

    def trust(self, name: str) -> None:
        """The user gave a seed with this name."""
        if address := literal_address(name):
            self._addresses.add(address)
            self._roams_loopback |= address.is_loopback
        else:
            self._first_answers.setdefault(name, None)

    def open_among(self, name: str, answers: Iterable[str]) -> list[str]:
        """Those of a name's addresses that may be used. Raises AddressRefused if there is none."""
        addresses = {answer: _unwrapped(ip_address(answer)) for answer in answers}
        # A seed may name a private machine. Only its first answer counts, so a public one cannot turn inwards later.
        if self._first_answers.get(name, ()) is None:
            self._first_answers[name] = frozenset(addresses.values())
        seeded = self._first_answers.get(name) or ()
        if found := [answer for answer, address in addresses.items() if self._is_open(address, address in seeded)]:
            return found
        raise (FakeAddress if _are_fake(addresses) and not literal_address(name) else AddressRefused)(name)

    def check_for_proxy(self, name: str, answers: list[str]) -> None:
        """A proxy may choose any of a name's addresses, so all must be open. Fake ones say nothing of the name."""
        if answers and not _are_fake(answers) and set(self.open_among(name, answers)) != set(answers):
            raise AddressRefused(name)

    def _is_open(self, address: Address, is_seeded: bool) -> bool:
        if address.is_link_local or address.is_multicast or address.is_unspecified:
            return False
        if is_seeded or address in self._addresses or (address.is_loopback and self._roams_loopback):
            return True
        return address.is_global or any(address in network for network in self._networks)
