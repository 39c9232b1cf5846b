"""Post one request to an endpoint: one timeout, one layer of retries, one line for a failure."""

import html
import json
import math
import re
from base64 import b64encode
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from time import monotonic, sleep, time
from typing import Any

import httpx

from ...common.errors import ModelError
from ...common.settings import is_this_machine
from ...common.text import printable, shortened
from .secrecy import Secrets
from .wire import parsed

CONNECT_SECONDS = 4
RETRY_PAUSES = (0.5, 1.5)  # seconds, for a server that names no time itself
LONGEST_PAUSE = 30

_PATH = "/chat/completions"
_MARKUP = re.compile(r"<(script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_certificates = cache(httpx.create_ssl_context)  # slow to load, so load them once


class RequestRefused(ModelError):
    """The endpoint objects to something in the request, and `reason` may say to what."""

    reason = ""


@dataclass(frozen=True)
class _Answer:
    status: int
    headers: httpx.Headers
    body: Any  # JSON, or else the text


class Connection:
    """Holds the address and the key, and sends nothing that it was not given."""

    def __init__(self, base_url: str, api_key: str, timeout: float) -> None:
        url, api_key = _checked_url(base_url), api_key.strip()
        if not (api_key.isascii() and api_key.isprintable()):
            raise ModelError("API_KEY holds a character that no key has. Copy it again.")
        login = b64encode(f"{url.username}:{url.password}".encode()).decode()
        self._headers = {"Content-Type": "application/json"}
        if url.userinfo or api_key:
            self._headers["Authorization"] = (
                f"Basic {login}" if url.userinfo else f"Bearer {api_key}"
            )
        self.secrets = Secrets(api_key, url.password, login if url.userinfo else "")

        path = url.path.rstrip("/").removesuffix(_PATH)
        self.address = f"{url.scheme}://{url.netloc.decode()}{path}"  # safe to show
        self._url = url.copy_with(userinfo=b"", path=path + _PATH)
        self._timeout = timeout

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return a completion that has choices, or raise ModelError."""
        answer = self._post_with_retries(json.dumps(request).encode())
        match answer.body:
            case {"choices": [{"message": dict()} as choice, *_]} if answer.status == 200:
                if not (answer.body.get("error") or choice.get("error")):
                    return dict(answer.body)
        raise self._failure(answer)

    def _post_with_retries(self, body: bytes) -> _Answer:
        for usual_pause in RETRY_PAUSES:
            answer = self._post(body)
            pause = _retry_after(answer) or usual_pause
            may_pass = answer.status in (408, 429) or answer.status >= 500
            if not may_pass or pause > LONGEST_PAUSE:
                return answer
            sleep(pause)
        return self._post(body)

    def _post(self, body: bytes) -> _Answer:
        try:
            return self._exchange(body)
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            problem = f"gave no answer in {self._timeout:g} s. Try again, or use a faster MODEL."
        # The last three come from unusable proxy or certificate settings.
        except (httpx.HTTPError, ImportError, OSError, ValueError) as error:
            problem = (
                f"could not be reached: {self._one_line(str(error) or type(error).__name__)}. "
                "Check BASE_URL, your network or proxy, and that the server is running."
            )
        # Raised out here, so that not even a traceback shows the first error's text.
        raise ModelError(f"{self.address} {problem}")

    def _exchange(self, body: bytes) -> _Answer:
        deadline = monotonic() + self._timeout
        timeout = httpx.Timeout(self._timeout, connect=min(self._timeout, CONNECT_SECONDS))
        # Naming a transport turns HTTP_PROXY off: what is meant for this machine stays on it.
        local = is_this_machine(self._url.host)
        direct = httpx.HTTPTransport(verify=_certificates()) if local else None
        with (
            httpx.Client(timeout=timeout, verify=_certificates(), transport=direct) as client,
            client.stream("POST", self._url, content=body, headers=self._headers) as response,
        ):
            # Read in pieces: a server that sends blank lines while busy never trips the timeout.
            received = bytearray()
            for piece in response.iter_bytes():
                received += piece
                if monotonic() > deadline:
                    raise httpx.ReadTimeout("past the deadline")
        text = received.decode("utf-8-sig", "replace")
        return _Answer(response.status_code, response.headers, parsed(text))

    def _failure(self, answer: _Answer) -> ModelError:
        reason = self._one_line(_explanation(answer.body))
        outcome = "without a completion" if answer.status == 200 else answer.status
        said = f"{self.address} answered {outcome}" + (f": {reason}" if reason else "")
        line = f"{said}. {self._next_step(answer)}"
        if answer.status not in (400, 422):
            return ModelError(line)
        refusal = RequestRefused(line)
        refusal.reason = reason
        return refusal

    def _next_step(self, answer: _Answer) -> str:
        match answer.status:
            case 401 | 403 if "Authorization" not in self._headers:
                return "Set API_KEY."
            case 401 | 403:
                return "Check that API_KEY is for this endpoint and may use this MODEL."
            case 200 if isinstance(answer.body, str):  # a web page, not an API
                return "Check BASE_URL: it usually ends in /v1."
            case 404 | 405:
                return "Check MODEL, and BASE_URL: it usually ends in /v1."
            case 402:
                return "Check your balance with the provider."
            case 429 if seconds := _retry_after(answer):
                return f"Try again in {math.ceil(seconds)} s, or check your quota."
            case 429:
                return "Try again later, or check your quota."
            case status if 300 <= status < 400:  # not followed: file names would go along
                target = self._one_line(answer.headers.get("Location", "another address"))
                return f"It points to {target}; change BASE_URL if you trust that."
            case status if status >= 500 or status == 408:
                return "Try again later, or look at the server's log."
        return "Check BASE_URL, MODEL and EXTRA_BODY."

    def _one_line(self, text: str) -> str:
        # Hide first: half a key would no longer be recognised.
        words = self.secrets.hide(text).split()
        return shortened(printable(" ".join(words)), 400).rstrip(".。")


def _checked_url(base_url: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    # The value is not shown: there is no telling which part of it is a password.
    raise ModelError("BASE_URL is not a web address. Write it like http://localhost:8080/v1.")


def _retry_after(answer: _Answer) -> float:
    """Read Retry-After, which holds seconds or a date. Zero if it holds neither."""
    value = answer.headers.get("Retry-After", "")
    if re.fullmatch(r"\d{1,9}(\.\d+)?", value):
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time())
    except (ValueError, OverflowError):
        return 0.0


def _explanation(body: Any) -> str:
    """Find the provider's own words in any of the shapes that errors come in."""
    match body:
        case str() if body.lstrip().startswith("<"):
            return html.unescape(_MARKUP.sub(" ", body))
        case str():
            return body
        case [*items]:
            return "; ".join(filter(None, map(_explanation, items)))
        case {"loc": [*_, field], "msg": message} | {"param": str(field), "message": message}:
            return str(message) if str(field) in str(message) else f"{field}: {message}"
        case dict():
            names = ("error", "message", "msg", "detail", "base_resp", "status_msg", "choices")
            found = (_explanation(body.get(name)) for name in names)
            return next(filter(None, found), str(body.get("code") or ""))
    return ""
