"""Reading an answer for signs that the site takes us for a stranger."""

from functools import cached_property

from scrapy.http import Response
from selectolax.lexbor import LexborHTMLParser

from focused.features.logins.login import Login
from focused.pages.directives import read_directives
from focused.pages.formats import decode, is_html
from focused.pages.markup import quick_tree
from focused.pages.sign_in import is_login_page, is_login_url
from focused.records.page import Download
from focused.records.urls import normalise, resolve

_REDIRECTS = (301, 302, 303, 307, 308)


class WallCheck:
    def __init__(self, url: str, response: Response) -> None:
        self.url, self.status, self.response = url, response.status, response
        headers = {name: (response.headers.get(name) or b"").decode("latin-1") for name in ("content-type", "refresh")}
        self.download = Download(url, response.status, headers, response.body)
        self.html = decode(self.download)[1] if is_html(self.download) else ""

    @cached_property
    def tree(self) -> LexborHTMLParser:
        return quick_tree(self.html)

    @cached_property
    def redirect(self) -> str | None:
        """Where it sends its reader, by header or by meta refresh."""
        if self.status in _REDIRECTS and (location := self.response.headers.get("Location")):
            return resolve(location.decode("utf-8", "replace"), self.url)
        target = read_directives(self.tree, self.html, self.download, self.url).redirect
        return None if target == self.url else target

    def is_wall(self, login: Login | None) -> bool:
        """Whether it stands in the place of a page, and asks for a login."""
        if self.status == 401:
            return True
        if self.url.startswith("ftp:") or self.status >= 500:
            return False
        if self.redirect:
            return leads_to_login(self.redirect, login) and not leads_to_login(self.url, login)
        if self.status in (200, 403) and is_login_page(self.tree, self.html):
            return True
        return login is not None and bool(login.logged_out_text) and self._says(login.logged_out_text)

    def _says(self, phrases: list[str]) -> bool:
        tree = quick_tree(self.html)
        tree.strip_tags(["script", "style", "template"])
        text = _squeezed(tree.root.text() if tree.root else "")
        return any(_squeezed(phrase) in text for phrase in phrases)


def leads_to_login(url: str, login: Login | None) -> bool:
    if is_login_url(url):
        return True
    if login is None:
        return False
    path, _, query = normalise(login.form or "").partition("?")
    its_path, _, its_query = normalise(url).partition("?")
    # A form on the home page does not make every way home a way to the login.
    is_own_page = bool(query or path.split("/", 3)[-1])
    return is_own_page and path == its_path and set(filter(None, query.split("&"))) <= set(its_query.split("&"))


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
