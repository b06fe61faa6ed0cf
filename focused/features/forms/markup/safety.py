"""The rule that no classifier overrules: a form that may act in someone's name is never submitted."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from focused.features.forms.markup.form import BUTTON_TYPES, TEXT_TYPES, Form, Option
from focused.features.forms.markup.wording import QUERY_NAMES, SEARCH, in_english
from focused.features.forms.reasons import ASKS_FOR, NO_ADDRESS, NO_SEARCH, SPEAKS_OF
from focused.records.reason import Reason

_TYPES = {
    "password": "a password",
    "email": "an e-mail address",
    "tel": "a phone number",
    "file": "a file",
    "textarea": "a message",
}
_PERSONAL = re.compile(
    r"e ?mail|\bmail\b|pass ?w|\bpass\b|\bpwd|\bpin\b|\botp\b|user ?(?:name|id)|\buser\b|\bnick|\baccount|\byour name"
    r"|phone|\bmobile (?:no|number)|\btel\b|captcha|\bcard (?:no|number)|credit card|\bcv[vc]|\bqty|quantity|coupon"
    r"|promo|voucher|shipping|billing|comment|message|\bmsg\b|\breply"
)
# These give a form away wherever they stand.
_PURPOSE = re.compile(
    r"\blog ?(?:in|on|out|off)\b|login|logon|logout|\bsign ?(?:in|on|up|out)\b|signin|signup|subscri|newsletter"
    r"|mailing ?list|password|\bcheck ?out\b(?! date)|add ?to ?(?:cart|basket|bag)|\bcreate (?:an |your )?account"
    r"|\b(?:leave|post|add|write|your|send) (?:a |an |your )?(?:comment|reply|review)|\bplace (?:an |your )?order"
)
# These do so on a button or in an address. As a field's label, "order" may be a rank of animals.
_DEED = re.compile(
    r"regist(?:er|ration)|\breg\b|\bjoin|\benrol|\bauth\b|comment|\breply|\bpost\b(?! code| type)|\bpublish\b|\bsend"
    r"|\bcontact\b|feedback|guestbook|\bcart\b|basket|\bbuy|purchase|(?<!sort )\borders?\b(?! ?by)|\bpay(?:ment|pal)?\b"
    r"|donat|\bbook (?:now|it)|^book$|\breserve\b|\bbid\b|\bvote|\bpoll\b|\bdelete|\bremove|\bsave\b|upload|\balerts?\b"
    r"|\bnotify|\bfollow\b|\bconfirm"
)
_COMMANDS = frozenset(["action", "act", "a", "do", "cmd", "op", "mod", "mode", "task", "method", "form id", "type"])


def danger(form: Form) -> Reason | None:
    """What speaks for a login, sign-up, order, comment or subscription form. One sign is enough."""
    for field in form.fields:
        if field.type in _TYPES:
            return ASKS_FOR(_TYPES[field.type])
    said = [(_PURPOSE, form.text)]
    deeds = [form.hints, unquote(form.action or "").split("/", 3)[-1].partition("?")[0]]
    if form.method == "POST":  # a GET drops the query of its action
        deeds += [value for name, value in parse_qsl(urlsplit(form.action or "").query) if _is_command(name)]
    for field in form.fields:
        if field.type in BUTTON_TYPES:
            deeds += [field.label, field.name]
            said.append((_PURPOSE, field.hints))
        elif field.type == "hidden":
            said += [(_PURPOSE, field.name), (_PERSONAL, field.name)]
            deeds += field.values if _is_command(field.name) else []
        else:
            words = f"{field.name} {field.label} {field.hints}"
            said += [(_PURPOSE, words), (_PERSONAL, words if field.type in TEXT_TYPES else field.name)]
            said += [(_PURPOSE, option.label) for option in field.options if field.type != "select"]
            if _is_command(field.name) and field.name != "type":  # there, "comments" is what to search in
                deeds += [" ".join(option) for option in field.options if option.value in field.values]
    for pattern, text in [*said, *((pattern, text) for text in deeds for pattern in (_PURPOSE, _DEED))]:
        if match := pattern.search(in_english(text)):
            return SPEAKS_OF(repr(match[0]))
    return None


def _is_command(name: str) -> bool:
    return in_english(name) in _COMMANDS


def is_safe_choice(option: Option) -> bool:
    """An option may turn a search into something else, such as "Send me new results"."""
    words = in_english(" ".join(option))
    return not (_PURPOSE.search(words) or _DEED.search(words) or re.search(r"e ?mail", words))


def refusal(form: Form) -> Reason | None:
    """Why a form is not filled in, whatever the classifier says. To lack the signs of danger is not enough."""
    if reason := danger(form):
        return reason
    if form.action is None:
        return NO_ADDRESS
    shown = [each for each in form.fields if each.type != "hidden"]
    words = in_english(" ".join([form.hints, form.text, *(f"{f.name} {f.label} {f.hints} {f.type}" for f in shown)]))
    has_query = form.method == "GET" and any(each.name.lower() in QUERY_NAMES for each in form.of_type("text"))
    return None if has_query or SEARCH.search(words) else NO_SEARCH
