"""`search`: what is searched, the order, the folding and the messages."""

import json
import subprocess
import tracemalloc

import pytest

from indexer.index import Index, MapgenError
from indexer.render.matches import render_matches
from tests.support import COMMAND, ENVIRONMENT, mapgen, write_tree

TREE = """
=== .gitignore
*.log
=== mapgen.toml
exclude = ["old/"]
=== .hidden/notes.md
call rate(x) with --force or -i
=== api_pb2.py
rate(1)
=== a_test.py
def test_rate():
    rate(1)
=== vendor/lib.py
rate(1)
=== web/app.ts
const x = Rate(2) + rates
=== y.py
class Tax:
    def due(self):
        rate(1)
=== z.py
def rate(x): pass
=== debug.log
stray
=== old/a.py
stray
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("search"), TREE)


def files(answer):
    return [one.file for one in answer.matches]


def test_definitions_then_code_prose_tests_generated_and_vendored(root):
    answer = Index(root).search("rate(")
    order = ["z.py", "y.py", ".hidden/notes.md", *["a_test.py"] * 2, "api_pb2.py", "vendor/lib.py"]
    assert files(answer) == order
    assert answer.matches[1].symbol == "Tax.due"
    for limit in range(1, len(order)):
        cut = Index(root).search("rate(", limit=limit)
        assert (cut.total, cut.matches) == (len(order), answer.matches[:limit])


def test_identical_lines_are_written_once_with_all_their_places(root):
    assert render_matches(Index(root).search("rate(1)")).split("\n") == [
        "4 matches in 4 files",
        "y.py",
        "  3  Tax.due  rate(1)",
        "      same: a_test.py  2  test_rate",
        "      same: api_pb2.py (generated)  1",
        "      same: vendor/lib.py (vendored)  1",
    ]


@pytest.mark.parametrize(
    ("pattern", "options", "expected"),
    [
        (r"^def r\w+", {"regex": True}, ["z.py"]),
        ("rate(2", {"ignore_case": True}, ["web/app.ts"]),
        ("rate", {"word": True, "within": "web"}, []),
        ("rate", {"within": ["*.md", "z.py"]}, ["z.py", ".hidden/notes.md"]),
        ("rate", {"languages": ["TypeScript", "md"]}, ["web/app.ts", ".hidden/notes.md"]),
    ],
)
def test_options(root, pattern, options, expected):
    assert files(Index(root).search(pattern, **options)) == expected


@pytest.mark.parametrize(
    ("pattern", "options", "message"),
    [
        ("rate(", {"regex": True}, "^bad regex: unclosed group; .*--regex"),
        ("", {}, "empty"),
        ("a\nb", {}, "one short line"),
        ("rate", {"within": "nowhere"}, "nowhere: no indexed file"),
        ("rate", {"languages": "cobol"}, "python, typescript"),
    ],
)
def test_bad_input(root, pattern, options, message):
    with pytest.raises(MapgenError, match=message):
        Index(root).search(pattern, **options)


def test_no_match_names_the_ignored_and_excluded_files_that_have_one(root):
    done = mapgen(root, "search", "stray")
    assert done.returncode == 1
    assert "debug.log  ignored by .gitignore:1: *.log" in done.stdout
    assert "old/a.py  excluded by 'old/'" in done.stdout
    assert "also not in ignored" in render_matches(Index(root).search("absent"))


def test_no_match_names_the_option_that_would_find_one(root):
    assert Index(root).search("TAX").other_options == {"with -i": 1}
    assert Index(root).search("absent(").other_options == {}
    assert render_matches(Index(root).search("Tax|due")).endswith("\n2 matches with --regex.")


@pytest.mark.parametrize("words", [["--force"], ["--", "-i"], ["--limit", "5", "-wi", "--FORCE"]])
def test_a_pattern_may_start_with_a_dash(root, words):
    (match,) = json.loads(mapgen(root, "search", "--json", *words).stdout)["matches"]
    assert (match["file"], match["line"]) == (".hidden/notes.md", 1)


def test_missing_ripgrep(root, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MapgenError, match="apt install ripgrep"):
        Index(root).search("rate")


def test_the_users_ripgrep_config_is_ignored(root, monkeypatch, tmp_path):
    (tmp_path / "config").write_text("--ignore-case\n")
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", str(tmp_path / "config"))
    assert Index(root).search("RATE").total == 0


def test_files_as_people_save_them(tmp_path):
    (tmp_path / "mapgen.toml").write_text('encoding = "gbk"\n')
    saved = {"-": "gbk", "订单 a.txt": "utf-8-sig", "wide.txt": "utf-16"}
    saved |= {"new.json": "utf-8", "old.json": "gbk"}
    for name, encoding in saved.items():
        (tmp_path / name).write_bytes("a\r\n\r\n订单 end\r\n".encode(encoding))
    found = Index(tmp_path).search("^订单 end$", regex=True).matches
    assert [(m.file, m.line, m.text) for m in found] == [(n, 3, "订单 end") for n in sorted(saved)]


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("**/index.ts", ["index.ts", "src/a/index.ts", "src/index.ts"]),
        ("src/**/index.ts", ["src/a/index.ts", "src/index.ts"]),
        ("**/a/**/*.ts", ["src/a/index.ts"]),
        ("**/a", ["src/a/index.ts"]),
        ("**/re*.ts", ["src/reindex.ts"]),
    ],
)
def test_two_stars_stand_for_whole_folders(tmp_path, place, found):
    paths = ["index.ts", "src/index.ts", "src/a/index.ts", "src/reindex.ts", "data/core.ts"]
    write_tree(tmp_path, "".join(f"=== {path}\nneedle\n" for path in paths))
    assert sorted(Index(tmp_path).search("needle", within=[place]).by_file) == found


def test_a_long_line_is_clipped_around_the_match(tmp_path):
    (tmp_path / "a.txt").write_text("é " * 3000 + "needle" + " b" * 3000, encoding="utf-8")
    (match,) = Index(tmp_path).search("needle").matches
    assert match.text.startswith("…")
    assert "é needle b" in match.text
    assert len(match.text) < 200


def test_a_definition_in_the_last_of_many_files_comes_first(tmp_path):
    uses = "".join(f"=== a{number}.py\nneedle()\nneedle()\n" for number in range(100))
    answer = Index(write_tree(tmp_path, f"{uses}=== z.py\ndef needle(): pass\n")).search("needle")
    assert (answer.total, files(answer)[:4]) == (201, ["z.py", "a0.py", "a0.py", "a1.py"])


def test_many_matches_are_counted_but_not_kept(tmp_path):
    for number in range(20):
        write_tree(tmp_path, f"=== d{number}/a.txt\n" + "needle\n" * 2000)
    index = Index(tmp_path)
    index.search("needle", within="d0")
    tracemalloc.start()
    answer = index.search("needle")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (answer.total, len(answer.matches)) == (40_000, 50)
    assert peak < 1_000_000
    assert "  d0/  2,000 matches in 1 file" in render_matches(answer)


def test_a_real_path_with_brackets_is_no_pattern(tmp_path):
    write_tree(tmp_path, "=== app/[id]/page.js\nload()\n=== app/d/page.js\nload()\n")
    found = Index(tmp_path).search("load", within="app/[id]/page.js")
    assert [one.file for one in found.matches] == ["app/[id]/page.js"]


def test_an_option_of_grep_is_named_as_the_cause(tmp_path):
    done = mapgen(write_tree(tmp_path, "=== a.py\nCart\n"), "search", "-n", "Cart")
    assert "-n is no option of search" in done.stderr


def test_lines_that_end_with_cr_alone_are_named_as_the_cause(tmp_path):
    (tmp_path / "old.py").write_bytes(b"rate()\rrate()\r")
    (tmp_path / "new.py").write_bytes(b"rate('\r')\r\nrate()\r\n")
    (warning,) = mapgen(tmp_path, "search", "rate").stderr.splitlines()
    assert "old.py ends lines with CR alone" in warning


def test_a_path_beyond_ascii_is_searched_in_an_ascii_locale(tmp_path):
    write_tree(tmp_path, "=== 库.py\nrate()\n")
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, "-C", tmp_path, "search", "rate"]
    assert "库.py".encode() in subprocess.check_output(command, env=ENVIRONMENT | locale)


@pytest.mark.parametrize(
    ("place", "found"),
    [
        ("app/[id]/*.tsx", ["app/[id]/page.tsx"]),
        ("app/[hi]/*.tsx", ["app/i/page.tsx"]),
        ("*.{ts,md}", ["a.ts", "b.md"]),
        ("{a.ts,app/i}", ["a.ts", "app/i/page.tsx"]),
    ],
)
def test_a_pattern_may_have_real_brackets_and_choices(tmp_path, place, found):
    paths = "app/[id]/page.tsx", "app/i/page.tsx", "a.ts", "b.md"
    write_tree(tmp_path, "".join(f"=== {path}\nneedle\n" for path in paths))
    assert sorted(Index(tmp_path).search("needle", within=place).by_file) == found


def test_greps_alternation_gets_a_hint(tmp_path):
    write_tree(tmp_path, "=== a.py\ndef start(): ...\ndef stop(): ...\n")
    done = mapgen(tmp_path, "search", r"def start\|def stop")
    assert r"2 matches with --regex, and | for \|." in done.stdout


def test_a_negative_limit_is_refused(tmp_path):
    with pytest.raises(MapgenError, match="limit is -1"):
        Index(tmp_path).search("a", limit=-1)
