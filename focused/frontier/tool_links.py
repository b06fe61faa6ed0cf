"""Links to a site's tools: logging in, editing, replying, printing and old revisions. They seldom hold anything new."""

import re

_ACCOUNT = r"(?:user|wp-)?(?:log|sign)[_-]?(?:in|on|up|out)|register|createaccount|(?:lost|forgot|reset)[_-]?password"
_VERBS = rf"{_ACCOUNT}|edit|history|revisions|diff|raw|backlink|print|reply|quote|share|delete|submit|purge|watch"
_TOOL = re.compile(
    rf"[?&;](?:(?:ve)?action|do|mod|mode|op)=(?:{_VERBS})(?:[&;]|$)"
    r"|[?&;](?:oldid|diff|replytocom|printable|returnto|returnurl|redirect_to)="
    rf"|^[^?]*?//[^/]+(?:/(?:accounts?|auth|users?|members?))?/(?:{_ACCOUNT})(?:\.(?:php|aspx?|jsp))?/?(?:\?|$)",
    re.IGNORECASE,
)


def is_tool(url: str) -> bool:
    return _TOOL.search(url) is not None
