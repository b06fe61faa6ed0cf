import pytest

from focused.pages.parse import Redirect, parse
from focused.records.page import Download
from tests.harness import BIRDS

HOME = "http://example.org"
ARTICLE = f"<p>{BIRDS}</p>"


def outcome(body, **headers):
    """Where it redirects to, or else the list of its links."""
    try:
        page = parse(Download(f"{HOME}/", 200, {"content-type": "text/html"} | headers, body.encode()))
    except Redirect as redirect:
        return redirect.url.removeprefix(HOME)
    return [link.url.removeprefix(HOME) for link in page.links]


@pytest.mark.parametrize(
    "code",
    [
        'window.location.href = "/web/"',
        "location='web/';",
        "top.location.replace('/web/' + location.search)",
        r'document.location.assign("\/w\u0065b\/")',
        "self.location = location.origin + `/web/`",
        'var url = "http://example.org/web/"; window.location.href = url;',
        "setTimeout(function () { location.href = '/web/' }, 3000)",
        """setTimeout("location.href='/web/'", 10)""",
        '<!--\n// location.href = "/old/"\nwindow.onload = () => window.navigate("/web/")\n//-->',
    ],
)
@pytest.mark.parametrize(
    "text", ["", "正在跳转，请稍候……", 'If you are not redirected, <a href="/web/">click here</a>.']
)
def test_a_page_that_is_only_a_script_is_a_redirect(code, text):
    assert outcome(f"<title>Welcome</title><script>{code}</script>{text}") == "/web/"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("""<body onload="location.href='/web/'">""", "/web/"),
        (
            '<script>if (navigator.language == "zh") location = "/zh/"; else location = "/en/"</script>',
            ["/zh/", "/en/"],
        ),
        (f'<script>if (isMobile) location.href = "/m/"</script>{ARTICLE}', []),
        (f'<script>function leave() {{ location.href = "/bye" }}</script>{ARTICLE}', []),
        (f'<script>setTimeout(() => location.href = "/next", 60000)</script>{ARTICLE}', ["/next"]),
        ('<script>location.href = "/web/"</script><a href="/a">A</a>', ["/a", "/web/"]),
        ('<script>location.href = "/find?q=" + word; var location = "/x"; map.location = "/y"</script>', []),
        ('<script>location.href == "/a"; location.href = "/"; location = "javascript:go()"</script>', []),
        ('<script type="text/template">location.href = "/a"</script><code>location.href = "/b"</code>', []),
        ('<meta http-equiv=refresh content="5; url=/next">Moved.', "/next"),
        ('<meta http-equiv=refresh content="0 url=/next">', "/next"),
        (f'<meta http-equiv=refresh content="5; url=/next">{ARTICLE * 5}', ["/next"]),
        (f'<meta http-equiv=refresh content="30; url=/next">{ARTICLE}', ["/next"]),
        ('<meta http-equiv=refresh content="30; url=/next">This site has moved.', "/next"),
        (f'<meta http-equiv=refresh content="300">{ARTICLE}', []),
    ],
)
def test_a_page_with_something_to_say_is_kept(body, expected):
    assert outcome(body) == expected


def test_a_link_header_may_hold_several_links():
    header = '</s.css>; rel=preload, </a,b>; title="x, <y>"; REL="last next", </zh>; rel=alternate; hreflang=zh'
    assert outcome(ARTICLE, link=header) == ["/a,b", "/zh"]
