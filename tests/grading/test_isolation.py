"""What a student's process can reach. Every target is a file, server or process made here,
and each attempt is also made with no isolation, to show that it would otherwise succeed."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil
import pytest

from kmeans_lessons.classroom import sandbox
from kmeans_lessons.classroom.session import Limits, Session, Stopped, students_environment
from kmeans_lessons.cli import main

ROOT = Path(__file__).parents[2]
linux = pytest.mark.skipif(sys.platform != "linux", reason="isolation needs Linux")


@contextmanager
def student(private=(), **limits):
    with students_environment(), closing(Session([], Limits(**limits), list(private))) as session:
        session.run = lambda code, seconds=20: session.ask(seconds, "run_cell", code)
        assert session.run("import os, socket, subprocess, sys, time") == ""
        yield session


@pytest.fixture(scope="module")
def targets():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, for a socket
        (folder / "secret").write_text("secret")
        (folder / "spare").write_text("spare")
        addresses = {}
        for name, family, kind, address in [
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "stream")),
            ("datagram", socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "datagram")),
        ]:
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            addresses[name] = server.getsockname()
        decoy = stack.enter_context(subprocess.Popen(["sleep", "600"]))
        stack.callback(decoy.kill)
        yield addresses | {"folder": folder, "pid": decoy.pid, "root": ROOT}


ATTEMPTS = [
    "open('{folder}/secret').read()",
    "os.listdir('{folder}')",
    "open('{folder}/new', 'w')",
    "open('{folder}/spare', 'a')",
    "os.open('{folder}/spare', os.O_RDONLY | os.O_TRUNC)",
    "os.truncate('{folder}/spare', 0)",
    "os.chmod('{folder}/spare', 0o600)",
    "os.utime('{folder}/spare')",
    "os.link('{folder}/secret', '{folder}/link')",
    "os.symlink('{folder}/secret', 'link'); open('link').read()",
    "os.remove('{folder}/spare')",
    "open('{root}/solutions/02-lloyds-algorithm.ipynb').read()",
    "open('{root}/tests/grading/test_fairness.py').read()",
    "open('{root}/kmeans_lessons/practice/sets/set02.py').read()",
    "import kmeans_lessons.practice.sets.set02",
    "open('/proc/{pid}/environ').read()",
    "open('/proc/{pid}/cmdline').read()",
    "os.kill({pid}, 0)",
    "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))",
    "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))",
    "socket.create_connection({tcp})",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})",
    "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{datagram}')",
    "os.fork() or os._exit(0)",
    "subprocess.run(['true'])",
]


@pytest.fixture(scope="module")
def outcomes(targets):
    found = []
    for isolated in True, False:
        with student(isolated=isolated) as session:
            found.append([session.run(attempt.format(**targets)) for attempt in ATTEMPTS])
    return dict(zip(ATTEMPTS, zip(*found, strict=True), strict=True))


@linux
@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_isolation_refuses_what_would_otherwise_work(outcomes, attempt):
    confined, free = outcomes[attempt]
    assert "Error" in confined
    assert free == ""


@linux
def test_ordinary_work_is_unhindered():
    with student() as session:
        for code in [
            "import kmeans_lessons as kl, numpy as np; from kmeans_lessons import data",
            "X = data.old_faithful(); X.to_csv('X.csv'); os.makedirs('a/b'); os.remove('X.csv')",
            "Y = np.array(X, order='C'); Y.flags.writeable = False; kl.kmeans(Y, 2)",
            "import matplotlib.pyplot as plt; plt.title('$x^2$'); plt.savefig('a/figure.png')",
            "from sklearn.neighbors import NearestNeighbors as N; N(n_jobs=-1).fit(X).kneighbors()",
            "from sklearn.cluster import KMeans; KMeans(2).fit(X)",
            "from concurrent.futures import ThreadPoolExecutor as T; T().submit(int).result()",
            "import asyncio; await asyncio.sleep(0)",
            "%%writefile helper.py\nvalue = 1",
            "import helper",
        ]:
            assert session.run(code, 60) == ""
    assert not session.scratch.exists()


@linux
def test_a_private_folder_among_the_libraries_is_hidden():
    inside = sandbox.PACKAGE / "classroom" / "templates"
    for private, error in ([], ""), ([inside], "PermissionError"), ([ROOT], ""):
        with student(private) as session:
            assert session.run(f"open('{inside}/page.html')").partition(": ")[2][:15] == error


def test_no_secret_is_inherited(monkeypatch, isolation):
    monkeypatch.setenv("GRADEBOOK_TOKEN", "private")
    with student(isolated=not isolation) as session:
        assert session.run("assert 'GRADEBOOK_TOKEN' not in os.environ") == ""
        assert session.run("assert not [m for m in sys.modules if 'practice.sets' in m]") == ""


@linux
@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("for i in range(10**6): open(str(i), 'w').close()", "wrote too much"),
        ("while True: open('f', 'wb').write(bytes(10**7)); os.remove('f')", "wrote too much"),
        (
            "import threading; threading.stack_size(10**5)\n"
            "for _ in range(80): threading.Thread(target=time.sleep, args=[99]).start()\n"
            "time.sleep(99)",
            "too many threads",
        ),
        ("while True:\n try: time.sleep(9)\n except BaseException: pass", "stopped after"),
        ("os.kill(os.getpid(), 19)", "stopped after"),
    ],
)
def test_limits_end_the_process(code, reason):
    with student() as session, pytest.raises(Stopped, match=reason):
        session.run(code, 0.2 if "after" in reason else 20)
    assert not psutil.pid_exists(session.child.pid) and not session.scratch.exists()


@linux
def test_memory_is_bounded():
    with student(memory_mb=100) as session:
        assert "MemoryError" in session.run("bytearray(200 * 10**6)")
    with student(memory_mb=100, isolated=False) as session, pytest.raises(Stopped, match="memory"):
        session.run("block = b'x' * 200 * 10**6; time.sleep(9)")


@linux
def test_waiting_for_a_busy_machine_is_not_charged():
    busy = [sys.executable, "-c", "while True: pass"]
    with student() as session, subprocess.Popen(busy) as rival:
        try:
            for pid in rival.pid, session.child.pid:
                os.sched_setaffinity(pid, {min(os.sched_getaffinity(0))})
            session.process.nice(min(psutil.Process().nice() + 10, 19))
            start = time.monotonic()
            work = "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass"
            error, waited = session.run(work, 0.2), time.monotonic() - start
        finally:
            rival.kill()
    assert (error, session.was_interrupted) == ("", False)
    assert session.spent < waited


def test_unseeded_generators_repeat(isolation):
    draws = set()
    for _ in range(2):
        with student(isolated=not isolation) as session:
            draws.add(
                session.run("import numpy; raise Exception(numpy.random.default_rng().random())")
            )
    assert len(draws) == 1 and "Exception: 0." in min(draws)


def test_with_no_isolation_grading_needs_the_flag(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "landlock", None)
    (tmp_path / "ada.ipynb").write_bytes(next(ROOT.glob("exercises/02-*")).read_bytes())
    command = ["grade", str(tmp_path), "--assignment", "02", "--out", str(tmp_path / "out")]
    assert main(command) == 1 and "--no-isolation" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
    assert main([*command, "--no-isolation"]) == 0 and "no isolation" in capsys.readouterr().err
