"""Adding, changing and removing papers gives the bytes of a fresh run."""

import errno
import shutil
import zipfile

import pytest
from builders import EXAMPLES, dump

import kgbuild
from kgbuild.pipeline import corpus_pass, documents, intake, stamps

TITLE = "Counting Wings by Lamplight in Alpine Valleys"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The examples with one more paper in two copies, which `example_run` lacks."""
    folder = tmp_path_factory.mktemp("built")
    header, body = (EXAMPLES / "mothnet.tei.xml").read_text().split("</teiHeader>")
    header = header[: header.index("<teiHeader")] + (
        f"<teiHeader><fileDesc><titleStmt><title>{TITLE}</title></titleStmt><sourceDesc><biblStruct>"
        '<idno type="DOI">10.1234/wings</idno><idno type="arXiv">1701.00001</idno></biblStruct></sourceDesc></fileDesc>'
    )
    text = f"{header}</teiHeader>{body.replace('MothNet', 'WingCounter')}"
    (folder / "extra").mkdir()
    (folder / "extra" / "wings.tei.xml").write_text(text)
    with zipfile.ZipFile(folder / "copies.zip", "w") as archive:
        archive.writestr("in/z-copy.xml", text)
    assert kgbuild.run([EXAMPLES, folder / "extra", folder / "copies.zip"], folder / "out").counts["papers"] == 5
    return folder


@pytest.fixture
def out(built, tmp_path, monkeypatch):
    monkeypatch.chdir(built)
    return shutil.copytree(built / "out", tmp_path / "out")


@pytest.mark.parametrize(
    "name",
    [
        *("extra/wings.tei.xml", "extra/", "copies.zip", "copies.zip/in/z-copy.xml", "wings.tei.xml", "z-copy"),
        *("1701.00001", "arXiv:1701.00001v2", "https://arxiv.org/abs/1701.00001", "https://doi.org/10.1234/WINGS"),
        *(f" {TITLE.lower()}", "<https://w3id.org/kgbuild/resource/paper/1701.00001>"),
    ],
)
def test_a_paper_goes_with_all_its_copies(example_run, built, out, name):
    result = kgbuild.remove(out, name)
    assert (result.papers, result.counts) == (1, example_run.counts)
    assert result.files == (f"{built}/copies.zip/in/z-copy.xml", f"{built}/extra/wings.tei.xml")
    assert dump(out) == dump(example_run.output)
    assert dump(kgbuild.run([], out).output) == dump(example_run.output)


@pytest.mark.parametrize("name", ["1701", "ext", "Counting Wings", "?"])
def test_a_name_that_fits_nothing_removes_nothing(built, out, name):
    with pytest.raises(kgbuild.KgbuildError, match="no paper in"):
        kgbuild.remove(out, ["mothnet", name])
    assert dump(kgbuild.run([], out).output) == dump(built / "out")


def test_a_name_that_fits_two_papers_removes_neither(tmp_path):
    for name in ("mothnet", "deepmoth"):
        (tmp_path / name).mkdir()
        shutil.copy(EXAMPLES / f"{name}.tei.xml", tmp_path / name / "paper.xml")
    out = kgbuild.run(tmp_path, tmp_path / "out").output
    with pytest.raises(kgbuild.KgbuildError, match=r"fits 2 papers.*deepmoth/paper\.xml.*mothnet/paper\.xml"):
        kgbuild.remove(out, "paper.xml")
    shutil.rmtree(tmp_path / "mothnet")
    assert kgbuild.remove(out, tmp_path / "mothnet").counts["papers"] == 1
    assert kgbuild.remove(out, "paper.xml").counts["papers"] == 0
    assert kgbuild.query(out, "top-methods").rows == ()


def test_a_removal_that_fails_can_be_repeated(example_run, built, out, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(corpus_pass, "write_turtle", fail)
        with pytest.raises(kgbuild.KgbuildError, match="No space left"):
            kgbuild.remove(out, "wings")
    assert dump(out) == dump(built / "out")
    assert dump(kgbuild.remove(out, "wings").output) == dump(example_run.output)


def test_the_command_says_what_went(out, cli, tmp_path):
    lines = cli("remove", "out", "mothnet").stdout.splitlines()
    assert lines == ["Removed 1 paper:", f"  {EXAMPLES}/mothnet.tei.xml", "out/graph.ttl holds 4 papers."]
    with pytest.raises(kgbuild.KgbuildError, match="not the output folder"):
        kgbuild.remove(tmp_path / "typo", "mothnet")
    assert not (tmp_path / "typo").exists()


def test_only_new_and_changed_files_are_opened(example_run, papers, tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "_COARSEST_CLOCK_NS", 0)
    changed, late = papers / "mothnet.tei.xml", papers / "deepmoth.tei.xml"
    changed.write_text(changed.read_text().replace("AlexNet", "ZebraNet"))
    late.unlink()
    kgbuild.run(papers, tmp_path / "out")
    for file in (changed, late):
        shutil.copy(EXAMPLES / file.name, file)
    opened, of = [], documents.Documents.of
    monkeypatch.setattr(documents.Documents, "of", lambda self, file: opened.append(file.path) or of(self, file))
    assert dump(kgbuild.run(papers, tmp_path / "out").output) == dump(example_run.output)
    assert opened == [late, changed]
    monkeypatch.setattr(intake, "analysis_version", lambda *_: "after an upgrade")
    kgbuild.run(papers, tmp_path / "out")
    assert len(opened) == 6


def test_no_index_keeps_the_quotes_of_a_removed_paper(out):
    def indexes():
        return [one for one in (out / ".kgbuild" / "index").iterdir() if one.is_dir()]

    assert kgbuild.query(out, "evidence", {"name": "WingCounter"}).rows
    assert indexes()
    kgbuild.remove(out, ["1701.00001"])
    assert not indexes()
