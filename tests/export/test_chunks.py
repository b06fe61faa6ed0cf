import re

from hypothesis import given
from hypothesis import strategies as st

from focused.export.chunks import SMALLEST_CHUNK, chunks
from focused.records.document import Block


def heading(text, level):
    return Block("heading", text, level=level)


def test_a_chunk_has_the_path_to_its_section():
    blocks = [heading("Birds", 1), heading("Nests", 2), Block("paragraph", "Cups."), heading("Eggs", 2)]
    assert list(chunks([*blocks, Block("paragraph", "Blue.")], 200)) == [
        (["Birds", "Nests"], "# Birds\n\n## Nests\n\nCups."),
        (["Birds", "Eggs"], "## Eggs\n\nBlue."),
    ]


def test_a_long_paragraph_is_cut_after_sentences():
    for sentence in ("The wren sings all day. ", "鹪鹩整天都在树林里唱歌。"):
        found = list(chunks([Block("paragraph", (sentence * 20).strip())], 100))
        assert len(found) > 2 and all(each.markdown.endswith(sentence.strip()) for each in found)


def test_each_part_of_a_table_has_its_header():
    rows = [Block("row", "Bird\tPairs"), *(Block("row", f"wren {n}\t{n}", level=n) for n in range(1, 30))]
    found = list(chunks(rows, 120))
    assert len(found) > 3 and all(each.markdown.startswith("| Bird | Pairs |\n| --- | --- |\n| wren") for each in found)


def test_each_part_of_code_is_fenced_and_keeps_its_indent():
    code = "def count():\n" + "\n".join(f"    birds += {n}" for n in range(30))
    _, *later = chunks([Block("code", code, language="python")], 100)
    assert later and all(re.fullmatch(r"```python\n(    birds \+= \d+\n)+```", each.markdown) for each in later)


TEXTS = st.lists(
    st.sampled_from(["bird ", "候鸟", ". ", "*", "<b>", "`", "|", "x" * 70, "。"]), min_size=1, max_size=40
)


@st.composite
def blocks(draw):
    kind = draw(st.sampled_from(["paragraph", "heading", "item", "quote", "code", "row", "term", "formula"]))
    text = "\t".join("".join(draw(TEXTS)).strip() for _ in range(2 if kind == "row" else 1))
    nesting = {"item": "-" * draw(st.integers(1, 4)), "quote": ">"}.get(kind, "")
    span = (0, len(text.partition("\t")[0]), draw(st.sampled_from(["link", "code", "strong"])), "http://a.test/", "")
    spans = (span,) * (kind not in ("code", "formula") and draw(st.booleans()))
    return Block(kind, text, spans, draw(st.integers(1, 3)), nesting)


@given(st.lists(blocks(), max_size=8), st.integers(SMALLEST_CHUNK, 400))
def test_no_chunk_is_too_long_and_no_letter_is_lost(page, size):
    found = [each.markdown for each in chunks(page, size)]
    assert all(0 < len(each) <= size for each in found)
    letters = iter("".join(found))
    assert all(letter in letters for block in page for letter in block.text if letter.isalpha())
