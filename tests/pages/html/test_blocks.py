import pickle

import pytest
from selectolax.lexbor import LexborHTMLParser

from focused.pages.html.reader import read_tree
from focused.records.document import plain_text
from focused.records.packing import pack_page, unpack_page
from tests.documents import PARAGRAPHS, URL, markdown_of, on_site, read

NUMBERED = '<figure class="highlight sql"><table><tr><td>'
NUMBERED += "<pre>1<br>2</pre></td><td><pre>a<br>  b</pre></td></tr></table></figure>"
KATEX = (
    '<span><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></semantics></math>'
    '</span><span aria-hidden="true">x1</span>'
)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<!DOCTYPE html SYSTEM "about:legacy-compat"><title>t</title><p>hello', "hello"),
        ("<code>lock</code> 或 <code>try_lock</code>", "lock 或 try_lock"),
        ("<p>one\n   two\nthree</p>", "one two three"),
        ("<ruby>漢<rt>hàn</rt>字<rt>zì</rt></ruby>", "漢字"),
        ("Due on <time>5 March</time>.", "Due on 5 March."),
        ('<div class="para"><a href="/a">APT</a> is <code>apt</code>.</div>', "APT is apt."),
        ("one<br>two<br> <br>three<script>x</script><style>y</style>", "one\ntwo\nthree"),
        ("<div>" * 2500 + "deep", "deep"),
        ("<frameset><frame src=a></frameset>", ""),
        ("", ""),
    ],
)
def test_text(html, text):
    assert plain_text(read(html).blocks) == text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<h2>Nests<a href="#n">¶</a></h2>', "## Nests"),
        ('<h2><a href="#n">Nests</a><span class="mw-editsection">[edit]</span></h2>', "## Nests"),
        ("<h3><button>Question</button></h3><p>Answer", "### Question\n\nAnswer"),
        ("<dl><dt>-D <var>dir</var></dt><dt>--pgdata</dt><dd><p>Where.</dl>", "\\-D *dir*\n\n\\--pgdata\n\n: Where."),
        ("<ol start=3><li>a<ul><li>b<li>c</ul><li><p>d<p>e</ol>", "3. a\n   - b\n   - c\n4. d\n\n   e"),
        ("<ul><li>Run:<pre>if a:\n  b</pre></ul>", "- Run:\n\n  ```\n  if a:\n    b\n  ```"),
        ("<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc"),
        (NUMBERED, "```sql\na\n  b\n```"),
        ('<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>b</pre>', "```\na\nb\n```"),
        ("<pre>1\n2</pre>", "```\n1\n2\n```"),
        ('<pre><code class="language-sql">SELECT ```</code></pre>', "````sql\nSELECT ```\n````"),
        (
            '<figure><img src="h.png" alt="A heron"><figcaption>Fishing</figure>',
            "![A heron](http://a.test/n/h.png)\n\nFishing",
        ),
        ('<a href="/b"><img src="/s.png"></a>', "[![](http://a.test/s.png)](http://a.test/b)"),
        ('See <a href="x#y"><b>this </b><code>one</code></a>!', "See [**this** `one`](http://a.test/n/x#y)!"),
        ("So $a_1 * b_2$ and \\(c_3\\), for $5 or $10", "So $a_1 * b_2$ and $c_3$, for \\$5 or \\$10"),
        ("<p>$$a_1<br>+ b$$", "$$a_1 + b$$"),
        ("Half: <math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", "Half: $\\frac{1}{x^{2}}$"),
        (f"Let {KATEX} be", "Let $x_1$ be"),
        ('<script type="math/tex; mode=display">x^2</script>', "$$x^2$$"),
        ("<code>$a$</code>", "`$a$`"),
        (
            '<table><tr><th>Name<th>Size<tr><td><a href="/v">vim</a><td><p>1|2</table>',
            "| Name | Size |\n| --- | --- |\n| [vim](http://a.test/v) | 1\\|2 |",
        ),
        (
            "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td><td>d<tr><td>e<td>f</table>",
            "| a |  | b |\n| --- | --- | --- |\n| c |  | d |\n|  | e | f |",
        ),
        ("<table><tr><td>Menu<td><h1>Nests</h1><p>Text<tr><td>End</table>", "Menu\n\n# Nests\n\nText\n\nEnd"),
    ],
)
def test_markdown(html, expected):
    assert markdown_of(html) == expected


def test_a_document_comes_back_from_pickle_and_from_json():
    document = on_site(f"<h1>Herons</h1>{PARAGRAPHS}<p><b>See</b> <a href=x>this</a>")
    assert pickle.loads(pickle.dumps(document)) == document
    assert unpack_page(pack_page(document)) == document


def test_the_tree_is_left_as_it_was():
    tree = LexborHTMLParser(f"<script>a</script>{NUMBERED}<a href=x>y</a>{KATEX}")
    before = tree.html
    read_tree(tree, URL)
    assert tree.html == before
