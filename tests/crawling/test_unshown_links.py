"""The ways onward that are no <a> element."""

from focused.demo.server import Answer
from tests.harness import BIRDS, html

CHINESE = "每到秋天，成千上万的候鸟沿着东部的海岸向南迁徙，湿地为候鸟提供食物。"


def test_relations_refreshes_and_scripts_are_followed(serve, crawl, status):
    plain = {"Content-Type": "text/plain"}
    web = serve(
        {
            "/": '<script>window.location.href = "/1"</script>',
            "/1": '<link rel="next" href="/2"><link rel="stylesheet" href="/never">' + html("One", BIRDS),
            "/2": Answer(html("Two", BIRDS), headers={"Link": '</3>; rel="next"'}),
            "/3": Answer("", headers={"Refresh": "0; url=/4"}),
            "/4": Answer("Moved", headers=plain | {"Refresh": "0;URL='/5'"}),
            "/5": '<meta http-equiv="refresh" content="60; url=/6">' + html("Five", BIRDS),
            "/6": Answer(f"Six\n{BIRDS}", headers=plain | {"Link": "</7>; rel=next"}),
            "/7": '<meta name="robots" content="nofollow"><link rel="next" href="/never">' + html("Seven", BIRDS),
        }
    )
    crawl(web.url()).ok()
    assert web.paths() == list(web.pages) and status()["fetched"] == 5


def test_only_a_translation_into_the_topic_s_language_is_fetched(serve, focused, address):
    codes = ["en", "x-default", "de", "fr", "ja", "zh-TW", "zh-CN", "zh-HK", "en-GB"]
    head = "".join(f'<link rel="alternate" hreflang="{code}" href="/{code}">' for code in codes)
    web = serve({f"/{code}": head + html(code, CHINESE if "zh" in code else BIRDS) for code in codes})
    focused("crawl", "--keywords", "候鸟", "--seeds", web.url("/en"), "--store", address, "--delay", 0).ok()
    assert web.paths() == ["/en", "/zh-CN"]
