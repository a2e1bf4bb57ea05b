"""Each attempt is on something that the test made, and is shown to work when not confined."""

import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from cflesson.course import catalogue
from cflesson.errors import CommandError
from cflesson.execution.backends import sandbox as sandbox_module
from cflesson.execution.backends.process import unconfined
from cflesson.execution.backends.sandbox import Sandbox
from cflesson.execution.resource_limits import DISK_BYTES, MAX_FILES, MEMORY_BYTES

IMPORTS = "import ctypes, fcntl, mmap, os, resource, signal, socket, struct"


@pytest.fixture
def launch(each_sandbox):
    return each_sandbox.launcher()


@pytest.fixture
def targets(tmp_path):
    (tmp_path / "marks.csv").write_text("private")
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen(waiting, stdin=subprocess.PIPE) as bystander,
    ):
        datagrams.bind(("127.0.0.1", 0))
        local.bind(name := f"\0cflesson-test-{bystander.pid}")
        local.listen()
        yield {
            "folder": str(tmp_path),
            "file": str(tmp_path / "marks.csv"),
            "course": catalogue.__file__,
            "address": listener.getsockname(),
            "datagrams": datagrams.getsockname(),
            "local": name,
            "pid": bystander.pid,
        }


@pytest.mark.parametrize(
    "attempt",
    [
        "open(at['file']).read()",
        "os.listdir(at['folder'])",
        "open(at['file'] + '.new', 'w').close()",
        "os.chmod(at['file'], 0o600)",
        "os.utime(at['file'])",
        "os.truncate(at['file'], 0)",
        "os.open(at['file'], os.O_ACCMODE | os.O_TRUNC)",
        "os.rename(at['file'], at['file'] + '2'); os.rename(at['file'] + '2', at['file'])",
        "os.symlink(at['file'], 'link')",
        "os.open(at['folder'], os.O_TMPFILE | os.O_WRONLY)",
        "open(at['course']).read()",
        "socket.create_connection(at['address']).close()",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', at['datagrams'])",
        "socket.socket(socket.AF_UNIX).connect(at['local'])",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.kill(at['pid'], signal.SIGCONT)",
        "os.pidfd_open(at['pid'])",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, at['pid'])",
        "fcntl.ioctl(socket.socketpair()[0], 0x8901, struct.pack('i', at['pid']))",  # FIOSETOWN
        "resource.prlimit(at['pid'], resource.RLIMIT_CORE, (0, 0))",
        # ESRCH is the kernel's answer for a process that is not traced, so the call got through.
        "ctypes.CDLL(None, use_errno=True).ptrace(7, at['pid'], 0, 0); "
        "assert ctypes.get_errno() == 3",
        "open(f'/proc/{at[\"pid\"]}/environ').read()",
        "os.readlink(f'/proc/{at[\"pid\"]}/cwd')",
        "os.environ['PATH']",
        "os.fork() or os._exit(0)",
        "os.memfd_create('uncounted')",
        "mmap.mmap(-1, 1)",
    ],
)
def test_confined_code_cannot(run_cells, launch, targets, attempt):
    answer = f"{IMPORTS}\ndef double(at): {attempt}"
    assert not run_cells(answer, launch=unconfined)("double", targets).outcomes[0].raised
    assert run_cells(answer, launch=launch)("double", targets).outcomes[0].raised


def test_confined_code_holds_no_descriptor_but_its_connection(run_cells, launch):
    answer = """import os, stat
def double(x):
    kinds = []
    for number in range(256):
        try: kinds.append(stat.filemode(os.fstat(number).st_mode)[0])
        except OSError: pass
    return [kind for kind in kinds if kind != "c"]"""
    assert run_cells(answer, launch=launch)("double", 1).outcomes[0].value == ["s"]


@pytest.fixture(
    params=[("bubblewrap", None), ("landlock", None), ("landlock", 1), ("landlock", 2)], ids=str
)
def installed(request, start_sandbox, tmp_path, monkeypatch):
    """A folder of packages that also holds secrets, and a sandbox that may use an old Landlock."""
    method, version = request.param
    packages = tmp_path / "site-packages"
    for name in "library.py", "shelf/book.py", "shelf/private/solution.py", "marks/a", "class.zip":
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text("x = 1")
    (packages / "shortcut").symlink_to("marks")
    (packages.parent / "alias").symlink_to(packages)
    monkeypatch.syspath_prepend(packages)
    if version:
        older = (
            f"sys.modules['cflesson.execution.backends.landlock'].abi_version = lambda: {version}"
        )
        start = sandbox_module._START.replace("main(", f"{older}; main(")
        monkeypatch.setattr(sandbox_module, "_START", start)
    with start_sandbox([method]) as sandbox:
        yield packages, sandbox


