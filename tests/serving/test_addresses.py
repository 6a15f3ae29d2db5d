import ifaddr
import pytest

from eduadapt.serving.addresses import network_addresses, shareable_url, site_url


@pytest.mark.parametrize(
    ("host", "expected"), [("0.0.0.0", ["192.168.1.20", "172.17.0.1"]), ("10.0.0.5", ["10.0.0.5"]), ("127.0.0.1", [])]
)
def test_only_addresses_that_a_phone_can_reach_are_offered(monkeypatch, host, expected):
    addresses = ["127.0.0.1", "169.254.3.4", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.20"]
    adapter = ifaddr.Adapter("wifi", "wifi", [ifaddr.IP(address, 24, "wifi") for address in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert network_addresses(host) == expected


def test_an_ipv6_address_is_bracketed():
    assert site_url("::1", 8000) == "http://[::1]:8000"


@pytest.mark.parametrize(
    ("site", "listening", "typed", "expected"),
    [
        ("", "", "127.0.0.1:8000", "http://127.0.0.1:8000/join/"),
        ("", "10.0.0.5", "localhost:8000", "http://10.0.0.5:8000/join/"),
        ("", "10.0.0.5", "laptop.local:8000", "http://laptop.local:8000/join/"),
        ("https://learn.example.org", "", "localhost:8000", "https://learn.example.org/join/"),
    ],
)
def test_a_link_for_students_leads_to_the_server_from_their_phones(rf, settings, site, listening, typed, expected):
    settings.SITE_URL, settings.NETWORK_HOST, settings.ALLOWED_HOSTS = site, listening, ["*"]
    assert shareable_url(rf.get("/", headers={"Host": typed}), "/join/") == expected
