"""A feature is added without touching the package."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.harness import BIRDS, html

OUTSIDE = {"FOCUSED_FEATURES": "sightings", "PYTHONPATH": str(Path(__file__).parent / "outside")}


def run(*arguments, env=OUTSIDE):
    """In a fresh process, since the features are listed when the package loads."""
    command = [sys.executable, "-m", "focused", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


def test_a_feature_from_outside_joins_a_store_that_was_made_without_it(serve, focused, address):
    web = serve(
        {
            "/": html("Birds", BIRDS, "/owl"),
            "/owl": html("Owl", f"{BIRDS} <i class=species>owl</i>", "/wren", "/nests/1"),
            "/wren": html("Wren", f"{BIRDS} <i class=species>wren</i>"),
        }
    )
    flags = ("--store", address, "--delay", "0")
    focused("crawl", "--keywords", "bird", "--seeds", web.url(), "--max-pages", "1", *flags).ok()
    assert run("crawl", "--species", "owl", *flags).returncode == 0
    assert web.paths() == ["/", "/owl", "/wren"]
    assert run("sightings", "--store", address).stdout.split() == [web.url("/owl")]
    status = json.loads(run("status", "--store", address, "--json").stdout)
    assert (status["sightings"], status["links_not_queued"]) == (1, {"a nest site": 1})


def test_a_feature_that_cannot_be_found_is_named():
    done = run("status", env={"FOCUSED_FEATURES": "nowhere"})
    assert (done.returncode, done.stderr) == (1, "error: FOCUSED_FEATURES: No module named 'nowhere'\n")
