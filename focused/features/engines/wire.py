"""What the built-in engines share: parameters out, and JSON back."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from focused.records.page import Download
from focused.sources.engines.base import EngineError


def with_parameters(url: str, fixed: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> str:
    """Those in the user's URL overrule `defaults`, and not `fixed`."""
    address, _, own = url.partition("?")
    return f"{address}?{urlencode({**(defaults or {}), **dict(parse_qsl(own)), **fixed})}"


def json_object(answer: Download, expected: str) -> dict[str, Any]:
    """An error comes as JSON too, so the status counts only when there is no such explanation."""
    try:
        found = json.loads(answer.body)
    except (ValueError, RecursionError):
        found = None
    if isinstance(found, dict) and (answer.status == 200 or "error" in found):
        return found
    problem = "the answer is not JSON" if answer.status == 200 else f"HTTP {answer.status}"
    raise EngineError(f"{problem}; is this {expected}?" if answer.status in (200, 404) else problem)
