"""Runs that are really killed, or really cannot write."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from builders import EXAMPLES, dump

import kgbuild
from kgbuild.pipeline import workers
from kgbuild.pipeline.state import open_state

# The real command, but its worker waits at the second new paper for as long as the file `hold` exists.
WAITING_WORKER = """
import os, time
from kgbuild.pipeline import workers
def converted(job, real=workers.converted):
    if job.input.name == "field-study.tei.xml":
        open("waiting", "w").close()
        while os.path.exists("hold"):
            time.sleep(0.02)
    return real(job)
workers.converted = converted
workers.serve()
"""
WAITING_RUN = f"""
import signal
from kgbuild.cli import main
from kgbuild.pipeline import intake, workers
signal.signal(signal.SIGINT, signal.default_int_handler)
def collect(self, record, future, real=intake.Intake._collect):
    real(self, record, future)
    open("stored", "w").close()
intake._FEW, intake.Intake._collect, workers._PROGRAM = 0, collect, {WAITING_WORKER!r}
main()
"""
DYING_RUN = """
import os, sys
from kgbuild.cli import main
def die(event, arguments):
    if event == {event!r} and str(arguments[0]).endswith("graph.ttl"):
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
main()
"""
ARGUMENTS = ["run", str(EXAMPLES), "-o", "out", "--workers", "1"]


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    return kgbuild.run(EXAMPLES / "mothnet.tei.xml", tmp_path_factory.mktemp("earlier")).output


@pytest.fixture
def out(earlier, tmp_path):
    return shutil.copytree(earlier, tmp_path / "out")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def halfway(folder):
    """The run and its worker, with one new paper stored and the next in hand."""
    (folder / "hold").touch()
    command = [sys.executable, "-c", WAITING_RUN, *ARGUMENTS]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        try:
            wait_until(lambda: (folder / "waiting").exists() and (folder / "stored").exists())
            (worker,) = psutil.Process(run.pid).children()
            yield run, worker
        finally:
            (folder / "hold").unlink(missing_ok=True)
            run.kill()
    wait_until(lambda: has_ended(worker))


def analysed_on_resuming(out, monkeypatch):
    names, real = [], workers.converted
    monkeypatch.setattr(workers, "converted", lambda job: names.append(job.input.name.split(".")[0]) or real(job))
    kgbuild.run(EXAMPLES, out, workers=1)
    return names


def test_ctrl_c_ends_the_run_and_its_workers_cleanly(example_run, earlier, out, monkeypatch):
    with halfway(out.parent) as (run, worker):
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does; the run leads a group of its own
        messages = run.communicate()[1]
        assert has_ended(worker)
    assert run.returncode == 130
    assert messages.splitlines()[-1].startswith("Interrupted. The papers analysed so far are kept")
    assert "Traceback" not in messages
    assert dump(out) == dump(earlier)
    assert analysed_on_resuming(out, monkeypatch) == ["field-study", "mothformer"]
    assert dump(out) == dump(example_run.output)


def test_a_running_or_killed_run_leaves_the_last_graph_to_queries(example_run, earlier, out, monkeypatch):
    with halfway(out.parent) as (run, _):
        assert kgbuild.query(out, "SELECT ?file { ?paper :sourceFile ?file }").rows == ({"file": "mothnet.tei.xml"},)
        for second in (lambda: kgbuild.run(EXAMPLES, out), lambda: kgbuild.remove(out, "mothnet")):
            with pytest.raises(kgbuild.KgbuildError, match="another kgbuild run"):
                second()
        run.kill()
        run.wait()
        assert dump(out) == dump(earlier)
        assert analysed_on_resuming(out, monkeypatch) == ["field-study", "mothformer"]
    assert dump(out) == dump(example_run.output)


def test_a_killed_worker_costs_nothing(example_run, out):
    with halfway(out.parent) as (run, worker):
        worker.kill()
        (out.parent / "hold").unlink()
        assert run.wait() == 0
    assert dump(out) == dump(example_run.output)


@pytest.mark.parametrize("event", ["open", "os.rename"])
def test_a_kill_while_writing_never_mixes_two_runs(example_run, earlier, out, event):
    done = subprocess.run([sys.executable, "-c", DYING_RUN.format(event=event), *ARGUMENTS], cwd=out.parent)
    assert done.returncode == -signal.SIGKILL
    kgbuild.run(out.parent / "typo", out)  # which writes no graph of its own
    assert dump(out) == dump(earlier if event == "open" else example_run.output)
    assert list(out.glob(".kgbuild/**/*.ttl")) == []


@pytest.mark.parametrize(("full_at", "cause"), [("state", "state.sqlite"), ("turtle", "File too large")])
def test_a_disk_that_takes_no_more_loses_nothing(example_run, out, full_at, cause):
    """A limit on the size of files makes the system refuse writes midway, as a full disk does."""
    if full_at == "turtle":
        kgbuild.run(EXAMPLES, out)
    before, limits = dump(out), resource.getrlimit(resource.RLIMIT_FSIZE)
    with open_state(out) as state:
        stored = state.records()
    size = (out / ".kgbuild" / "state.sqlite").stat().st_size if full_at == "state" else len(before[1]) - 1
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(kgbuild.KgbuildError, match=cause):
            kgbuild.run(EXAMPLES if full_at == "state" else [], out)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert dump(out) == before
    with open_state(out) as state:
        assert set(stored) <= set(state.records())
    assert dump(kgbuild.run(EXAMPLES, out).output) == dump(example_run.output)
