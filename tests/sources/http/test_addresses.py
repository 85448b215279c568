"""The classifier alone: no test here opens a connection."""

from ipaddress import IPv4Address, ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialminer.sources.http.addresses import AddressPolicy, RequestTarget, is_public
from socialminer.sources.http.errors import FetchError, Problem

NOT_PUBLIC = [
    *("127.0.0.1", "127.8.8.8", "0.0.0.0", "10.2.3.4", "172.16.0.1", "192.168.1.1", "169.254.10.10", "100.64.0.1"),
    *("192.0.0.100", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fc00::1", "fec0::1", "ff02::1", "ff0e::1", "::10.0.0.1", "64:ff9b:1::1", "2001::1"),
]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_addresses_off_the_open_internet_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "100.128.0.1", "172.32.0.1", "2606:2800:220:1::1"])
def test_ordinary_addresses_are_public(address):
    assert is_public(ip_address(address))


@settings(derandomize=True, max_examples=60)
@given(st.ip_addresses(v=4))
def test_wrapping_in_ipv6_changes_nothing(address: IPv4Address):
    high, low = address.packed[:2].hex(), address.packed[2:].hex()
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{high}:{low}::1"):
        assert is_public(ip_address(wrapped)) == is_public(address)


def test_the_list_takes_names_addresses_and_networks():
    policy = AddressPolicy([" Blog.Intranet ", "10.0.0.5", "192.168.4.0/24", "[fd00::1]"])
    assert policy.allows("blog.intranet", ip_address("10.9.9.9"))
    assert policy.allows("other.intranet", ip_address("10.0.0.5"))
    assert policy.allows("192.168.4.20", ip_address("192.168.4.20"))
    assert policy.allows("fd00::1", ip_address("fd00::1"))
    assert not policy.allows("sub.blog.intranet", ip_address("10.9.9.9"))
    assert not policy.allows("192.168.5.20", ip_address("192.168.5.20"))


def test_a_target_is_fit_for_the_wire():
    target = RequestTarget.of(" HTTPS://ann:pw@Bücher.example:443/a b/ü?q=é#top ")
    assert target.url == "https://xn--bcher-kva.example/a%20b/%C3%BC?q=%C3%A9"
    assert "pw" not in repr(target)


@pytest.mark.parametrize("url", ["", "file:///notes.txt", "ftp://a.example", "a.example", "http://", "http://a:99999"])
def test_only_web_addresses_are_targets(url):
    with pytest.raises(FetchError) as caught:
        RequestTarget.of(url)
    assert caught.value.problem is Problem.BAD_ADDRESS
