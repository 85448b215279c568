"""Which addresses may be fetched. Nothing here touches the network."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from urllib3.util import parse_url

from socialminer.sources.http.errors import FetchError, Problem

Address = IPv4Address | IPv6Address

_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")  # Python before 3.11.10 counts most of it as global.


def is_public(address: Address) -> bool:
    """Whether the address belongs to the open internet. An IPv4 address wrapped in IPv6 is judged as itself."""
    address = _unwrapped(address)
    if isinstance(address, IPv6Address):
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


def _unwrapped(address: Address) -> Address:
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


class AddressPolicy:
    """Public addresses, plus the private hosts listed by name, address or network ("10.1.0.0/16")."""

    def __init__(self, private_hosts: Iterable[str] = ()):
        self._names: set[str] = set()
        self._networks: list[IPv4Network | IPv6Network] = []
        for entry in private_hosts:
            host = entry.strip().strip("[]").rstrip(".").lower()
            try:
                self._networks.append(ip_network(host, strict=False))
            except ValueError:
                self._names.add(host)

    def allows(self, host: str, address: Address) -> bool:
        return self.lists(host) or self._holds(address) or is_public(address)

    def lists(self, host: str) -> bool:
        """Whether the host is listed as it is written, without looking its name up."""
        try:
            return self._holds(ip_address(host))
        except ValueError:
            return host.rstrip(".") in self._names

    def _holds(self, address: Address) -> bool:
        return any(_unwrapped(address) in network for network in self._networks)


@dataclass(frozen=True, slots=True)
class RequestTarget:
    """A URL as it goes on the wire: the host in IDNA, the path percent-encoded."""

    scheme: str
    host: str
    port: int
    path: str = field(repr=False)  # With the query.
    userinfo: str = field(default="", repr=False)

    @classmethod
    def of(cls, url: str) -> "RequestTarget":
        try:
            parts = parse_url(url.strip())
        except ValueError:
            raise FetchError(Problem.BAD_ADDRESS, "That is not a valid web address.") from None
        if parts.scheme not in _PORTS or not parts.host:
            raise FetchError(Problem.BAD_ADDRESS, "Only addresses that start with http:// or https:// can be fetched.")
        port = parts.port or _PORTS[parts.scheme]
        return cls(parts.scheme, parts.host.strip("[]"), port, parts.request_uri, parts.auth or "")

    @property
    def authority(self) -> str:
        """The host, with its port if that is unusual. Pacing and messages go by it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        """The address without any user name and password."""
        return self.origin + self.path
