import sys

import pytest

from focused.evaluation.report import check_plot_file
from focused.export.formats import write_rows
from focused.records.errors import FocusedError
from focused.topics.neighbourhood import _read


@pytest.mark.parametrize(
    ("extra", "module", "use"),
    [
        ("parquet", "pyarrow", lambda folder: write_rows(folder / "pages.parquet", [{"url": "a"}], ["url"])),
        ("plot", "matplotlib", lambda folder: check_plot_file(folder / "curves.svg")),
        ("ontology", "rdflib", lambda folder: _read(folder / "birds.ttl", 0)),
    ],
)
def test_a_missing_extra_gives_its_install_command(extra, module, use, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(FocusedError, match=rf'pip install "\.\[{extra}\]"'):
        use(tmp_path)
    assert not list(tmp_path.iterdir())
