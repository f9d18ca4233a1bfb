"""An OpenAI-compatible chat endpoint that the user names, behind a cache so that no answer is paid for twice."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import urllib3

from signalctl.driving.prompts import Messages
from signalctl.errors import InputError, SignalctlError
from signalctl.files import write_text

# Not OPENAI_API_KEY: a key that happens to be set must not travel to whichever host is named.
KEY_VARIABLE = "SIGNALCTL_LLM_KEY"
# Nor HTTP_PROXY, for the same reason.
PROXY_VARIABLE = "SIGNALCTL_LLM_PROXY"
FORMAT_VERSION = 1
_PASSING = (408, 409, 429, *range(500, 600))
_REFUSED = (400, 422)


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    max_tokens: int = 400
    timeout_s: float = 120
    retries: int = 5  # after a timeout, a rate limit or a server error, with growing pauses


class Chat:
    def __init__(self, endpoint: Endpoint, cache: Path) -> None:
        try:
            address = urlsplit(endpoint.url)
            usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise InputError("--endpoint must be an http or https address, such as http://127.0.0.1:8000/v1")
        if "@" in address.netloc or address.query:
            raise InputError(f"--endpoint must hold no password or query; put the key in {KEY_VARIABLE}")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has")
        self.endpoint, self._cache = endpoint, cache
        self._settings: dict[str, Any] = {"max_tokens": endpoint.max_tokens, "temperature": 0}
        # Vendors' clients take hosts and headers from the environment. This one takes nothing that it is not given.
        proxy = os.environ.get(PROXY_VARIABLE, "").strip()
        try:
            self._http = urllib3.ProxyManager(proxy, maxsize=64) if proxy else urllib3.PoolManager(maxsize=64)
        except ValueError:
            raise InputError(f"{PROXY_VARIABLE} must be an http or https address") from None

    def answer(self, messages: Messages) -> str:
        request = [
            FORMAT_VERSION,
            self.endpoint.url.rstrip("/"),
            self.endpoint.model,
            self.endpoint.max_tokens,
            messages,
        ]
        kept = self._cache / f"{hashlib.sha256(json.dumps(request).encode()).hexdigest()}.txt"
        if not kept.exists():
            write_text(kept, self._without_key(self._ask(messages)))
        return kept.read_text(encoding="utf-8")

    def _ask(self, messages: Messages) -> str:
        try:
            reply = self._post(messages, settings := self._settings)
            while reply.status in _REFUSED and (other := _accommodated(settings, reply.data)):
                self._settings = settings = other
                reply = self._post(messages, settings)
            if reply.status == 200:
                return (reply.json()["choices"][0]["message"].get("content") or "").encode(errors="replace").decode()
            said = reply.data.decode(errors="replace")
            if place := reply.get_redirect_location():
                said = f"redirects to {place}; if you trust that address, give it as --endpoint"
            cause = f"HTTP {reply.status}: {said}"
        except urllib3.exceptions.HTTPError as error:
            cause = str(getattr(error, "reason", error))
        except (ValueError, AttributeError, LookupError, TypeError):
            cause = "the reply is not a chat completion"
        cause = " ".join(self._without_key(cause).split())[:200]
        # Driving on with the fallback would score the outage as if it were the model.
        raise SignalctlError(f"{self.endpoint.url}: {cause} (answers so far are kept; the same command resumes)")

    def _post(self, messages: Messages, settings: dict[str, Any]) -> urllib3.BaseHTTPResponse:
        endpoint = self.endpoint
        return self._http.request(
            "POST",
            f"{endpoint.url.rstrip('/')}/chat/completions",
            json={"model": endpoint.model, "messages": messages, **settings},
            headers={"Authorization": f"Bearer {self._key or 'none'}"},
            timeout=endpoint.timeout_s,
            redirect=False,
            retries=urllib3.Retry(
                endpoint.retries,
                allowed_methods=None,
                status_forcelist=_PASSING,
                backoff_factor=0.5,
                raise_on_status=False,
            ),
        )

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse. Placeholders such as "x" are no secret and would maim the text."""
        return text.replace(self._key, "[key]") if len(self._key) >= 6 else text


def _accommodated(settings: dict[str, Any], refusal: bytes) -> dict[str, Any] | None:
    """Reasoning models know the limit on an answer by another name, and take no temperature."""
    other = dict(settings)
    if b"max_tokens" in refusal and "max_tokens" in other:
        other["max_completion_tokens"] = other.pop("max_tokens")
    if b"temperature" in refusal:
        other.pop("temperature", None)
    return None if other == settings else other
