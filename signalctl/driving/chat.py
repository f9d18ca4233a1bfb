"""An OpenAI-compatible chat endpoint that the user names, behind a cache so that no answer is paid for twice."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import openai

from signalctl.driving.prompts import Messages
from signalctl.errors import InputError, SignalctlError
from signalctl.files import write_text

# Not OPENAI_API_KEY: a key that happens to be set must not travel to whichever host is named.
KEY_VARIABLE = "SIGNALCTL_LLM_KEY"
FORMAT_VERSION = 1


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
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            timeout=endpoint.timeout_s,
            max_retries=endpoint.retries,
            default_headers={"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()},  # type: ignore[dict-item]
        )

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
            reply = self._client.chat.completions.create(
                model=self.endpoint.model,
                messages=messages,  # type: ignore[arg-type]
                max_tokens=self.endpoint.max_tokens,
                temperature=0,
            )
            return (reply.choices[0].message.content or "").encode(errors="replace").decode()
        except openai.APIError as error:
            cause = " ".join(self._without_key(str(error)).split())[:200]
        except (ValueError, AttributeError, LookupError, TypeError):
            cause = "the reply is not a chat completion"
        # Driving on with the fallback would score the outage as if it were the model.
        raise SignalctlError(f"{self.endpoint.url}: {cause} (answers so far are kept; the same command resumes)")

    def _without_key(self, text: str) -> str:
        """Servers quote a key that they refuse. Placeholders such as "x" are no secret and would maim the text."""
        return text.replace(self._key, "[key]") if len(self._key) >= 6 else text
