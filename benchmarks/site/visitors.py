"""As much of a browser as simulated people need: cookies, one kept connection, and forms."""

import re
import time
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode

from urllib3 import encode_multipart_formdata

HIDDEN_FIELD = re.compile(r'<input type="hidden" name="([^"]+)" value="([^"]*)"')
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Reply:
    status: int
    headers: HTTPMessage
    content: bytes
    seconds: float

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def hidden_fields(self) -> dict[str, str]:
        return dict(HIDDEN_FIELD.findall(self.text))


class Visitor:
    def __init__(self, port: int, cookies: dict[str, str]) -> None:
        self._origin, self._cookies = f"http://127.0.0.1:{port}", dict(cookies)
        self._connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
        self._token = ""

    def close(self) -> None:
        self._connection.close()

    def get(self, path: str) -> Reply:
        return self._request("GET", path, None, {})

    def post(self, path: str, fields: dict[str, str], *, by_script: bool = False) -> Reply:
        """Send a form, with the token of the last page that had one."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": self._origin}
        headers |= {"X-Requested-With": "fetch"} if by_script else {}
        return self._request("POST", path, urlencode({"csrfmiddlewaretoken": self._token, **fields}).encode(), headers)

    def upload(self, path: str, fields: dict[str, str], files: dict[str, tuple[str, bytes]]) -> Reply:
        """Each file has a name and its content."""
        body, kind = encode_multipart_formdata({"csrfmiddlewaretoken": self._token, **fields, **files})
        return self._request("POST", path, body, {"Content-Type": kind, "Origin": self._origin})

    def _request(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in self._cookies.items())
        began = time.perf_counter()
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            reply = Reply(response.status, response.headers, response.read(), time.perf_counter() - began)
        except Exception:
            # The next request opens a new one.
            self.close()
            raise
        for cookie in reply.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self._cookies[name] = value
        if b"csrfmiddlewaretoken" in reply.content:
            self._token = reply.hidden_fields["csrfmiddlewaretoken"]
        return reply
