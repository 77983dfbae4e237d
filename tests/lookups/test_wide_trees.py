"""Filters, counts and hints, where a name or a folder has too many rows to list."""

from indexer.analysis.impact import reach
from indexer.index import Index
from indexer.render.call_tree import render_call_trees
from indexer.render.callers import render_callers
from indexer.render.text import fold
from tests.support import git, mapgen, write_tree

FLOW = "=== {}/flow.py\ndef validate(): ...\ndef run():\n    validate()\n{}\n"


def namesakes(root):
    others = (FLOW.format(f"p{n:02}", "    validate()") for n in range(20))
    return Index(write_tree(root, "".join(others) + FLOW.format("zed", "")))


def test_a_filter_chooses_among_many_definitions(tmp_path):
    index = namesakes(tmp_path)
    answer = index.callers("validate", within="zed")
    assert [(one.file, one.line) for one in answer.definitions[0].callers] == [("zed/flow.py", 3)]
    text = render_callers(answer)
    assert "p00" not in text
    assert "20 more definitions" in text
    assert index.caller_tree("validate", within="zed").definitions[0].total == 1


def test_a_tree_names_its_filter(tmp_path):
    answer = namesakes(tmp_path).callees("p00/flow.py::run", within="zed")
    assert "calls 0 symbols under zed" in render_call_trees(answer)


def test_a_second_path_or_a_pattern_is_not_dropped_in_silence(tmp_path):
    namesakes(tmp_path)
    done = mapgen(tmp_path, "callers", "validate", "--in", "p00", "--in", "zed")
    assert (done.returncode, "only zed counts" in done.stderr) == (0, True)
    assert "only `search`" in mapgen(tmp_path, "callers", "validate", "--in", "p0*").stderr


def test_a_file_is_used_by_its_package_with_no_import(tmp_path):
    tree = "=== a.go\npackage p\nfunc Get() {}\n=== b.go\npackage p\nfunc f() {\nGet()\nGet()\n}\n"
    (called,) = Index(write_tree(tmp_path, tree)).callers("a.go").definitions
    assert [(one.file, one.line, one.kind) for one in called.callers] == [("b.go", 3, "call")]


def test_a_folder_with_nearly_all_of_a_count_is_split():
    counts = {f"app/parts/p{n}/a.py": n for n in range(1, 40)} | {"app/helpers/a.py": 1}
    folded = {folder: number for folder, number, _ in fold(counts, 5)}
    assert folded["app/parts/p39/"] == 39
    assert (len(folded), sum(folded.values())) == (5, sum(counts.values()))


def test_impact_ends_where_no_test_is_ever_reached(tmp_path, monkeypatch):
    monkeypatch.setattr(reach, "MAX_REACHED_WITH_NO_TEST", 5)
    chain = "".join(f"def f{n + 1}(): f{n}()\n" for n in range(20))
    index = Index(write_tree(tmp_path, f"=== a.py\ndef f0(): ...\n{chain}"))
    answer = index.impact("f0")
    assert (answer.totals["code"], answer.is_complete) == (4, False)


def test_a_map_that_names_all_it_can_does_not_ask_to_zoom(tmp_path):
    write_tree(tmp_path, '=== p/__init__.py\n"""P."""\n=== p/a.py\ndef f(): ...\n')
    assert "zoom" not in mapgen(tmp_path, "map", "p").stdout


def test_a_submodule_that_is_not_checked_out_is_named(tmp_path):
    write_tree(tmp_path, '=== a.py\ndef f(): ...\n=== .gitmodules\n[submodule "lib"]\npath = lib\n')
    (tmp_path / "lib").mkdir()
    git(tmp_path, "init", "-q")
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert "the submodule lib/ is not checked out" in mapgen(tmp_path, "build").stderr
    assert "not checked out" in mapgen(tmp_path, "status").stdout


def test_impact_keeps_the_tests_of_the_step_that_is_too_wide(tmp_path, monkeypatch):
    monkeypatch.setattr(reach, "MAX_REACHED_WITH_NO_TEST", 5)
    users = "".join(f"def f{n}(): mid()\n" for n in range(9))
    tree = f"=== a.py\ndef core(): ...\ndef mid(): core()\n{users}"
    tree += "=== test_a.py\nfrom a import mid\ndef test_mid(): mid()\n"
    answer = Index(write_tree(tmp_path, tree)).impact("core")
    assert ([one.id for one in answer.tests], answer.is_complete) == (
        ["test_a.py::test_mid"],
        False,
    )


def test_a_filter_ranks_a_constructor_by_the_calls_of_its_class(tmp_path):
    fakes = "".join(f"class Fake{n}:\n    def __init__(self): ...\n" for n in range(60))
    tree = "=== z.py\nclass Cart:\n    def __init__(self): ...\n"
    tree += f"=== tests/test_a.py\nfrom z import Cart\nCart()\n{fakes}"
    answer = Index(write_tree(tmp_path, tree)).callers("__init__", tests=True)
    assert answer.definitions[0].id == "z.py::Cart.__init__"


def test_a_name_of_thousands_of_parts_is_not_found(tmp_path):
    done = mapgen(write_tree(tmp_path, "=== a.py\ndef a(): ...\n"), "show", "a/" * 5000 + "a")
    assert (done.returncode, "not in this repository" in done.stderr) == (1, True)
