"""Where the site listens, and the addresses by which people reach it."""

import errno
import socket
from ipaddress import ip_address

import ifaddr
from django.conf import settings
from django.core.management import CommandError
from django.http import HttpRequest
from django.http.request import split_domain_port


def reserve_port(host: str, port: int) -> socket.socket:
    """Listen until the web server is ready to. Granian would share a taken port with its owner, and say nothing."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use, perhaps by another EduAdapt. Stop that, or choose another port with --port."
            ) from error
        raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error


def own_address(host: str) -> str:
    """The address at which this computer reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def network_addresses(host: str) -> list[str]:
    """The addresses at which other devices reach a server that listens on `host`."""
    if ip_address(host).is_unspecified:
        candidates = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    else:
        candidates = [host]
    usable = [text for text in candidates if not (ip_address(text).is_loopback or ip_address(text).is_link_local)]
    # Likeliest first: a classroom's router hands out 192.168, while 172 is mostly a container's private network.
    return sorted(usable, key=lambda text: (not text.startswith("192.168."), text.startswith("172.")))


def site_url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def shareable_url(request: HttpRequest, path: str) -> str:
    """A link for other people's devices. The teacher may be at 127.0.0.1, which on a phone is the phone itself."""
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    name, port = split_domain_port(request.get_host())
    if settings.NETWORK_HOST and name in ("localhost", "127.0.0.1", "[::1]", "0.0.0.0"):
        for address in network_addresses(settings.NETWORK_HOST):
            return site_url(address, int(port or 80)) + path
    return request.build_absolute_uri(path)
