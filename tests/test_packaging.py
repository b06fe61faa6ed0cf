import os
import shutil
import subprocess
import sys

import pytest

from tests.harness import ROOT

LOAD = """
import focused.models as m, focused.topics.files as f
from focused.dashboard.languages import translate
print(f.load_topic("birds").name, translate("zh", "Stop"), translate("zh", "sold out"), m.__file__)
"""


@pytest.mark.parametrize(
    "build", [["-m", "build", "--wheel", "--no-isolation"], ["setup.py", "bdist_egg"]], ids=["wheel", "egg"]
)
def test_a_built_package_has_the_ready_topics_and_the_translations(tmp_path, build):
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "crawls", "build", "dist", "*.egg-info"))
    subprocess.run([sys.executable, *build], cwd=source, check=True, capture_output=True)
    (package,) = (source / "dist").iterdir()
    env = os.environ | {"PYTHONPATH": str(package)}
    shown = subprocess.run([sys.executable, "-c", LOAD], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert shown.stdout.startswith(f"birds 停止 已售罄 {package}"), shown.stderr
