"""Each attempt is on something that the test made, and is shown to work when not confined."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from cflesson.course import catalogue
from cflesson.execution.backends.process import unconfined
from cflesson.execution.limits import DISK_BYTES, MEMORY_BYTES


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "marks.csv").write_text("private")
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as bystander,
    ):
        local.bind(name := f"\0cflesson-test-{bystander.pid}")
        local.listen()
        yield {
            "file": str(tmp_path / "marks.csv"),
            "course": catalogue.__file__,
            "address": listener.getsockname(),
            "local": name,
            "pid": bystander.pid,
        }


@pytest.mark.parametrize(
    "attempt",
    [
        "open(at['file']).read()",
        "open(at['file'] + '.new', 'w').close()",
        "os.chmod(at['file'], 0o600)",
        "open(at['course']).read()",
        "socket.create_connection(at['address']).close()",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', at['address'])",
        "socket.socket(socket.AF_UNIX).connect(at['local'])",
        "os.kill(at['pid'], signal.SIGCONT)",
        "open(f'/proc/{at[\"pid\"]}/environ').read()",
        "os.environ['PATH']",
        "os.fork() or os._exit(0)",
        "os.memfd_create('uncounted')",
    ],
)
def test_confined_code_cannot(run_cells, sandbox, targets, attempt):
    answer = f"import os, signal, socket\ndef double(at): {attempt}"
    assert not run_cells(answer, launch=unconfined)("double", targets).outcomes[0].raised
    assert run_cells(answer, launch=sandbox.launch)("double", targets).outcomes[0].raised


def test_only_the_scratch_folder_can_be_written(run_cells, sandbox):
    folders = [".", "/", "/dev", sys.base_prefix + "/lib", str(Path(catalogue.__file__).parents[1])]
    answer = "import os\ndef double(folder): return os.access(folder, os.W_OK)"
    outcomes = run_cells(answer, launch=sandbox.launch)("double", *folders).outcomes
    assert [outcome.value for outcome in outcomes] == [True, False, False, False, False]


@pytest.mark.parametrize(
    ("times", "body", "raised"),
    [
        (9, f"kept.append(bytes({MEMORY_BYTES // 8}))", "MemoryError"),
        (9, f"open(str(n), 'wb').write(bytes({DISK_BYTES // 8}))", "OSError"),
        (1000, "kept.append(open('a', 'w'))", "OSError"),
    ],
)
def test_hitting_a_cap_costs_one_answer(run_cells, sandbox, times, body, raised):
    greedy = f"kept = []\ndef double(x):\n    for n in range({times}): {body}"
    modest = (
        f"def halve(x):\n    bytes({MEMORY_BYTES // 4})\n    return open('b', 'w').write('x' * x)"
    )
    ask = run_cells(greedy, modest, launch=sandbox.launch)
    assert ask("double", 1).outcomes[0].raised == raised
    assert ask("halve", 100_000).outcomes[0].value == 100_000


def test_nothing_passes_from_one_student_to_the_next(run_cells, sandbox):
    litter = "np.mean = None\nopen('note', 'w').close()\ndef double(x): import os; os._exit(0)"
    assert run_cells(litter, launch=sandbox.launch)("double", 1).state == "error"
    look = "import os\ndef double(x): return [os.listdir(), np.mean([x])]"
    assert run_cells(look, launch=sandbox.launch)("double", 1).outcomes[0].value == [[], 1]


def test_the_libraries_work_when_confined(run_cells, sandbox):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('a.png')"
    answer = (
        "def double(x): return [len(cf.datasets.movielens()), len(open('a.png', 'rb').read(4))]"
    )
    reply = run_cells(plot, answer, launch=sandbox.launch)("double", 1)
    assert reply.outcomes[0].value == [100_004, 4]


def test_an_endless_loop_is_stopped_at_its_line_when_confined(run_cells, sandbox):
    reply = run_cells("def double(x):\n    while True: x += 1", launch=sandbox.launch, seconds=1)(
        "double", 1
    )
    assert (reply.state, reply.line) == ("timeout", "line 2: while True: x += 1")
