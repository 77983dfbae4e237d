"""Which files a tree has, and why the others are left out."""

import os
import random
import shutil

import pytest

from indexer.errors import MapgenError
from indexer.scan.paths import disk_path, index_path
from indexer.scan.root import find_root


def code(result):
    return [path for path in result.paths if path.endswith(".py")]


def test_ignore_files_apply_alike_with_and_without_git(any_tree):
    kept = ["a/keep.py", "b/top.py", "c/x.gen.py", "d/keep.py", "main.py"]
    dropped = ["a/no.py", "top.py", "x.gen.py", "out/keep.py", "d/no.py", "c/own.py"]
    any_tree.write(dict.fromkeys([*kept, *dropped, ".mapgen/x.py"], ""))
    rules = "\ufeff/top.py\r\n\r\n*.gen.py\r\nout/\r\n!out/keep.py\r\na/*\r\n!a/keep.py\r\n!\r\n"
    any_tree.write({".gitignore": rules + "d/**\n!d/keep.py", "c/.gitignore": "!*.gen.py\nown.py"})
    assert code(any_tree.survey()) == kept
    assert any_tree.why("x.gen.py") == "ignored by .gitignore:3: *.gen.py"
    assert any_tree.why("out/keep.py") == "ignored by .gitignore:4: out/"
    assert any_tree.why("c/own.py") == "ignored by c/.gitignore:2: own.py"
    assert any_tree.why(".mapgen/x.py") == "mapgen's own output (.mapgen)"
    assert any_tree.why("gone.py") == "no such file"
    assert any_tree.why("../x") == "outside the root"
    assert any_tree.why("main.py") is None


def test_random_ignore_rules_give_the_same_files_as_git(tree, new_tree):
    plain, chance = new_tree("plain"), random.Random(1)
    tree.git("init")
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/"]
    files = {folder + name: "" for folder in folders for name in ("x.py", "y.log")}
    patterns = ["*", "*/", "*.py", "a", "a/", "/a", "a/*", "a/**", "**/b", "a/**/x.py", "/*"]
    rules = patterns + ["!" + pattern for pattern in patterns]
    for _ in range(30):
        for name in (".gitignore", "a/.gitignore"):
            files[name] = "\n".join(chance.choices(rules, k=3))
        tree.write(files)
        plain.write(files)
        assert plain.survey().paths == tree.survey().paths, files


def test_a_setting_may_give_choices_in_braces(any_tree):
    any_tree.write({"a.md": "", "b.txt": "", "c.py": "", "{{name}}/d.py": ""})
    any_tree.write({"mapgen.toml": 'exclude = ["*.{md,txt}", "{{name}}/"]'})
    left_out = [bool(any_tree.why(path)) for path in ("a.md", "b.txt", "c.py", "{{name}}/d.py")]
    assert left_out == [True, True, False, True]


@pytest.mark.parametrize(
    ("setting", "left_out"),
    [
        ('exclude = ["*", "!*/", "!*.py"]', ["src/b.md"]),
        ('exclude = ["/*", "!*/"]', []),
        ('exclude = ["src/**/"]', ["src/gen/c.py"]),
        (r"exclude = ['src\gen']", ["src/gen/c.py"]),
        ('include = ["."]', []),
        ('include = ["./"]', []),
    ],
)
def test_patterns_mean_what_people_mean_by_them(any_tree, setting, left_out):
    paths = ["src/a.py", "src/b.md", "src/gen/c.py"]
    any_tree.write({**dict.fromkeys(paths, ""), "mapgen.toml": setting})
    assert [path for path in paths if any_tree.why(path)] == left_out


def test_include_and_exclude(any_tree):
    any_tree.write(dict.fromkeys(["src/a.py", "src/old/b.py", "src/old/c.py", "z.py"], ""))
    any_tree.write({"mapgen.toml": 'include = ["./src"]\nexclude = ["old/"]'})
    assert any_tree.survey().paths == ["src/a.py"]
    assert any_tree.why("src/old/b.py") == "excluded by 'old/' under `exclude` in mapgen.toml"
    assert "`include`" in any_tree.why("z.py")
    any_tree.write({"mapgen.toml": 'exclude = ["src/", "!c.py"]'})
    assert code(any_tree.survey()) == ["src/old/c.py", "z.py"]
    any_tree.write({"mapgen.toml": 'exclude = ["!"]'})
    with pytest.raises(MapgenError, match="not a pattern"):
        any_tree.survey()


