"""Files as people really save them give the same edges and lines as clean ones."""

import json
import os
import re
import shutil
import subprocess

import pytest

from indexer.index import Index
from indexer.languages import registry
from tests.support import COMMAND, ENVIRONMENT, FIXTURES, fixture_trees, mapgen, write_tree

FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing blanks": lambda text: re.sub(r"(?<=[);{},])\n", " \t\n", text).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
TREE = "=== 库.py\ndef 结算():\n    '''算总数。'''\n=== main.py\nfrom 库 import 结算\n结算()\n"


def graph(root):
    warnings = []
    records = list(Index(root, on_warning=warnings.append).export())
    assert warnings == []
    assert any(record["type"] == "call" for record in records)
    return records


@pytest.mark.parametrize("form", FORMS)
def test_every_language_and_manifest_reads_the_same(form, tmp_path):
    assert fixture_trees()
    clean, saved = (shutil.copytree(FIXTURES, tmp_path / name) for name in ("clean", "saved"))
    for file in filter(os.path.isfile, saved.rglob("*")):
        file.write_bytes(FORMS[form](file.read_text("utf-8")))
    assert graph(saved) == graph(clean)


def test_upper_case_extensions_give_the_same_edges(tmp_path):
    clean, saved = (shutil.copytree(FIXTURES, tmp_path / name) for name in ("clean", "saved"))
    for file in list(saved.rglob("*.*")):
        if file.is_file() and registry.language_of(file.name, ""):
            file.rename(file.with_suffix(file.suffix.upper()))

    def edges(root):
        return {json.dumps(record).lower() for record in graph(root)}

    assert edges(saved) == edges(clean)


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_manifests_and_tasks_of_a_gbk_tree_may_be_in_either(tmp_path, codec):
    (tmp_path / "mapgen.toml").write_text('encoding = "gbk"\n')
    (tmp_path / "a.js").write_bytes("/** 计算退款税率 */\nexport function f() {}\n".encode("gbk"))
    (tmp_path / "package.json").write_bytes('{"description": "工具库"}'.encode(codec))
    assert "工具库" in Index(tmp_path).map()
    task = "退款税率错误".encode(codec)
    for argument, piped in ((task, None), ("-", task)):
        command = [*COMMAND, "-C", tmp_path, "card", "--no-save", argument]
        done = subprocess.run(
            command, input=piped, capture_output=True, env=ENVIRONMENT, check=True
        )
        assert ("退款税率错误".encode() in done.stdout, b"a.js" in done.stdout) == (True, True)


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_notes_and_output_in_a_gbk_tree_may_be_in_either(tmp_path, codec):
    (tmp_path / "mapgen.toml").write_text('encoding = "gbk"\n')
    (tmp_path / "out").write_bytes("测试错误\n".encode(codec))
    step, reason = (os.fsdecode(one.encode(codec)) for one in ("退款税率", "计算总数"))
    mapgen(tmp_path, "note", "decision", step, "--why", reason)
    assert all(one in mapgen(tmp_path, "resume").stdout for one in ("退款税率", "计算总数"))
    assert Index(tmp_path).note("done", "A", verify="cat out").note.value("output") == "测试错误"
    assert "测试错误" in mapgen(tmp_path, "run", "--", "cat", "out").stdout


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_piped_note_is_kept(tmp_path, codec):
    command = [*COMMAND, "-C", tmp_path, "note", "goal", "-"]
    piped = "Keep the café's `$total`\r\n".encode(codec)
    subprocess.run(command, input=piped, capture_output=True, env=ENVIRONMENT, check=True)
    assert "Keep the café's `$total`" in mapgen(tmp_path, "resume").stdout


def test_gbk_needs_its_setting_and_then_reads_the_same(tmp_path):
    clean, saved = write_tree(tmp_path / "clean", TREE), write_tree(tmp_path / "saved", TREE)
    for file in saved.iterdir():
        file.write_bytes(file.read_text("utf-8").encode("gbk"))
    assert "`encoding`" in mapgen(saved, "build").stderr
    (saved / "mapgen.toml").write_text('encoding = "gbk"\n')
    assert graph(saved) == graph(clean)


@pytest.mark.parametrize(
    "name", [b"USER.PY", b"a b/c d.py", "订单.py".encode(), b"-x.py", b"caf\xe9.py"]
)
def test_any_path_has_its_callers(name, tmp_path):
    write_tree(tmp_path, "=== core.py\ndef target():\n    pass\n")
    file = tmp_path / os.fsdecode(name)
    file.parent.mkdir(exist_ok=True)
    file.write_text("from core import target\n\ntarget(1)\n")
    done = mapgen(tmp_path, "callers", "target")
    assert (done.returncode, done.stderr) == (0, "")
    assert "1 exact" in done.stdout
    assert "target(1)" in done.stdout
    printed = Index(tmp_path).callers("target").definitions[0].callers[0].file
    for path in (f"./{printed}", f"./{os.fsdecode(name)}"):
        for command in (["show", f"{path}:3"], ["search", "--in", path, "target"]):
            assert "target(1)" in mapgen(tmp_path, *command).stdout, command
        for command in ("show", "callers", "impact", "map", "status"):
            assert mapgen(tmp_path, command, path).returncode == 0, command
