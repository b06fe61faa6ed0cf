"""A page's blocks without the elements that the user ignores."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from focused.pages.html.addresses import Addresses
from focused.pages.html.walk import Walk
from focused.records.document import Block

_BLANK = "\ufffc"  # it keeps each block in its place


def masked_blocks(
    tree: LexborHTMLParser, selectors: Sequence[str], blocks: list[Block], addresses: Addresses
) -> list[tuple[int, str]]:
    """The index and the remaining text of each block that loses some."""
    if not any(map(tree.css_first, selectors)):
        return []
    copy = tree.clone()
    chosen = (node for selector in selectors for node in copy.css(selector))
    texts = {each.mem_id: each for node in chosen for each in node.traverse(include_text=True) if each.tag == "-text"}
    for node in texts.values():
        if (node.text_content or "").strip():
            node.replace_with(_BLANK)
    assert copy.root is not None
    rest = [row[1] for row in Walk(copy.root, addresses, {}).writer.blocks]
    if len(rest) != len(blocks):
        return []
    return [(at, " ".join(text.replace(_BLANK, " ").split())) for at, text in enumerate(rest) if _BLANK in text]
