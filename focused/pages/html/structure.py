"""The headings, code, lists, tables and figures of an article's body. The content model may find them too bare."""

from collections import Counter

from focused.records.document import EXCLUDED, LIKELY, Block, Box

_MOSTLY = 0.5


def keep_structure(blocks: list[Block], boxes: list[Box]) -> None:
    """The body is the element whose own paragraphs hold most of the content. Changes `blocks`."""
    sizes = Counter[int]()
    for block in blocks:
        if block.likelihood >= LIKELY and block.kind == "paragraph" and boxes[block.box].name.partition(".")[0] == "p":
            sizes[boxes[block.box].parent] += len(block.text)
    if not sizes or (best := sizes.most_common(1)[0])[1] <= _MOSTLY * sizes.total():
        return
    body = boxes[best[0]]
    content = [at for at in range(body.start, body.end) if blocks[at].likelihood >= LIKELY]
    for child in reversed(
        [box for box in boxes[best[0] + 1 :] if box.parent == best[0] and (not box.hints or box.name == "figure")]
    ):
        own, tag = blocks[child.start : child.end], child.name.partition(".")[0]
        is_heading = len(own) == 1 and own[0].kind == "heading"
        is_before_content = any(each.likelihood >= LIKELY for each in blocks[child.end : child.end + 1])
        is_unlinked = sum(each.linked for each in own) <= _MOSTLY * sum(len(each.text) for each in own)
        is_inner = tag in ("ol", "ul", "figure") and content[0] < child.start and child.end <= content[-1]
        if is_unlinked and (is_before_content if is_heading else is_inner or tag in ("table", "pre", "dl")):
            blocks[child.start : child.end] = [
                each._replace(likelihood=LIKELY) if EXCLUDED < each.likelihood < LIKELY else each for each in own
            ]
