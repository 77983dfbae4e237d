"""Which files count as changed."""

import hashlib
import os
import shutil

import pytest

from indexer.analysis.diff import old_contents
from indexer.errors import MapgenError
from tests.support import git, write_tree


def changed_paths(root, since):
    return list(old_contents(root, since))


@pytest.fixture
def root(tmp_path):
    write_tree(tmp_path, "=== a.py\na = 1\n=== b.py\nb = 1\n=== süb/c d.py\nc = 1\n")
    git(tmp_path, "init", "-qb", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "first")
    return tmp_path


def test_edited_deleted_staged_and_untracked_files_count(root):
    assert changed_paths(str(root), None) == []
    write_tree(root, "=== süb/c d.py\nc = 2\n=== new.py\n=== staged.py\n=== .mapgen/MAP.md\n")
    write_tree(root, "=== .git/info/exclude\n*.log\n=== out.log\n")
    git(root, "add", "staged.py")
    (root / "b.py").unlink()
    assert old_contents(str(root), None) == {
        "b.py": b"b = 1\n",
        "new.py": None,
        "staged.py": None,
        "süb/c d.py": b"c = 1\n",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_new_line_ends_a_bom_or_new_times_are_no_change(root, encoding):
    (root / "a.py").write_bytes("a = 1\r\n".encode(encoding))
    os.utime(root / "b.py", (1, 1))
    assert changed_paths(str(root), None) == []


def test_since_leaves_out_later_work_on_the_other_branch(root):
    git(root, "branch", "topic")
    write_tree(root, "=== a.py\na = 2\n")
    git(root, "commit", "-qam", "theirs")
    git(root, "checkout", "-q", "topic")
    write_tree(root, "=== b.py\nb = 2\n")
    git(root, "commit", "-qam", "ours")
    assert changed_paths(str(root), "main") == ["b.py"]


@pytest.mark.parametrize("since", ["--output=made", "-h", "", "HEAD..HEAD", "^HEAD", "HEAD:a.py"])
def test_a_bad_ref_is_named(root, since):
    with pytest.raises(MapgenError, match="no such commit"):
        changed_paths(str(root), since)
    assert not (root / "made").exists()


def test_no_configured_program_runs(root):
    for setting in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        git(root, "config", setting, "touch ran; cat")
    write_tree(root, "=== .git/info/attributes\n* filter=x diff=x\n=== a.py\na = 2\n")
    assert changed_paths(str(root), None) == ["a.py"]
    assert not (root / "ran").exists()


def test_without_a_commit_all_is_new_and_without_git_it_is_an_error(tmp_path):
    write_tree(tmp_path, "=== a.py\n")
    with pytest.raises(MapgenError, match="git init"):
        old_contents(str(tmp_path), None)
    git(tmp_path, "init", "-q")
    assert changed_paths(str(tmp_path), None) == ["a.py"]


def test_a_root_inside_a_repository_sees_its_own_files(root):
    write_tree(root, "=== a.py\na = 2\n=== süb/c d.py\nc = 2\n")
    assert changed_paths(str(root / "süb"), None) == ["c d.py"]


def test_an_edit_in_a_submodule_counts(root):
    git(root, "clone", "-q", ".", "inner")
    git(root, "add", "inner")
    git(root, "commit", "-qm", "pin")
    write_tree(root, "=== inner/a.py\na = 2\n")
    assert changed_paths(str(root), None) == ["inner/a.py"]


@pytest.fixture
def with_submodule(root):
    git(root, "-c", "protocol.file.allow=always", "submodule", "-q", "add", str(root), "lib/inner")
    git(root, "commit", "-qm", "pin")
    return root


def test_a_submodule_moves_and_goes_like_a_folder(with_submodule):
    root = with_submodule
    git(root, "mv", "lib/inner", "moved")
    changed = old_contents(str(root), None)
    assert (changed["lib/inner/a.py"], changed["moved/a.py"]) == (b"a = 1\n", None)
    git(root, "rm", "-qf", "moved")
    assert [one for one in changed_paths(str(root), None) if "a.py" in one] == ["lib/inner/a.py"]
    shutil.rmtree(root / ".git/modules")
    warnings = []
    assert list(old_contents(str(root), None, warnings.append)) == [".gitmodules"]
    assert "no copy of the former submodule lib/inner" in warnings[0]


def test_a_submodule_that_is_not_checked_out_is_no_change(with_submodule):
    git(with_submodule, "submodule", "-q", "deinit", "lib/inner")
    assert changed_paths(str(with_submodule), None) == []


def test_a_submodule_that_lacks_its_old_commit_is_named(with_submodule):
    root, warnings = with_submodule, []
    git(root, "update-index", "--cacheinfo", f"160000,{'1' * 40},lib/inner")
    git(root, "commit", "-qm", "another pin")
    write_tree(root, "=== lib/inner/a.py\na = 2\n")
    assert list(old_contents(str(root), None, warnings.append)) == ["lib/inner/a.py"]
    assert f"git fetch origin {'1' * 40}" in warnings[0]


def test_a_file_that_git_transcodes_is_compared_as_checked_out(root):
    write_tree(root, "=== .gitattributes\n*.py working-tree-encoding=GBK\n")
    old = "折扣 = 1\n".encode("gbk")
    for name in ("a.py", "b.py"):
        (root / name).write_bytes(old)
    git(root, "add", ".")
    git(root, "commit", "-qm", "in GBK")
    (root / "a.py").write_bytes(old)
    (root / "b.py").write_bytes(old.replace(b"1", b"2"))
    assert old_contents(str(root), None) == {"b.py": old}


def test_a_nested_repository_is_compared_with_its_own_last_commit(root):
    git(root, "clone", "-q", ".", "inner")
    git(root, "worktree", "add", "-q", "other")
    assert changed_paths(str(root), None) == []
    write_tree(root, "=== inner/a.py\na = 2\n=== other/a.py\na = 2\n")
    assert old_contents(str(root), None) == {"inner/a.py": b"a = 1\n"}


@pytest.mark.parametrize(("end", "codec"), [("\r", "utf-8"), ("\r\n", "utf-16")])
def test_saving_in_another_form_is_no_change(root, end, codec):
    (root / "a.py").write_bytes(f"a = 1{end}".encode(codec))
    (root / "b.py").write_bytes(f"b = 2{end}".encode(codec))
    assert changed_paths(str(root), None) == ["b.py"]


def test_a_file_in_lfs_is_compared_with_its_pointer(root):
    digest = hashlib.sha256(b"a = 1\n").hexdigest()
    for name in ("a.py", "b.py"):
        (root / name).write_text(f"version https://lfs.test/spec/v1\noid sha256:{digest}\nsize 6\n")
    git(root, "commit", "-qam", "pointers")
    write_tree(root, "=== a.py\na = 1\n=== b.py\na = 2\n")
    assert changed_paths(str(root), None) == ["b.py"]


@pytest.fixture
def forked(root):
    """`work` edits a.py, and `main` goes on with b.py."""
    git(root, "branch", "work")
    for branch, path in [("main", "b.py"), ("work", "a.py")]:
        git(root, "checkout", "-q", branch)
        (root / path).write_text("changed = 1\n")
        git(root, "commit", "-qam", path)
    return root


def test_since_leaves_out_the_other_side_of_an_unfinished_merge(forked):
    git(forked, "merge", "--no-commit", "main")
    assert changed_paths(str(forked), "main") == ["a.py"]
    assert changed_paths(str(forked), None) == ["b.py"]


def test_a_shallow_clone_says_what_it_cannot_tell(forked, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--depth=1", "--no-single-branch", forked.as_uri(), ".")
    warnings = []
    assert list(old_contents(str(clone), "origin/main", warnings.append)) == ["a.py", "b.py"]
    assert ["git fetch --unshallow" in one for one in warnings] == [True]
    with pytest.raises(MapgenError, match="this clone is shallow"):
        changed_paths(str(clone), "HEAD~1")
    git(clone, "fetch", "-q", "--unshallow")
    assert list(old_contents(str(clone), "origin/main", warnings.append)) == ["a.py"]
    assert len(warnings) == 1


def test_the_advice_for_a_partial_clone_works(forked, tmp_path_factory):
    git(forked, "config", "uploadpack.allowFilter", "true")
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--filter=blob:none", forked.as_uri(), ".")
    with pytest.raises(MapgenError) as raised:
        changed_paths(str(clone), "origin/main")
    git(clone, *str(raised.value).split("`")[1].split()[1:])
    assert changed_paths(str(clone), "origin/main") == ["a.py"]
