"""Keep keys and passwords out of whatever a server says back."""

import json
import re
from typing import Any
from urllib.parse import quote

_HIDDEN = "[hidden]"
_PLACEHOLDERS = {"", "empty", "lm-studio", "none", "ollama"}  # what local servers say to type
_LONG = 8  # a shorter secret may also be part of a word, or the name of a file


class Secrets:
    """The secrets of one endpoint, in each spelling that a server may echo."""

    def __init__(self, *secrets: str) -> None:
        spellings = {
            spelling
            for secret in secrets
            if secret.lower() not in _PLACEHOLDERS
            for spelling in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1])
        }
        # Longest first, since one may contain another.
        self._spellings = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))

    def hide(self, text: str, asked: str = "") -> str:
        """Hide every secret, except a short one that is a word of the conversation anyway."""
        for secret in self._spellings:
            if len(secret) >= _LONG:
                text = text.replace(secret, _HIDDEN)
            elif secret not in asked:
                text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", _HIDDEN, text, flags=re.ASCII)
        return text

    def hide_within(self, value: Any, asked: str) -> Any:
        """Hide secrets at any depth of a JSON value."""
        if isinstance(value, dict):
            return {
                self.hide(name, asked=name): self.hide_within(item, asked)
                for name, item in value.items()
            }
        if isinstance(value, list):
            return [self.hide_within(item, asked) for item in value]
        return self.hide(value, asked) if isinstance(value, str) else value
