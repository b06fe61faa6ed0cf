import pytest

from focused.features.browser.shells import is_shell_html
from tests.harness import BIRDS

SCRIPT = '<script src="/app.js"></script>'
MENU = "<ul>" + "<li>Garden tools" * 20 + "</ul>"


@pytest.mark.parametrize(
    "body",
    [
        '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
        '<div id="content">正在加载，请稍候</div>',
        f'{MENU}<div id="app">Loading…</div><footer>{BIRDS * 20}</footer>',
        f"{MENU}<h1>{{{{ product.name }}}}</h1>",
    ],
)
def test_a_shell(body):
    assert is_shell_html(body + SCRIPT)


@pytest.mark.parametrize(
    "html",
    [
        '<div id="root"></div>',
        '<div id="root"></div><script type="application/ld+json">{}</script>',
        f'<div id="root">{BIRDS}</div>{SCRIPT}',
        f'<p>{BIRDS * 20}</p><div id="app"></div>{SCRIPT}',
    ],
)
def test_a_page_with_text_or_without_code_is_none(html):
    assert not is_shell_html(html)
