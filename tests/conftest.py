import os
import shutil
import subprocess
import sys

import pytest
from builders import EXAMPLES, ROOT
from hypothesis import settings
from servers import oxigraph, virtuoso  # noqa: F401
from small_graph import small_folder, small_place  # noqa: F401
from training_data import write_data, write_encoder

import kgbuild


def pytest_xdist_setupnodes():
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the test processes already fill the cores


settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real papers and labels in ../shared, which are not part of the project")
    return folder


@pytest.fixture(scope="session")
def example_run(tmp_path_factory):
    return kgbuild.run(EXAMPLES, tmp_path_factory.mktemp("examples") / "out")


@pytest.fixture
def papers(tmp_path):
    """A copy of the examples that a test may change."""
    return shutil.copytree(EXAMPLES, tmp_path / "papers")


@pytest.fixture
def cli(tmp_path):
    def call(*arguments, **environment):
        command = [sys.executable, "-m", "kgbuild", *map(str, arguments)]
        env = os.environ | environment
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=False)

    return call


@pytest.fixture
def data(tmp_path):
    return write_data(tmp_path / "data")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder") / "tiny-encoder")
