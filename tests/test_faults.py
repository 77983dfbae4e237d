"""Killed builds, full disks, crowds, damaged caches and hostile files."""

import multiprocessing
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from indexer.index import Index, MapgenError
from indexer.refresh import jobs, workers
from indexer.render.status import render_status
from tests.support import (
    COMMAND,
    ENVIRONMENT,
    built_from_nothing,
    everything_known,
    let_endless_recursion_show,
    mapgen,
    write_tree,
)

FILES = 80


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "tree"
    root.mkdir()
    (root / "core.py").write_text("def target():\n    pass\n")
    for number in range(FILES):
        (root / f"user{number}.py").write_text(
            "from core import target\ndef use():\n    target()\n"
        )
    return root


def total(root, **options):
    return Index(root, **options).callers("target").definitions[0].total


def wait_until_gone(group):
    """Fails if a live process of the group remains. A zombie has ended; it only awaits init."""
    for _ in range(200):
        listing = subprocess.run(["ps", "-eo", "pgid=,stat="], capture_output=True, check=True)
        rows = map(bytes.split, listing.stdout.splitlines())
        if not any(int(pgid) == group and not state.startswith(b"Z") for pgid, state in rows):
            return
        time.sleep(0.05)
    pytest.fail("a worker was left behind")


STOP_AT = """
import os, signal, sys
from indexer.index import Index, MapgenError
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
def progress(stage, done, total):
    if (stage, str(done)) == tuple(sys.argv[2:4]):
        os.kill(os.getpid(), int(sys.argv[4]))
Index(sys.argv[1], jobs=2, on_progress=progress).build()
"""


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize(
    ("stage", "done"), [("Reading", 5), ("Linking", 1), ("Linking", FILES + 1)]
)
@pytest.mark.parametrize("is_first_build", [True, False])
def test_a_killed_build_leaves_no_worker_and_no_harm(root, stop, stage, done, is_first_build):
    if not is_first_build:
        assert total(root) == FILES
        for file in root.glob("*.py"):
            file.write_text("\n" + file.read_text())
    command = [COMMAND[0], "-c", STOP_AT, root, stage, str(done), str(int(stop))]
    with subprocess.Popen(
        command, env=ENVIRONMENT, start_new_session=True, stderr=subprocess.DEVNULL
    ) as process:
        assert process.wait() == -stop
    wait_until_gone(process.pid)
    assert everything_known(root) == built_from_nothing(root, root.parent / "fresh")


INTERRUPTED_IN = {
    "an import": """
        import importlib.abc
        class Finder(importlib.abc.MetaPathFinder):
            def find_spec(self, name, *_):
                return interrupt() if name == "click" else None
        sys.meta_path.insert(0, Finder())
    """,
    "tree-sitter, which reports it as a bad regex": """
        import re
        usual = re.compile
        re.compile = lambda *a, **k: interrupt() if a == ("ABCMeta$",) else usual(*a, **k)
    """,
    "a worker's first moment": "os.register_at_fork(after_in_child=interrupt)",
}


@pytest.mark.parametrize("place", INTERRUPTED_IN)
def test_ctrl_c_is_one_line_wherever_it_lands(root, place):
    script = [
        "import os, signal, sys",
        "from indexer.__main__ import main",
        "signal.signal(signal.SIGINT, signal.default_int_handler)",
        "interrupt = lambda: os.killpg(0, signal.SIGINT)",
        textwrap.dedent(INTERRUPTED_IN[place]),
        "main()",
    ]
    done = subprocess.run(
        [COMMAND[0], "-c", "\n".join(script), "-C", root, "build"],
        env=ENVIRONMENT,
        start_new_session=True,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.strip()) == (130, "mapgen: interrupted")


