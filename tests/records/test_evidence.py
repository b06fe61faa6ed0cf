import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from focused.records.evidence import Layout

LAYOUT = Layout(sums=("total",), maxima=("best",))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(-5, 5)), min_size=1), st.randoms())
def test_evidence_merges_in_any_order_and_survives_packing(links, random):
    random.shuffle(links)
    merged = LAYOUT.blank(3)
    for row, value in links:
        merged = LAYOUT.unpack(merged.pack())
        merged.merge([row], LAYOUT.build(1, total=value, best=value))
    for row in range(3):
        values = [value for target, value in links if target == row]
        assert (merged["total"][row], merged["best"][row]) == (sum(values), max(values, default=-np.inf))
