"""Links as people paste them."""

import hashlib
import re
from urllib.parse import quote, urlsplit, urlunsplit

from eduadapt import limits
from feedback.texts.problems import Problem, UnreadableError

PORTS = {"http": 80, "https": 443}
TRACKING = re.compile(r"(utm_\w+|fbclid|gclid)=")
WITHOUT_SCHEME = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
SAFE = "%/:?@!$&'()*+,;=[]~"


def clean_address(typed: str) -> str:
    """An http or https address in ASCII, without a fragment, a password or tracking parameters."""
    typed = typed.strip()
    try:
        parts = urlsplit(f"https://{typed}" if WITHOUT_SCHEME.match(typed) else typed)
        host = (parts.hostname or "").encode("idna").decode()
        if parts.scheme not in PORTS or not re.fullmatch(r"[\w.:-]+", host):
            raise UnreadableError(Problem.BAD_ADDRESS)
        place = f"[{host}]" if ":" in host else host
        if parts.port not in (None, PORTS[parts.scheme]):
            place += f":{parts.port}"
        query = "&".join(each for each in parts.query.split("&") if not TRACKING.match(each))
        address = urlunsplit((parts.scheme, place, quote(parts.path, SAFE) or "/", quote(query, SAFE), ""))
    except ValueError as error:
        raise UnreadableError(Problem.BAD_ADDRESS) from error
    if len(address) > limits.MAX_ADDRESS_LENGTH:
        raise UnreadableError(Problem.LONG_ADDRESS)
    return address


def address_key(address: str) -> str:
    """The same for a clean address with or without https, www or a closing slash."""
    parts = urlsplit(address)
    page = f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}?{parts.query}"
    return hashlib.sha256(page.encode()).hexdigest() if address else ""
