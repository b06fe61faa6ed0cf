"""Logging in through a site's form."""

from focused.features.forms.markup.reading import FormReader
from focused.features.logins.form_finder import LoginFailed, fill_login_form
from focused.features.logins.visit import SignedFetch
from focused.features.logins.walls import WallCheck
from focused.pages.sign_in import asks_for_password, is_logout, offers_logout
from focused.records.urls import origin_of

_MAX_REDIRECTS = 10


async def log_in(visit: SignedFetch, form: str) -> None:
    """Raises LoginFailed. A refusal that is not recognised here shows at the next page."""
    account = visit.account
    account.forget_session()
    if not await visit.is_allowed(form):
        raise LoginFailed("robots.txt forbids its form")
    page = await _follow(visit, await visit.aside(form))
    if page.status >= 400 and page.status not in (401, 403):
        raise LoginFailed(f"its form's page answers HTTP {page.status}")
    if not asks_for_password(page.tree):
        if page.redirect:
            raise LoginFailed(f"its form's page leads to a page on {origin_of(page.redirect)} that is not fetched")
        if offers_logout(page.tree):  # by the cookie file
            return
        raise LoginFailed("its page has no password field")
    action, filling = fill_login_form(FormReader(page.download).forms(), account.user, account.password)
    body = (filling or "").encode()
    if not account.login.may_get_password(action):
        raise LoginFailed(f"its form would send the password to {origin_of(action)}")
    if not await visit.is_allowed(action):
        raise LoginFailed("robots.txt forbids its form")
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": page.url, "Origin": origin_of(page.url)}
    answer = await _follow(visit, await visit.aside(action, body, headers), body, headers)
    if answer.status in (400, 419, 422) or (answer.status == 403 and not offers_logout(answer.tree)):
        raise LoginFailed(f"its form answers HTTP {answer.status}")
    if answer.is_wall(account.login):
        raise LoginFailed("the user or the password was not accepted")


async def _follow(
    visit: SignedFetch, answer: WallCheck, body: bytes | None = None, headers: dict[str, str] | None = None
) -> WallCheck:
    """Redirects are followed only within the site and its form's origin."""
    for _ in range(_MAX_REDIRECTS):
        target = answer.redirect
        if not (target and visit.account.login.may_get_password(target)) or is_logout(target):
            return answer
        if not await visit.is_allowed(target):
            return answer
        if answer.status not in (307, 308):
            body = headers = None
        answer = await visit.aside(target, body, headers)
    raise LoginFailed("it redirects without end")
