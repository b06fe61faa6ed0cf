import json

import pytest

from focused.features.logins.cookie_files import site_cookies
from focused.features.logins.login import Login
from focused.records.errors import FocusedError
from focused.topics.fields import validate
from focused.topics.topic import Topic

NETSCAPE = "#HttpOnly_.a.test\tTRUE\t/\tTRUE\t4102444800\tsid\ts3cret=\n.b.test\tTRUE\t/\tFALSE\t0\tother\tx\n"
COOKIE = {"name": "sid", "value": "s3cret=", "domain": ".a.test", "path": "/"}
QUICK_MANAGER = {"Host raw": "https://.a.test/", "Name raw": "sid", "Content raw": "s3cret=", "Expires raw": "0"}


def cookies_in(tmp_path, text):
    (tmp_path / "cookies").write_text(text)
    return {c.name: c.value for c in site_cookies(Login(site="www.a.test", cookies=str(tmp_path / "cookies")))}


@pytest.mark.parametrize(
    "text",
    [
        f"# Netscape HTTP Cookie File\n\n{NETSCAPE}",
        "\ufeffMy cookies\r\n" + NETSCAPE.replace("\t", "    ").replace("TRUE", "true").replace("\n", "\r\n"),
        "www.a.test:8443\tFALSE\t/\tFALSE\t\tsid\ts3cret=\nwww.a.test\tFALSE\t/\tFALSE\t1000\told\tx",
        json.dumps([COOKIE | {"expirationDate": 4102444800.5, "hostOnly": False}, COOKIE | {"domain": "a.test.cn"}]),
        json.dumps({"cookies": [COOKIE | {"expires": -1}], "origins": []}),
        json.dumps([COOKIE | {"expiry": 4102444800000}, COOKIE | {"name": "old", "expiry": 1600000000000}]),
        json.dumps([QUICK_MANAGER | {"Expires": "At the end of the session"}]),
        f"My cookies\n```json\n{json.dumps([COOKIE])}\n```\n",
        "Cookie: sid=s3cret=;\n",
    ],
)
def test_cookie_files_as_tools_save_them(tmp_path, text):
    assert cookies_in(tmp_path, text) == {"sid": "s3cret="}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NETSCAPE.replace("4102444800", "1000"), "has expired"),
        (NETSCAPE.replace("a.test", "c.test"), "no cookie for www.a.test"),
        ("\n.a.test\tTRUE\tsid\ts3cret", "line 2"),
        (NETSCAPE.replace("sid", "s\nid"), "line 2"),
        ('[{"value": "s3cret"', "not valid JSON"),
        ('{"sid": "s3cret"}', "needs a name"),
        (json.dumps([COOKIE | {"value": "s3cret\r\nX: y"}]), "control character"),
    ],
)
def test_a_bad_cookie_file_is_not_quoted(tmp_path, text, cause):
    with pytest.raises(FocusedError, match=cause) as error:
        cookies_in(tmp_path, text)
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize(
    "login",
    [
        {"site": "a.test", "user": "ann", "password": "s3cret"},
        {"site": "a.test", "user": "ann", "password": "$HOME"},
        {"site": "a.test", "user": "ann:s3cret"},
        {"site": "https://ann:s3cret@a.test", "cookies": "c.txt"},
        {"site": "a.test", "headers": {"Authorization": "Bearer s3cret"}},
        {"site": "a.test", "headers": "Authorization: s3cret"},
        {"site": "a.test", "cookies": "sid=s3cret"},
        {"site": "*.co.uk", "cookies": "c.txt"},
        {"site": "a.test", "form": "http://a.test/login", "password": "$FOCUSED_LOGIN_A"},
        "ann:s3cret",
    ],
)
def test_an_unsafe_login_is_refused_without_being_quoted(login):
    with pytest.raises(FocusedError) as error:
        validate(Topic, {"logins": [login]})
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize(
    ("site", "covered", "others"),
    [
        ("a.test", ["https://a.test/x"], ["http://a.test/", "https://b.a.test/", "https://a.test:8443/"]),
        ("http://a.test", ["http://a.test/", "https://a.test/"], ["ftp://a.test/", "http://a.test@b.test/"]),
        ("*.a.org", ["https://a.org/", "https://b.a.org/"], ["https://ba.org/", "https://a.org.b.test/"]),
    ],
)
def test_what_a_login_covers(site, covered, others):
    assert list(filter(Login(site=site, cookies="c.txt").covers, covered + others)) == covered
