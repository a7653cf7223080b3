import re
import shlex
import shutil

import pytest
import typer.main
from builders import ROOT

import kgbuild
from kgbuild.cli import app
from kgbuild.inference.folder import ModelFolder
from kgbuild.pipeline.models import STAGES
from kgbuild.stores.library import shipped_queries


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_command_and_option_is_documented():
    for name, command in typer.main.get_command(app).commands.items():
        section = page("docs/commands.md").split(f"## kgbuild {name}\n")[1].split("\n## ")[0]
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [option for option in options if option not in section] == []


def test_every_query_term_and_public_name_is_documented():
    assert [name for name in shipped_queries() if f"`{name}`" not in page("docs/queries.md")] == []
    terms = re.findall(r"^(:\w+) a owl:", page("ontology/kgbuild.ttl"), re.MULTILINE)
    assert [term for term in terms if f"`{term}`" not in page("docs/vocabulary.md")] == []
    assert [name for name in kgbuild.__all__ if f"`{name}" not in page("docs/python.md")] == []


@pytest.mark.parametrize("stage", STAGES)
def test_each_card_describes_the_shipped_weights(stage):
    assert ModelFolder(ROOT / "models" / stage, stage).version in page(f"models/{stage}/README.md")


def test_the_example_commands_work(cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"^kgbuild (.*)$", page("examples/README.md"), re.MULTILINE)
    assert commands
    for command in commands:
        done = cli(*shlex.split(command))
        assert (done.returncode, bool(done.stdout)) == (0, True), command


def anchors(file):
    headings = re.findall(r"^#+ (.*)$", file.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for file in [ROOT / "README.md", *ROOT.glob("[a-z]*/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", file.read_text(encoding="utf-8")):
            target = file.parent / path if path else file
            assert target.exists(), (file.name, path)
            assert not anchor or anchor in anchors(target), (file.name, anchor)
