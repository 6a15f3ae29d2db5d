import ifaddr
import pytest

from eduadapt.serving.addresses import network_addresses, site_url


@pytest.mark.parametrize(
    ("host", "expected"), [("0.0.0.0", ["192.168.1.20"]), ("10.0.0.5", ["10.0.0.5"]), ("127.0.0.1", [])]
)
def test_only_addresses_that_a_phone_can_reach_are_offered(monkeypatch, host, expected):
    addresses = ["127.0.0.1", "169.254.3.4", ("fe80::1", 0, 2), "192.168.1.20"]
    adapter = ifaddr.Adapter("wifi", "wifi", [ifaddr.IP(address, 24, "wifi") for address in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert network_addresses(host) == expected


def test_an_ipv6_address_is_bracketed():
    assert site_url("::1", 8000) == "http://[::1]:8000"
