"""A topic's logins. They name environment variables, so a topic holds no secret and may be stored and shared."""

import json
import os
import re
from collections.abc import Iterable
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from focused.records.errors import FocusedError
from focused.records.sites import covers
from focused.records.urls import origin_of, suffix_list
from focused.topics.fields import Hint, Words, field_name, web_url

# A topic may come from someone else, by file, store or Scrapyd. It can read only variables that were set for this.
PREFIX = "FOCUSED_LOGIN_"
_VARIABLE = re.compile(rf"\$(?:({PREFIX}\w+)|\{{({PREFIX}\w+)\}})", re.ASCII)
_HEADER_NAME = re.compile(r"[A-Za-z0-9_-]+")
# Around a variable there is room for "Bearer " or "session=", and for no token.
_HEADER_WORDING = re.compile(r"(?:[A-Za-z-]{1,16} )?(?:(?:[\w.-]+=)?\"?\0\"?[;,:]? ?)+")


def _advice(example: str) -> str:
    return (
        f'a topic must not hold a secret: write "{example}" here, and put the secret in that environment variable, '
        f"whose name must begin with {PREFIX}"
    )


def _password(value: Any) -> Any:
    if value is None or (isinstance(value, str) and _VARIABLE.fullmatch(value.strip())):
        return value
    raise ValueError(_advice(f"${PREFIX}PASSWORD"))


def _header_value(value: Any) -> Any:
    if isinstance(value, str) and _HEADER_WORDING.fullmatch(_VARIABLE.sub("\0", value.strip())):
        return value
    raise ValueError(_advice(f"Bearer ${PREFIX}TOKEN"))


def _headers(value: Any) -> Any:
    if not (isinstance(value, dict) and all(_HEADER_NAME.fullmatch(name) for name in value)):
        raise ValueError(f'give a table, such as {{ Authorization = "Bearer ${PREFIX}TOKEN" }}')
    return value


def _user(value: Any) -> Any:
    value = str(value) if type(value) is int else value  # a telephone or student number
    if isinstance(value, str) and (":" in value or ("$" in value and not _VARIABLE.fullmatch(value.strip()))):
        raise ValueError(f"give the user's name alone, or a variable whose name begins with {PREFIX}")
    return value


def _cookie_file(value: Any) -> Any:
    if value is None or (isinstance(value, str) and not re.search(r"[\t\n$]|^[^/\\]*=", value)):
        return value
    raise ValueError(f'give the path of a cookie file, or else use headers = {{ Cookie = "${PREFIX}COOKIE" }}')


def _site(text: str) -> str:
    """An origin, which may have "*." before its name."""
    plain, wildcards = re.subn(r"(^|://)\*\.", r"\1", text, count=1)
    origin = origin_of(web_url(plain))
    if wildcards and not suffix_list()(origin).domain:
        raise ValueError(f"{text!r} would cover many owners' sites")
    return origin.replace("://", "://*.") if wildcards else origin


def _lower_keys(value: Any) -> Any:
    return {field_name(str(key)): each for key, each in value.items()} if isinstance(value, dict) else value


class Login(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, hide_input_in_errors=True)

    site: Annotated[str, AfterValidator(_site)]
    user: Annotated[str | None, BeforeValidator(_user)] = None
    password: Annotated[str | None, BeforeValidator(_password)] = None
    form: Annotated[str, AfterValidator(web_url)] | None = None
    cookies: Annotated[str | None, BeforeValidator(_cookie_file)] = None
    headers: Annotated[dict[str, Annotated[str, BeforeValidator(_header_value)]], BeforeValidator(_headers)] = {}
    logged_out_text: Words = Field([])

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.password or self.cookies or self.headers or self.form or self.user):
            raise ValueError(f"{self.site} needs cookies, headers, or a user and a password")
        if (self.user or self.form) and not self.password:
            raise ValueError(f"{self.site} needs a password")
        if self.password and not (self.user or self.form):
            raise ValueError(f"{self.site} needs a user")
        if self.site.startswith("ftp:") and (self.form or self.cookies or self.headers):
            raise ValueError("an FTP site takes only a user and a password")
        if self.form and not self.form.startswith("https:" if self.site.startswith("https:") else "http"):
            raise ValueError(f"the form of {self.site} must be at an https address")
        return self

    @property
    def name(self) -> str:
        return (urlsplit(self.site).hostname or "").removeprefix("*.")

    def covers(self, url: str) -> bool:
        return covers(self.site, url)

    def may_get_password(self, url: str) -> bool:
        if self.form and self.form.startswith("https:") and not url.startswith("https:"):
            return False
        return self.covers(url) or (self.form is not None and origin_of(url) == origin_of(self.form))

    def expand(self, text: str) -> str:
        """The text with its variables' values."""
        return _VARIABLE.sub(lambda match: self._value(match[1] or match[2]), text)

    def secrets(self) -> list[str]:
        texts = [self.password or "", *self.headers.values()]
        return [self.expand(match[0]) for text in texts for match in _VARIABLE.finditer(text)]

    def _value(self, variable: str) -> str:
        value = os.environ.get(variable, "").strip("\r\n")  # from a file of variables that was saved on Windows
        if not value:
            raise FocusedError(f"the login for {self.site} needs the environment variable {variable}")
        if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", value):
            raise FocusedError(f"the environment variable {variable} must be one line of text")
        return value


def _one_or_many(value: Any) -> Any:
    """The error is our own, since the usual one would quote what was given."""
    value = json.loads(value) if isinstance(value, str) and value.lstrip().startswith(("[", "{")) else value
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(each, dict | Login) for each in values):
        raise ValueError("give a table for each site: [[logins]] in a topic file, and JSON elsewhere")
    return list(map(_lower_keys, values))


def distinct(logins: Iterable[Login]) -> list[Login]:
    """One login for each site, the most exact sites first."""
    by_site: dict[str, Login] = {}
    for login in logins:
        if by_site.setdefault(login.site, login) != login:
            raise FocusedError(f"there are two different logins for {login.site}")
    return sorted(by_site.values(), key=lambda login: ("*" in login.site, -len(login.site)))


Logins = Annotated[list[Login], BeforeValidator(_one_or_many), Hint("JSON", has_backslashes=True)]
