"""Runs every example of the manual. Blocks marked `sh` are too long or need a cluster."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import verify

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    """A line of "…" in the shown output stands for any lines."""
    shutil.copytree(ROOT / "small_instances", tmp_path / "small_instances")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}

    def run(command, **options):
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", **options
        )

    for example in (
        e for kind, text in blocks(page) if kind == "console" for e in text.split("$ ")
    ):
        command, _, shown = example.partition("\n")
        done = run(command, shell=True)
        refutation = " hunt " in command and done.stdout.startswith("refuted")
        assert done.returncode == refutation, (command, done.stderr)
        pattern = ".*".join(map(re.escape, re.split(r"^…\n", shown, flags=re.M)))
        assert not shown or re.fullmatch(pattern, done.stdout, re.S), (command, done.stdout)
    if program := "\n".join(text for kind, text in blocks(page) if kind == "python"):
        done = run([sys.executable, "-c", program])
        assert done.returncode == 0, done.stderr


@each_page
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_public_name_loads_and_is_in_the_manual():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [x for x in verify.__all__ if not getattr(verify, x) or f"`{x}" not in manual] == []