def test_tracked_files_count_if_ignored_but_not_if_deleted(tree):
    tree.write(dict.fromkeys(["out/a.py", "gone/b.py", "c.py", ".mapgen/d.py"], ""))
    tree.commit()
    tree.write({".gitignore": "out/", "out/new.py": ""})
    shutil.rmtree(tree.path / "gone")
    (tree.path / "c.py").unlink()
    result = tree.survey()
    assert (result.paths, result.used_git) == ([".gitignore", "out/a.py"], True)


def test_submodules_nested_repositories_and_worktrees(tree, new_tree):
    library = new_tree("library")
    library.write({"lib.py": "", ".gitignore": "junk.py"})
    library.commit()
    tree.write({"a.py": ""})
    tree.commit()
    tree.git("submodule", "add", library.root, "sub")
    tree.git("clone", library.root, "nested")
    tree.git("worktree", "add", "trees/other")
    tree.write({"sub/new.py": "", "sub/junk.py": ""})
    result = tree.survey()
    assert code(result) == ["a.py", "nested/lib.py", "sub/lib.py", "sub/new.py"]
    assert not {"sub", "nested", "trees/other", "sub/.git"} & set(result.paths)
    assert tree.why("sub/junk.py") == "ignored by sub/.gitignore:1: junk.py"
    assert tree.why("trees/other/a.py") == "another worktree of this repository"
    tree.root = find_root(str(tree.path / "trees/other"))
    assert (tree.survey().paths, tree.survey().used_git) == (["a.py"], True)


@pytest.mark.parametrize("fault", ["broken link", "no program"])
def test_without_usable_git(tree, monkeypatch, fault):
    if fault == "broken link":
        tree.write({".git": "gitdir: nowhere"})
    else:
        tree.git("init")
        monkeypatch.setenv("PATH", tree.root)
    tree.write(dict.fromkeys(["a.py", "node_modules/b.py", "env/pyvenv.cfg", "env/c.py"], ""))
    result = tree.survey()
    assert (result.paths, result.used_git) == (["a.py"], False)
    assert tree.why("env/c.py") == "a virtual environment"


def test_a_root_inside_a_repository(tree):
    tree.git("init")
    tree.write({".gitignore": "no.py\nout/", "app/a.py": "", "app/no.py": "", "out/b.py": ""})
    tree.root = str(tree.path / "app")
    assert tree.survey().paths == ["a.py"]
    tree.root = str(tree.path / "out")
    assert tree.survey().paths == ["b.py"]


def test_git_runs_no_configured_program(tree):
    tree.write({"a.py": "", "empty/.keep": ""})
    tree.commit()
    (tree.path / "new").mkdir()
    marker = tree.path.parent / "ran"
    tree.git("config", "core.fsmonitor", f"touch '{marker}'; false")
    assert tree.survey().used_git
    assert not marker.exists()
    tree.git("status")
    assert marker.exists()


def test_odd_names_round_trip(any_tree):
    names = [b"caf\xe9.py", rb"caf\xe9.py", b"\\\xe9", "文 件.py".encode(), b"-x", b":a/b\nc"]
    any_tree.write({os.fsdecode(name): name for name in names})
    paths = any_tree.settled().paths
    assert paths == sorted(index_path(os.fsdecode(name)) for name in names)
    for name in names:
        path = index_path(os.fsdecode(name)).encode().decode()
        assert os.fsencode(disk_path("", path)) == name


def test_find_root(tree):
    tree.write({"a/b/c.py": ""})
    start = str(tree.path / "a/b")
    assert find_root(start) == start
    tree.write({".git": "gitdir: nowhere"})
    assert find_root(start) == tree.root
    (tree.path / "a/.mapgen").mkdir()
    assert find_root(start) == str(tree.path / "a")
    with pytest.raises(MapgenError, match="does not exist"):
        find_root(start + "/gone")
    with pytest.raises(MapgenError, match="not a folder"):
        find_root(start + "/c.py")
