import re
import shlex
import shutil

from builders import ROOT
from typer.testing import CliRunner

from kgbuild.cli import app


def test_the_tutorial_shows_what_its_commands_print(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    steps = re.findall(r"^\$ kgbuild (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(steps) == page.count("$ kgbuild") > 0
    for command, shown in steps:
        done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert (done.exit_code, bool(done.stdout)) == (0, True), command
        if shown:
            assert done.stdout.split() == shown.split(), command
    assert (tmp_path / "mothnet.png").read_bytes().startswith(b"\x89PNG")
