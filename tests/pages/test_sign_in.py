import pytest
from selectolax.lexbor import LexborHTMLParser

from focused.features.forms.markup import find_forms
from focused.features.logins.form_finder import LoginFailed, fill_login_form
from focused.pages.sign_in import is_login_page, is_logout
from focused.records.page import Download
from tests.harness import BIRDS, html

BOX = '<form method="post"><input name="user"><input type="password" name="pw"></form>'


def test_log_out_links():
    paths = ["logout", "users/sign_out", "wp-login.php?action=logout", "doLogout.do", "?title=Special:UserLogout"]
    anchors = ["Log out", "Sign Off", "Logout [ann]", "[退出]", "退出登录", "登出", "註銷"]
    assert all(is_logout(f"https://a.test/{path}") for path in paths)
    assert all(is_logout("https://a.test/x", anchor) for anchor in anchors)
    assert not any(is_logout(f"https://a.test/{path}") for path in ["how-to-log-out-of-windows", "blog/outdoors"])
    assert not any(is_logout("https://a.test/x", anchor) for anchor in ["英国退出欧盟", "企业注销流程", "Exit polls"])


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (html("Club") + BOX, True),
        (html("Sign in", BIRDS * 9) + BOX, True),
        (html("提示信息", "抱歉，您需要先登录才能继续本操作"), True),
        (html("Club", "Your session has expired."), True),
        (html("Heron", BIRDS * 9) + BOX, False),
        (html("Heron", f"{BIRDS} Please log in to comment."), False),
        (html("Change your password", "", ("/x", "Log out")) + BOX, False),
    ],
)
def test_login_pages(page, expected):
    assert is_login_page(LexborHTMLParser(page), page) is expected


def fill(page):
    return fill_login_form(find_forms(Download("https://a.test/", 200, {}, page.encode())), "ann", "p w")


def test_the_login_form_is_filled_and_not_the_one_for_signing_up():
    sign_up = '<form method="post" action="/new"><input name="mail"><input type="password" name="pw"></form>'
    log_in = """<form method="post" action="/in"><input type="email" name="id"><input type="password">
        <input type="password" name="pw"><input type="submit" name="a" value="Help"><button name="b">Log in</button>"""
    assert fill(sign_up + log_in) == ("https://a.test/in", "id=ann&pw=p+w&b=")


@pytest.mark.parametrize(
    ("page", "cause"),
    [(BOX.replace("post", "get"), "in a URL"), (BOX.replace("</form>", '验证码 <input name="c"></form>'), "captcha")],
)
def test_forms_that_cannot_be_used(page, cause):
    with pytest.raises(LoginFailed, match=cause):
        fill(page)
