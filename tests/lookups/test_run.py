"""`run`: the log, the digest and the exit code."""

import json
import sys

import pytest

from indexer.analysis.digest import digest
from indexer.index import Index, MapgenError
from indexer.runner import KEPT_LOGS
from tests.support import mapgen

NOISY = """
import sys
print("\\x1b[31ma.c:3:1: error: first\\x1b[0m", file=sys.stderr, flush=True)
for number in range(500): print("step", number)
print("10%\\r100%", sys.argv[1:])
sys.exit(7)
"""


def test_first_errors_last_lines_log_and_exit_code(tmp_path):
    done = mapgen(tmp_path, "run", "--", sys.executable, "-c", NOISY, "--json", "$HOME")
    lines = done.stdout.splitlines()
    assert done.returncode == 7
    assert lines[1:4] == ["  1: a.c:3:1: error: first", "Last 50 of 502 lines:", "step 451"]
    assert lines[-2] == "100% ['--json', '$HOME']"
    log = lines[-1].rpartition(" ")[2]
    assert log.startswith(".mapgen/cache/")
    assert (tmp_path / log).read_text().count("step") == 500


def test_json_and_output_that_does_not_decode(tmp_path):
    code = "import os; os.write(1, b'\\xff' + b'x' * 99999 + b'\\nend')"
    answer = json.loads(mapgen(tmp_path, "run", "--json", sys.executable, "-c", code).stdout)
    assert (answer["exit_code"], answer["lines"], answer["tail"][1]["text"]) == (0, 2, "end")


def test_a_terminated_run_ends_its_command_and_shows_the_output_so_far(tmp_path):
    script = (
        "import os, time; print('so far', flush=True); time.sleep(1); os.kill(os.getppid(), 15)"
    )
    done = mapgen(tmp_path, "run", "--", sys.executable, "-c", f"{script}; time.sleep(60)")
    assert (done.returncode, done.stdout.split("\n")[0]) == (130, "so far")


def test_old_logs_are_pruned(tmp_path):
    logs = tmp_path / ".mapgen/cache/logs"
    logs.mkdir(parents=True)
    for number in range(KEPT_LOGS + 5):
        (logs / f"{number}.log").touch()
    run = Index(tmp_path).run([sys.executable, "-c", "pass"])
    assert len(list(logs.iterdir())) == KEPT_LOGS
    assert (tmp_path / run.log).exists()


@pytest.mark.parametrize(("command", "mend"), [("no-such-program", "PATH"), ("make all", "sh -c")])
def test_a_command_that_cannot_start(tmp_path, command, mend):
    with pytest.raises(MapgenError, match=mend):
        Index(tmp_path).run([command])


ERRORS = """\
src/a.ts(3,5): error TS2322: Type 'string' is not assignable
error[E0308]: mismatched types
[ERROR] Failed to execute goal
--- FAIL: TestCart (0.00s)
./a.go:3:2: undefined: total
E       assert 1 == 2
FAILED tests/test_a.py::test_b - assert 0
tests/test_a.py::test_b FAILED [ 50%]
ValueError: bad
Caused by: java.io.IOException: closed
thread 'main' panicked at src/main.rs:2:5:
./a.go:2:16: declared and not used: y
make[1]: *** No rule to make target 'a.h'
/usr/bin/ld: cannot find -lz
sh: 1: protoc: not found
AssertionError [ERR_ASSERTION]: Expected 1
==7==ERROR: AddressSanitizer: heap-use-after-free
subprocess.TimeoutExpired: Command 'x' timed out
e: file:///a/Cart.kt:3:5 Unresolved reference
not ok 3 - adds"""
HARMLESS = """\
tests/test_errors.py::test_error_page PASSED
0 errors, 0 failed
SHA256 (a.txt) = 12ab
gcc -Werror -c error.c
    except ValueError:
    a_test.go:3: a line of the log
/usr/bin/ld: warning: a.o has no note
Compiling thiserror v1.0.0"""


def test_what_counts_as_an_error():
    assert [line for line in ERRORS.split("\n") if not digest([line], 0).errors] == []
    assert digest(HARMLESS.split("\n"), 0).errors == []


def test_a_label_keeps_the_message_below_it():
    lines = ["--- FAIL: TestTotal", "", "    a_test.go:3: got 101", "FAIL", "ok  other"]
    assert [one.details for one in digest(lines, 0).errors] == [["a_test.go:3: got 101"], []]


def test_doubtful_errors_only_fill_the_places_that_are_left():
    lines = [*(f"GET /item/{number}: not found" for number in range(20)), "a.c:1:1: error: real"]
    assert [one.line for one in digest(lines, 0).errors] == [*range(1, 10), 21]


