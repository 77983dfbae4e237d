"""Reading files as people save them, and skipping what is not source."""

import builtins
import os

import pytest

from indexer.scan.content import read_content, read_text
from indexer.settings import Settings

TEXT = "# 价格 \ufffd\nx = 1\n"
PACKED = "function a(b){return b+1};var c=a(2);" * 100


def read(tree, name, data, **settings):
    tree.write({name: data})
    return read_content(tree.root, name, Settings(**settings))


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_is_saved(tree, codec, newline):
    assert read(tree, "a.py", TEXT.replace("\n", newline).encode(codec))[1:] == (TEXT, None, None)


def test_the_encoding_setting(tree):
    data = "x = '价格'".encode("gbk")
    assert "`encoding`" in read(tree, "a.py", data).warning
    assert read(tree, "a.py", data, encoding="gbk")[1:] == ("x = '价格'", None, None)


@pytest.mark.parametrize(
    ("name", "data", "skipped"),
    [
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.pdf", b"%PDF-1.4\n%\xac\xdc\n1 0 obj", "binary"),
        ("a.js", "const separator = '\0'; // between keys\n", None),
        ("a.js", "/*! licence */\n" + PACKED, "minified"),
        ("a.MIN.JS", "a()", "minified"),
        ("a.css", ".a{color:red}" * 200, "minified"),
        ("a.js", f"const table = [{'{a:1},' * 5000}];\nexport function f() {{}}\n", None),
        ("a.js", f"export const code = '{PACKED}';\n", None),
        ("a.py", f"DATA = {[1] * 9000}\n", None),
        ("a.py", "", None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_skips(tree, name, data, skipped):
    content = read(tree, name, data)
    assert (content.skipped, content.text) == (skipped, "" if skipped else data)


def test_files_that_are_not_opened(tree, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    tree.write({"big.py": "", "a.py": ""})
    os.truncate(tree.path / "big.py", 50_000_000)
    os.mkfifo(tree.path / "pipe")
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", refuse)
        big, pipe, denied = (
            read_content(tree.root, n, Settings()) for n in ("big.py", "pipe", "a.py")
        )
    assert big.skipped.startswith("oversized")
    assert pipe.skipped == "not a regular file"
    assert denied.warning.startswith("a.py cannot be read (Permission denied)")
    assert len({big.digest, pipe.digest, denied.digest}) == 3


def test_links(any_tree):
    any_tree.write({"a.py": "a", "../tree-next/b.py": "b"})
    for name, target in {
        "in.py": "a.py",
        "out.py": "../tree-next/b.py",
        "dir": "../tree-next",
    }.items():
        (any_tree.path / name).symlink_to(target)
    root, settings = any_tree.root, Settings()
    assert any_tree.survey().paths == ["a.py", "dir", "in.py", "out.py"]
    assert read_content(root, "in.py", settings).skipped == "link: to a.py"
    assert read_content(root, "out.py", settings).skipped == "link that leaves the root"
    assert read_text(root, "in.py", settings) == "a"
    for path in ("out.py", "dir/b.py", "../tree-next/b.py", f"{root}-next/b.py", "gone", "."):
        assert read_text(root, path, settings) is None


def test_a_folder_that_becomes_a_link_after_a_read_is_not_followed(any_tree):
    any_tree.write({"lib/deep/a.py": "inside", "../elsewhere/deep/a.py": "outside"})
    assert read_text(any_tree.root, "lib/deep/a.py", Settings()) == "inside"
    (any_tree.path / "lib").rename(any_tree.path / "old")
    (any_tree.path / "lib").symlink_to("../elsewhere")
    assert read_text(any_tree.root, "lib/deep/a.py", Settings()) is None


def test_known_folders_do_not_vouch_for_a_link_inside_them(any_tree):
    any_tree.write({"lib/a.py": "inside", "../elsewhere/a.py": "outside"})
    (any_tree.path / "lib/out").symlink_to("../../elsewhere")
    known = set()
    assert read_content(any_tree.root, "lib/a.py", Settings(), known).text == "inside"
    for _ in range(2):
        content = read_content(any_tree.root, "lib/out/a.py", Settings(), known)
        assert content.skipped == "link that leaves the root"


def test_a_stray_cr_starts_no_line(tree):
    assert read(tree, "a.go", b"// a\rb\r\r\nfunc f()\n").text == "// a b\nfunc f()\n"


def test_a_file_that_is_deleted_after_the_listing_needs_no_warning(tmp_path):
    content = read_content(str(tmp_path), "gone.py", Settings())
    assert content.skipped
    assert content.warning is None


@pytest.mark.parametrize(("codec", "is_named"), [("utf-8", True), ("utf-8-sig", False)])
def test_a_utf8_file_among_others_is_named(tree, codec, is_named):
    content = read(tree, "a.py", "x = '折扣'".encode(codec), encoding="gbk")
    assert ("if it is UTF-8, save it with a BOM" in (content.warning or "")) == is_named