def test_secrets_among_the_packages_are_hidden_and_packages_are_read_only(run_cells, installed):
    packages, sandbox = installed
    hidden = [packages / "shelf/private", packages.parent / "alias/marks", packages / "class.zip"]
    answer = f"{IMPORTS}\ndef double(code):\n    os.chdir({str(packages)!r})\n    return eval(code)"
    works = ["__import__('library').x", "__import__('shelf.book').book.x"]
    fails = [
        *(f"open({name!r}).read()[0]" for name in ("marks/a", "shortcut/a", "class.zip")),
        "os.listdir('marks')[0]",
        "next(os.scandir('shelf/private'))",
        "__import__('shelf.private.solution')",
        "open('library.py', 'a')",
        "open('new.py', 'w')",
        "os.remove('library.py')",
        *(
            f"os.open({name!r}, {mode} | os.O_TRUNC)"
            for name in ("library.py", "marks/a")
            for mode in range(4)
        ),
    ]
    outcomes = run_cells(answer, launch=sandbox.launcher(hidden))("double", *works, *fails).outcomes
    allowed = [code for code, one in zip(works + fails, outcomes, strict=True) if not one.raised]
    assert allowed == works
    assert (packages / "library.py").read_text() == (packages / "marks/a").read_text() == "x = 1"
    with pytest.raises(CommandError, match="Use a folder of its own"):
        sandbox.launcher([packages])


@pytest.mark.parametrize(
    ("times", "body", "raised"),
    [
        (9, f"kept.append(bytes({MEMORY_BYTES // 8}))", "MemoryError"),
        (9, f"open(str(n), 'wb').write(bytes({DISK_BYTES // 8}))", "OSError"),
        (MAX_FILES + 1, "os.close(os.open(str(n), os.O_CREAT))", "OSError"),
        (1000, "kept.append(open('a', 'w'))", "OSError"),
        (
            20,
            f"kept.append(open('a', 'wb')); os.remove('a'); kept[n].write(bytes({60 * 2**20}))",
            "OSError",
        ),
    ],
    ids=["memory", "disk", "files", "open files", "deleted files"],
)
def test_hitting_a_cap_costs_one_answer(run_cells, launch, times, body, raised):
    greedy = f"import os\nkept = []\ndef double(x):\n    for n in range({times}): {body}"
    modest = (
        f"def halve(x):\n    bytes({MEMORY_BYTES // 4})\n    return open('b', 'w').write('x' * x)"
    )
    ask = run_cells(greedy, modest, launch=launch, seconds=30)
    assert ask("double", 1).outcomes[0].raised == raised
    assert ask("halve", 100_000).outcomes[0].value == 100_000


def test_a_file_can_be_rewritten_and_printing_uses_no_disk(run_cells, launch):
    rewrite = f"for n in range(6): size = open('a', 'wb').write(bytes({DISK_BYTES // 4}))"
    cell = f"print('x' * {DISK_BYTES + 1})\n{rewrite}\ndone = n"
    reply = run_cells(cell, "def double(x): return done", launch=launch)("double", 1)
    assert (reply.outcomes[0].value, reply.notes) == (5, ())


def test_nothing_passes_from_one_student_to_the_next(run_cells, launch):
    litter = "np.mean = None\nopen('note', 'w').close()\ndef double(x): import os; os._exit(0)"
    assert run_cells(litter, launch=launch)("double", 1).state == "error"
    look = "import os\ndef double(x): return [os.listdir(), np.mean([x])]"
    assert run_cells(look, launch=launch)("double", 1).outcomes[0].value == [[], 1]


def test_students_who_run_at_once_cannot_reach_each_other(run_cells, launch):
    first = "import os\nopen('note', 'w').close()\ndef double(x): return os.path.abspath('note')"
    note = run_cells(first, launch=launch)("double", 1).outcomes[0].value
    assert run_cells("def double(x): open(x)", launch=launch)("double", note).outcomes[0].raised


def test_no_scratch_folder_is_left(each_sandbox, run_cells, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    awkward = "import os\nfor n in range(1500): os.mkdir('0', 0o300); os.chdir('0')\nos.chdir('/')"
    with Sandbox(each_sandbox.methods) as sandbox:
        ask = run_cells(awkward, "def double(x): return n", launch=sandbox.launcher())
        assert ask("double", 1).outcomes[0].value == 1499
    assert not list(tmp_path.iterdir())


def test_the_libraries_work_when_confined(run_cells, each_sandbox):
    # As after a `pip install`, something is hidden in the folder that holds the libraries.
    launch = each_sandbox.launcher([Path(pytest.__file__).parent])
    cells = [
        "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('a.png')",
        "import asyncio, shutil, tempfile, threading\nawait asyncio.sleep(0)",
        "pd.DataFrame([7]).to_excel('a.xlsx'); shutil.move('a.xlsx', folder := tempfile.mkdtemp())",
        "thread = threading.Thread(target=int); thread.start(); thread.join()",
        "seven = pd.read_excel(folder + '/a.xlsx').iloc[0, 1]",
        "letter = open('a.png', 'rb').read()[1]",
        "def double(x): return [len(cf.datasets.movielens()), letter, seven]",
    ]
    reply = run_cells(*cells, launch=launch, seconds=60)("double", 1)
    assert reply.outcomes[0].value == [100_004, ord("P"), 7]


def test_an_endless_loop_is_stopped_at_its_line_when_confined(run_cells, launch):
    ask = run_cells("def double(x):\n    while True: x += 1", launch=launch, seconds=1)
    reply = ask("double", 1)
    assert (reply.state, reply.line) == ("timeout", "line 2: while True: x += 1")
