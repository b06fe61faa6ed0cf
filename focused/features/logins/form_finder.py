"""Filling in a login form as a browser would."""

import re

from focused.features.forms.markup.form import Field, Form, Submission
from focused.pages.sign_in import SAYS_LOG_IN

_TYPED = ("text", "email", "tel", "number")
_USER = re.compile(
    r"user|login|mail|account|name|phone|mobile|uid|^log\b|用户|用戶|[账帐帳][号號户]|邮箱", re.IGNORECASE
)
_CAPTCHA = re.compile(r"captcha|seccode|(?:verify|check|valid\w*|auth|\bv)_?code|yzm|验证码|驗證碼", re.IGNORECASE)


class LoginFailed(Exception):
    """The message says why, and holds no secret."""


def fill_login_form(forms: list[Form], user: str, password: str) -> Submission:
    forms = [form for form in forms if len(_named(form, "password")) == 1]
    if not forms:
        raise LoginFailed("its page has no form with one password field")
    form = min(forms, key=lambda each: (not _is_for_logging_in(each), len(_named(each, *_TYPED))))
    if form.action is None or form.method != "POST":
        raise LoginFailed("its form is sent by a script, or would put the password in a URL")
    if any(_CAPTCHA.search(_wording(box)) for box in _named(form, *_TYPED)):
        raise LoginFailed("its form has a captcha")
    filling = {_named(form, "password")[0].name: password} | ({_user_box(form).name: user} if user else {})
    return form.submit(filling, _login_button(form) or form.default_button)


def _is_for_logging_in(form: Form) -> bool:
    return bool(_login_button(form) or SAYS_LOG_IN.search(form.hints))


def _login_button(form: Form) -> Field | None:
    return next((each for each in form.of_type("submit", "image") if SAYS_LOG_IN.search(_wording(each))), None)


def _user_box(form: Form) -> Field:
    """The likeliest by its wording, and among equals the nearest above the password."""
    place = form.fields.index(_named(form, "password")[0])
    in_order = [*reversed(form.fields[:place]), *form.fields[place:]]
    boxes = [each for each in in_order if each.type in _TYPED and each.name]
    if not boxes:
        raise LoginFailed("its form has no field for the user")
    return max(boxes, key=lambda box: ("username" in _wording(box).lower(), bool(_USER.search(_wording(box)))))


def _named(form: Form, *types: str) -> list[Field]:
    """A field without a name is a decoy for the browser's autofill."""
    return [each for each in form.of_type(*types) if each.name]


def _wording(field: Field) -> str:
    return f"{field.name} {field.label} {field.hints}"