def test_a_log_that_the_command_opens_anew_has_no_gap(tmp_path):
    done = Index(tmp_path).run(["sh", "-c", "echo a long line; echo b > /dev/stderr; echo c"])
    assert (tmp_path / done.log).read_text().endswith("b\nc\n")


def test_a_command_may_remove_the_cache(tmp_path):
    done = Index(tmp_path).run(["sh", "-c", "echo before; rm -r .mapgen; echo after; exit 3"])
    assert (done.exit_code, (tmp_path / done.log).read_text()) == (3, "before\nafter\n")


def test_a_line_is_not_cut_inside_a_character(tmp_path):
    (tmp_path / "mapgen.toml").write_text('encoding = "windows-1252"\n')
    program = "import sys; sys.stdout.buffer.write(b'a' + b'\\xc3\\xa9' * 3000)"
    (line,) = Index(tmp_path).run([sys.executable, "-c", program]).tail
    assert set(line.text) == {"a", "é"}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_output_with_a_byte_order_mark(tmp_path, encoding):
    text = "\ufefferror: 上 é\r\n" + "step 😀\r\n" * 2000
    (tmp_path / "output").write_bytes(text.encode(encoding) + b"\n")
    run = Index(tmp_path).run(["cat", "output"], limit=0)
    assert [one.text for one in run.tail[:-1]] == ["error: 上 é", *["step 😀"] * 2000]
    assert run.total_errors == 1


def test_each_line_may_have_another_encoding(tmp_path):
    (tmp_path / "mapgen.toml").write_text('encoding = "windows-1252"\n')
    (tmp_path / "output").write_bytes(b"\xe9\n\xc3\xa9\n")
    assert [one.text for one in Index(tmp_path).run(["cat", "output"]).tail] == ["é", "é"]


def test_a_limit_may_be_of_any_size(tmp_path):
    done = mapgen(tmp_path, "run", "--limit", "9" * 30, "--", sys.executable, "-c", "print('ok')")
    assert (done.returncode, done.stderr) == (0, "")


PLACES = {
    "error[E0308]: mismatch\n --> a.rs:1:2\nerror[E0308]: mismatch\n --> a.rs:3:4": [
        ["--> a.rs:1:2"],
        ["--> a.rs:3:4"],
    ],
    "E   assert a == b\nE     left: 1\n\nshop.py:3: AssertionError": [
        ["E     left: 1", "shop.py:3: AssertionError"]
    ],
    '  File "a.py", line 1, in f\n  File "b.py", line 2, in g\n    g()\nKeyError: 1': [
        ['File "b.py", line 2, in g']
    ],
    "TypeError: no\n    at f (node_modules/x/i.js:1:1)\n    at g (a.js:2:1)": [["at g (a.js:2:1)"]],
    "a.py:1: in f\nE   KeyError\n___ g ___\na.py:2: in g\nE   ValueError": [
        ["a.py:1: in f"],
        ["a.py:2: in g"],
    ],
    "=== RUN A\n a_test.go:1: bad\n=== RUN B\n a_test.go:2: fine\n--- FAIL: A": [
        ["a_test.go:1: bad"]
    ],
    "/app/a.js\n  1:2  error  undefined  no-undef": [["/app/a.js"]],
    "F821 Undefined name `a`\n --> a.py:2:1\nb.py:1:1: F401 unused": [["--> a.py:2:1"], []],
    "CMake Error at CMakeLists.txt:3 (find_package):\n  No Foo": [["No Foo"]],
    "a.cc:7:1:   required from here\n/usr/x.h:4:2: error: no match": [
        ["a.cc:7:1:   required from here"]
    ],
    " a_test.go:2: log\n=== RUN B\n a_test.go:4: bad\n--- FAIL: B\n=== RUN C": [
        ["a_test.go:4: bad"]
    ],
}


@pytest.mark.parametrize("log", PLACES)
def test_an_error_keeps_its_place(log):
    assert [one.details for one in digest(log.split("\n"), 0).errors] == PLACES[log]


@pytest.mark.parametrize("minor", ["test t{} ... FAILED", "ERROR:root:retry {}"])
def test_a_roll_call_and_a_log_leave_room_for_the_failure(minor):
    lines = [*map(minor.format, range(20)), "KeyError: 1"]
    assert digest(lines, 0).errors[-1].text == "KeyError: 1"


def test_one_error_in_many_places_leaves_room_for_another():
    lines = [line for number in range(20) for line in ("E   assert 0", f"a.py:{number}: Failed")]
    assert digest([*lines, "E   KeyError"], 0).errors[-1].text == "E   KeyError"