@pytest.mark.parametrize("room", [0, 20_000, 100_000])
def test_a_full_disk_is_one_line_and_the_next_command_is_right(root, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = subprocess.run(
        [*COMMAND, "-C", root, "build"],
        env=ENVIRONMENT | {"XDG_CACHE_HOME": str(root.parent / "spare")},
        preexec_fn=limit_files,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "space" in done.stderr
    assert total(root) == FILES
    assert (root / ".mapgen/cache/.gitignore").read_text() == "*\n"


def test_twenty_commands_at_once_while_files_change(root):
    with ThreadPoolExecutor(20) as pool:
        runs = [pool.submit(mapgen, root, "callers", "target") for _ in range(20)]
        edits = 0
        while not all(run.done() for run in runs):
            edits += 1
            (root / "next.tmp").write_text(f"def target():\n    return {edits}\n")
            (root / "next.tmp").replace(root / "core.py")
            time.sleep(0.05)
    for run in runs:
        assert (run.result().returncode, run.result().stderr) == (0, "")
        assert f"{FILES} exact" in run.result().stdout


def truncate(path):
    path.write_bytes(path.read_bytes()[:5000])


def overwrite_the_tail(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\xff"))


def change_version(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 7")


@pytest.mark.parametrize("name", ["index.db", "facts.db"])
@pytest.mark.parametrize("damage", [truncate, overwrite_the_tail, change_version])
def test_a_damaged_cache_is_rebuilt_with_one_notice(root, name, damage):
    write_tree(root, "=== .mapgen/tasks/job/GOAL.md\nKeep me.\n")
    assert total(root) == FILES
    damage(root / ".mapgen/cache" / name)
    (root / "user0.py").unlink()
    notices = []
    assert total(root, on_warning=notices.append) == FILES - 1
    assert len(notices) == 1
    assert notices[0].startswith("rebuilding the cache")
    assert (root / ".mapgen/tasks/job/GOAL.md").read_text() == "Keep me.\n"


@pytest.mark.parametrize("size", [0, 1])
def test_so_is_an_index_that_has_lost_everything(root, size):
    notices = []
    total(root, on_warning=notices.append)
    os.truncate(root / ".mapgen/cache/index.db", size)
    assert total(root, on_warning=notices.append) == FILES
    assert notices == ["rebuilding the cache: it is empty"]


def test_a_killed_writers_draft_is_removed_by_the_next(root):
    Index(root).build()
    lost, live = (root / f".mapgen/.MAP.md.{digit * 12}.tmp" for digit in "01")
    lost.touch()
    live.touch()
    os.utime(lost, (0, 0))
    (root / ".mapgen/MAP.md").unlink()
    Index(root).build()
    assert (lost.exists(), live.exists()) == (False, True)


def test_the_api_works_in_a_process_that_may_start_no_workers(root):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(total, [root]) == FILES


def test_an_export_may_go_on_in_another_thread(root):
    records = Index(root).export()
    first = next(records)
    with ThreadPoolExecutor(1) as pool:
        assert [first, *pool.submit(list, records).result()] == list(Index(root).export())


def test_the_api_names_a_bad_argument(root):
    with pytest.raises(MapgenError, match="jobs is -1"):
        Index(root, jobs=-1)
    with pytest.raises(MapgenError, match="folder, file or symbol"):
        Index(root).diagram("folders")


def test_a_torn_page_is_no_crash(root):
    total(root)
    cache = root / ".mapgen/cache"
    kept = shutil.copytree(cache, root.parent / "kept")
    whole, notices = (kept / "index.db").read_bytes(), []
    (root / "user0.py").unlink()
    for start in range(3072, len(whole), 4096):  # rows fill a page from its end
        shutil.rmtree(cache)
        shutil.copytree(kept, cache)
        (cache / "index.db").write_bytes(whole[:start] + bytes(512) + whole[start + 512 :])
        Index(root, on_warning=notices.append).build()
    assert "rebuilding the cache: a page of it is damaged" in notices


def test_an_export_that_meets_damage_says_so_and_the_next_is_whole(root):
    whole = list(Index(root).export())
    with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
        database.execute("DROP TABLE calls")
    with pytest.raises(MapgenError, match="run it again"):
        list(Index(root).export())
    assert list(Index(root).export()) == whole


@pytest.mark.parametrize(
    ("closed", "code"), [("status >&-", 0), ("card - <&-", 2), ("nope 2>&-", 2)]
)
def test_a_closed_stream_is_no_crash(root, closed, code):
    command = ["sh", "-c", f'"$@" {closed}', "sh", *COMMAND, "-C", str(root)]
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


def test_a_checkout_that_cannot_hold_a_cache_still_answers(root, monkeypatch):
    # Permissions do not bind the superuser, but a file in the folder's place binds everyone.
    write_tree(root, "=== .mapgen/cache\n")
    monkeypatch.setenv("XDG_CACHE_HOME", str(root.parent / "spare"))
    monkeypatch.setenv("HOME", str(root.parent / "spare"))
    assert total(root) == FILES
    assert list((root.parent / "spare").rglob("index.db"))


def test_a_cache_that_belongs_to_someone_else_is_left_alone(root, monkeypatch):
    assert total(root) == FILES
    theirs = root / ".mapgen/cache/index.db"
    before = theirs.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, _: os.fspath(path) != str(theirs))
    monkeypatch.setenv("XDG_CACHE_HOME", str(root.parent / "spare"))
    monkeypatch.setenv("HOME", str(root.parent / "spare"))
    (root / "user0.py").unlink()
    assert total(root) == FILES - 1
    assert theirs.read_bytes() == before


def test_with_nowhere_to_keep_anything_a_card_is_still_printed(root, monkeypatch):
    write_tree(root, "=== .mapgen/cache\n=== .mapgen/local\n")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setitem(ENVIRONMENT, name, str(root / ".mapgen/cache/home"))
    monkeypatch.setitem(ENVIRONMENT, "TMPDIR", str(root.parent))
    done = mapgen(root, "card", "target is wrong")
    assert (done.returncode, "core.py" in done.stdout) == (0, True)
    assert "the card is not saved" in done.stderr
    assert list(root.parent.iterdir()) == [root]


def test_a_link_does_not_lead_the_cache_out_of_the_root(root):
    (root.parent / "elsewhere").mkdir()
    (root / ".mapgen").symlink_to(root.parent / "elsewhere")
    done = mapgen(root, "callers", "target")
    assert (done.returncode, "link" in done.stderr) == (2, True)
    assert list((root.parent / "elsewhere").iterdir()) == []


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def hang():
    while True:
        pass


@pytest.mark.parametrize("fault", [crash, hang, lambda: 1 / 0])
def test_a_file_that_breaks_the_parser_is_named_and_skipped(root, monkeypatch, fault):
    def extract(path, *rest, real=jobs.extract):
        return fault() if path == "user7.py" else real(path, *rest)

    monkeypatch.setattr(jobs, "extract", extract)
    monkeypatch.setattr(workers, "start_method", lambda: "fork")  # so that workers see the fault
    monkeypatch.setattr(workers, "MAX_SECONDS", 1)
    warnings = []
    assert total(root, on_warning=warnings.append) == FILES - 1
    assert warnings[0].startswith("skipped user7.py")
    assert warnings[1:] == ["target is also in code that could not be parsed: user7.py"]
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("fault", [crash, hang, lambda: 1 / 0])
def test_a_file_that_breaks_the_linker_is_named_and_keeps_possible_calls(root, monkeypatch, fault):
    def link_file(resolver, path, body, real=jobs.link_file):
        return fault() if path == "user7.py" else real(resolver, path, body)

    monkeypatch.setattr(jobs, "link_file", link_file)
    monkeypatch.setattr(workers, "start_method", lambda: "fork")
    monkeypatch.setattr(workers, "MAX_SECONDS", 1)
    warnings = []
    (called,) = Index(root, on_warning=warnings.append).callers("target").definitions
    assert (called.counts["exact"], called.counts["possible"]) == (FILES - 1, 1)
    assert [one.partition(":")[0] for one in warnings] == [
        "the calls in user7.py are only possible ones"
    ]
    assert "their calls are only possible ones): 1\n  user7.py  linking it" in render_status(
        Index(root).status()
    )
    assert Index(root).status("user8.py").unlinked == []

    monkeypatch.undo()
    (root / "user7.py").write_text("pass\n")
    assert Index(root).status().unlinked == []


def test_a_worker_that_is_killed_once_costs_no_file(root, monkeypatch):
    killed = root.parent / "killed"

    def extract(path, *rest, real=jobs.extract):
        if path == "user7.py" and not killed.exists():
            killed.touch()
            crash()
        return real(path, *rest)

    monkeypatch.setattr(jobs, "extract", extract)
    monkeypatch.setattr(workers, "start_method", lambda: "fork")
    warnings = []
    assert total(root, on_warning=warnings.append) == FILES
    assert (killed.exists(), warnings) == (True, [])


@pytest.mark.parametrize("stage", ["Reading", "Linking"])
@pytest.mark.parametrize("has_rival", [False, True])
def test_the_cache_may_be_deleted_during_a_build(root, stage, has_rival):
    stages = [stage]

    def delete(now, done, _):
        if now in stages:
            stages.clear()
            shutil.rmtree(root / ".mapgen/cache")
            if has_rival:
                (root / "user0.py").unlink()
                assert f"{FILES - 1} exact" in mapgen(root, "callers", "target").stdout

    assert total(root, on_progress=delete) == FILES - has_rival
    assert not stages


def test_workers_also_start_by_spawning(root, monkeypatch):
    monkeypatch.setattr(workers, "start_method", lambda: "spawn")
    assert total(root, jobs=2) == FILES


def test_deep_nesting_and_a_huge_line_are_skipped(root):
    (root / "deep.py").write_text("x = " + "[\n" * 10_000 + "]\n" * 10_000)
    with (root / "huge.js").open("w") as file:
        file.write("f(1);" * 10_000_000)
    warnings = []
    built = Index(root, on_warning=warnings.append).build()
    assert built.skipped == {"too deeply nested": 1, "oversized": 1}
    assert any("deep.py" in warning for warning in warnings)
    assert total(root) == FILES


def test_a_long_flat_list_is_read_and_a_skipped_caller_is_named(tmp_path):
    names = " |\n".join(f'"icon{n}"' for n in range(3000))
    (tmp_path / "icons.js").write_text(f"function draw() {{}}\nx = {names}\ndraw()")
    (tmp_path / "deep.js").write_text("x = " + "[\n" * 10_000 + "draw()" + "]\n" * 10_000)
    Index(tmp_path).build()
    warnings = []
    (called,) = Index(tmp_path, on_warning=warnings.append).callers("draw").definitions
    assert [one.file for one in called.callers] == ["icons.js"]
    assert warnings == ["draw is also in code that could not be parsed: deep.js"]


def test_thousands_of_type_tests_in_a_row_are_read(tmp_path):
    tests = "".join(f"    if isinstance(x, T{n}): return\n" for n in range(3000))
    source = f"class A:\n    def target(self): ...\ndef use(x: A):\n{tests}    x.target()\n"
    (tmp_path / "a.py").write_text(source)
    assert Index(tmp_path).callers("target").definitions[0].counts["exact"] == 1


def test_long_chains_and_cycles_end(tmp_path):
    for number in range(120):
        following = f"m{(number + 1) % 120}"
        (tmp_path / f"m{number}.py").write_text(
            f"from {following} import *\nfrom {following} import Base as Up, f as g\n"
            "class Base(Up): pass\ndef f(): return g()\nf().run()\nBase().run()\nabsent()\n"
        )
    (tmp_path / "steps.py").write_text(
        "def f(x):\n" + "    x = (x, x)\n" * 2000 + "    return x\nf(1).run()\n"
    )
    (tmp_path / "loop").symlink_to(tmp_path)
    warnings = []
    answer = Index(tmp_path, on_warning=warnings.append).callers("m7.py::f")
    assert {caller.file for caller in answer.definitions[0].callers} == {"m6.py", "m7.py"}
    assert warnings == []


def test_a_field_that_is_made_from_itself_ends(tmp_path, monkeypatch):
    let_endless_recursion_show(monkeypatch)
    write_tree(
        tmp_path,
        """
        === a.py
        import re
        class Doc:
            def replace(self): ...
        class Mode:
            def __init__(self, end):
                self.marker = re.compile(self.marker.pattern.replace(end, ""))
        === a.js
        class Doc { replace() {} }
        class Mode {
          constructor(end) { this.marker = new RegExp(this.marker.source.replace(end, "")); }
        }
        """,
    )
    warnings = []
    answer = Index(tmp_path, on_warning=warnings.append).callers("replace")
    assert warnings == []
    assert [one.counts["possible"] for one in answer.definitions] == [1, 1]


def test_modules_that_may_stand_for_each_other_end(tmp_path, monkeypatch):
    let_endless_recursion_show(monkeypatch)
    write_tree(
        tmp_path,
        """
        === a.js
        class Shape { draw() {} }
        module.exports = process.env.B ? require("./b") : Shape;
        === b.js
        module.exports = process.env.A ? require("./a") : function other() {};
        === own.js
        function exports() {}
        exports = module.exports = exports;
        === use.js
        const a = require("./a"), own = require("./own");
        class Square extends a {}
        new a().draw(); a().draw(); own().draw(); new Square().draw();
        """,
    )
    warnings = []
    answer = Index(tmp_path, on_warning=warnings.append).callers("Shape.draw")
    assert warnings == []
    assert [one.line for one in answer.definitions[0].callers] == [3]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rs", "impl Self::Shaped for Boxed { fn area(&self) { Self::side(); } }"),
        ("a.swift", "extension Date: Date.Shaped { func area() { self.side() } }"),
        ("a.rb", "class def Base\n    area\nend\n Admin::Panel"),
    ],
)
def test_an_extension_that_leads_into_itself_ends(tmp_path, monkeypatch, name, text):
    let_endless_recursion_show(monkeypatch)
    (tmp_path / name).write_text(text)
    warnings = []
    assert list(Index(tmp_path, on_warning=warnings.append).export())
    assert warnings == []


def test_a_fault_in_a_query_leaves_the_cache_alone(root):
    notices = []
    index = Index(root, on_warning=notices.append)
    with pytest.raises(MapgenError, match="syntax error"):
        index._ask(lambda graph: graph.database.execute("SELECT FROM"))
    assert (index.build().read, notices) == (0, [])


def test_a_cache_that_lacks_a_table_is_rebuilt(root):
    assert total(root) == FILES
    with closing(sqlite3.connect(root / ".mapgen/cache/index.db")) as database:
        database.execute("DROP TABLE calls")
    assert total(root) == FILES


@pytest.mark.skipif(os.name != "posix", reason="a closed pipe is a signal of POSIX")
def test_a_closed_pipe_neither_stops_a_build_nor_reads_as_a_finding(tmp_path):
    (tmp_path / "a.py").write_bytes(b"def total(): ...  # \xff\n")
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "-C", tmp_path, "build"]
    code = subprocess.call(command, stdout=writing, stderr=writing, env=ENVIRONMENT)
    os.close(writing)
    assert code == 141
    assert "total" in (tmp_path / ".mapgen/MAP.md").read_text()


def test_a_barrel_of_thousands_of_names_is_indexed(tmp_path):
    names = ",\n".join(f"icon{number}" for number in range(4000))
    (tmp_path / "icons.js").write_text("export function icon7() {}\n")
    (tmp_path / "index.js").write_text(f'export {{{names}}} from "./icons"\n')
    (tmp_path / "use.js").write_text('import { icon7 as star } from "./index"\nstar()\n')
    assert "1 exact" in mapgen(tmp_path, "callers", "icon7").stdout
