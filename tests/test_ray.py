"""A real Ray cluster on this machine, bound to loopback."""

import importlib.util
import os
import socket
import subprocess
import sys

import psutil
import pytest
from builders import EXAMPLES, dump, statuses

import kgbuild
from kgbuild.pipeline import intake

needs_ray = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs the ray extra")

# Even with the dashboard and usage reports off, Ray starts a process for them, which asks the metadata addresses of
# cloud providers where it is. This cluster does without that process.
HEAD = """
import sys, ray
from ray._private.node import Node
assert Node.start_api_server
Node.start_api_server = lambda *_, **__: None
context = ray.init("local", num_cpus=1, include_dashboard=False, object_store_memory=80 * 2**20)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
ONLY_HERE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_ENABLE_AUTO_CONNECT": "0"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))  # Ray leaves a file there
        for name, value in ONLY_HERE.items():
            patch.setenv(name, value)
        with subprocess.Popen([sys.executable, "-c", HEAD], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as head:
            yield head.stdout.readline().decode().strip(), psutil.Process(head.pid)


def workers_with_models(head):
    started = [one for one in head.children(recursive=True) if one.status() != psutil.STATUS_ZOMBIE]
    return [one for one in started if any("onnxruntime" in part.path for part in one.memory_maps())]


@needs_ray
def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(example_run, cluster, papers, tmp_path, monkeypatch):
    address, head = cluster
    monkeypatch.delattr(intake.Reader, "__call__")  # nothing can be read in this process
    (papers / "z.xml").write_text("<TEI")
    seen = []

    def kill_the_first_worker(done, _):
        if done in (1, 3, 4):
            (worker,) = workers_with_models(head)
            seen.append(worker.pid)
            if done == 1:
                worker.kill()

    result = kgbuild.run(papers, tmp_path / "out", ray=address, workers=1, progress=kill_the_first_worker)
    assert seen[0] != seen[1] == seen[2]  # and the second is kept, with its models
    assert list(statuses(result).values()) == ["ok", "ok", "ok", "ok", "failed"]
    assert dump(result.output) == dump(example_run.output)


@needs_ray
def test_the_cluster_listens_on_loopback_only(cluster):
    _, head = cluster
    sockets = [one for process in (head, *head.children(recursive=True)) for one in process.net_connections()]
    addresses = {one.laddr.ip.removeprefix("::ffff:") for one in sockets if one.status == psutil.CONN_LISTEN}
    assert addresses == {"127.0.0.1"}


@needs_ray
def test_a_node_with_other_code_or_models_is_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "analysis_version", lambda *_: "another")
    with pytest.raises(kgbuild.KgbuildError, match="other models or another version of kgbuild"):
        kgbuild.run(EXAMPLES, tmp_path, ray=cluster[0])
    assert os.listdir(tmp_path) == [".kgbuild"]


@needs_ray
def test_an_address_without_a_cluster_is_refused_at_once(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(kgbuild.KgbuildError, match="no Ray cluster answers"):
            kgbuild.run(EXAMPLES, tmp_path, ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    with pytest.raises(kgbuild.UsageError, match="HOST:PORT"):
        kgbuild.run(EXAMPLES, tmp_path, ray="local")


def test_without_ray_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(kgbuild.KgbuildError, match=r"\.\[ray\]"):
        kgbuild.run(EXAMPLES, tmp_path, ray="auto")
