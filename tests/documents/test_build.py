"""`mapgen build`: the committed documents, their notes, and the check."""

import json
import subprocess
import sys

import pytest

from indexer.index import Index, MapgenError
from indexer.render.documents import NOTES_END, NOTES_START, with_notes
from tests.support import ENVIRONMENT, mapgen, write_tree

SHOP = """
    === pyproject.toml
    [project]
    name = "shop"
    === shop/cart.py
    SECRET = "hunter2-constant"
    class Cart:
        def total(self, key="hunter2-default"):
            return 1
        def clear(self):
            pass
    === shop/cart_old.py
    class Cart:
        pass
    === shop/checkout.py
    from shop.cart import Cart, SECRET
    def confirm(cart: Cart):
        return cart.total()
"""
NOTE = "Ask Zoë before touching *billing*."


@pytest.fixture
def root(tmp_path):
    write_tree(tmp_path, SHOP)
    Index(tmp_path).build()
    return tmp_path


def documents(root):
    return [(root / ".mapgen" / name).read_bytes() for name in ("MAP.md", "CONFUSABLES.md")]


def add_symbol(root):
    (root / "shop/refund.py").write_text("def pay_back(): pass\n")


def states(built):
    return [document.state for document in built.documents]


def test_the_same_tree_gives_the_same_bytes_whatever_its_folder_and_history(root, tmp_path_factory):
    other = write_tree(tmp_path_factory.mktemp("elsewhere"), SHOP)
    (other / "shop/cart.py").rename(other / "shop/zzz.py")
    Index(other).build()
    (other / "shop/zzz.py").rename(other / "shop/cart.py")
    assert mapgen(other, "build").returncode == 0
    assert documents(other) == documents(root)


def test_a_folders_map_is_the_same_when_its_files_came_one_by_one(root, tmp_path_factory):
    other = write_tree(tmp_path_factory.mktemp("elsewhere"), SHOP)
    texts = {path: path.read_text() for path in sorted(other.rglob("*.py"), reverse=True)}
    for path in texts:
        path.unlink()
    for path, text in texts.items():
        path.write_text(text)
        Index(other).status()
    assert Index(other).map_data("shop") == Index(root).map_data("shop")


def test_an_edit_inside_a_function_writes_nothing(root):
    path = root / "shop/checkout.py"
    path.write_text(path.read_text().replace("    return", "    cart.clear()\n\n\n    return"))
    before = (root / ".mapgen/MAP.md").stat()
    assert states(Index(root).build()) == ["current", "current"]
    assert (root / ".mapgen/MAP.md").stat().st_ino == before.st_ino


def test_no_string_value_is_committed_or_outlined(root):
    text = b"".join(documents(root)).decode() + Index(root).map("shop/cart.py")
    assert "total" in text
    assert "hunter2" not in text


def test_an_unchanged_build_loads_neither_networkx_nor_the_ranking(root):
    program = (
        "import sys; from indexer.index import Index; Index(sys.argv[1]).build();"
        "print([m for m in sys.modules if m.startswith(('networkx', 'indexer.analysis.map.plan'))])"
    )
    command = [sys.executable, "-c", program, root]
    assert subprocess.check_output(command, env=ENVIRONMENT, text=True) == "[]\n"


def test_a_damaged_copy_in_the_cache_is_derived_again(root):
    copy = root / ".mapgen/cache/map.jsonl"
    copy.write_text(copy.read_text().replace("Cart", "Kart"))
    assert states(Index(root).build()) == ["current", "current"]


def test_check_writes_nothing_and_shows_what_differs(root):
    assert mapgen(root, "build", "--check").returncode == 0
    before = documents(root)
    add_symbol(root)
    done = mapgen(root, "build", "--check")
    assert done.returncode == 1
    assert "+  - refund.py: pay_back" in done.stdout
    assert documents(root) == before


def test_check_fails_when_a_document_is_missing(root):
    (root / ".mapgen/CONFUSABLES.md").unlink()
    done = mapgen(root, "build", "--check", "--json")
    assert done.returncode == 1
    assert [one["state"] for one in json.loads(done.stdout)["documents"]] == ["current", "missing"]
    assert not (root / ".mapgen/CONFUSABLES.md").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_notes_survive_however_the_file_is_saved(root, encoding, ending):
    path = root / ".mapgen/MAP.md"
    text = path.read_text("utf-8").replace(NOTES_END, f"{NOTE}\n{NOTES_END}") + "And below.\n"
    path.write_bytes(text.replace("\n", ending).encode(encoding))
    assert states(Index(root).build(check=True)) == ["current", "current"]
    add_symbol(root)
    Index(root).build()
    saved = path.read_bytes().decode()
    assert "pay_back" in saved
    assert saved.endswith(ending.join([NOTES_START, NOTE, NOTES_END, "And below.", ""]))


def test_notes_in_a_legacy_encoding_keep_their_bytes(root):
    path = root / ".mapgen/MAP.md"
    path.write_bytes(path.read_bytes() + NOTE.encode("latin-1"))
    add_symbol(root)
    Index(root).build()
    assert path.read_bytes().endswith(NOTE.encode("latin-1"))


@pytest.mark.parametrize(
    "notes",
    [
        f"{NOTE}\n{NOTES_END}\n",
        f"{NOTES_START}\n{NOTE}\n",
        f"<!-- mapgen:not\n{NOTE}\n",
        f"{NOTES_END}\n{NOTE}\n{NOTES_START}\n",
        f"{NOTES_START}\n{NOTES_END}\n{NOTES_START}\n{NOTE}\n{NOTES_END}\n",
        f"{NOTE}\n{NOTES_START}\n{NOTES_END}\n",
    ],
)
def test_a_damaged_marker_loses_nothing(root, notes):
    path = root / ".mapgen/MAP.md"
    path.write_text(path.read_text("utf-8").partition(NOTES_START)[0] + notes, "utf-8")
    add_symbol(root)
    Index(root).build()
    assert path.read_text("utf-8").partition(NOTES_START)[2].count(NOTE) == 1
    assert states(Index(root).build()) == ["current", "current"]


def test_a_file_that_was_never_a_map_moves_into_the_notes_with_a_warning(root):
    (root / ".mapgen/MAP.md").write_text(NOTE, "utf-8")
    warnings = []
    Index(root, on_warning=warnings.append).build()
    assert f"{NOTES_START}\n{NOTE}\n" in documents(root)[0].decode()
    assert "notes marker" in warnings[0]


def test_a_document_is_never_written_through_a_link(root, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "file"
    outside.write_text("mine")
    (root / ".mapgen/MAP.md").unlink()
    (root / ".mapgen/MAP.md").symlink_to(outside)
    with pytest.raises(MapgenError, match="link"):
        Index(root).build()
    assert outside.read_text() == "mine"


@pytest.mark.parametrize(
    ("tree", "message"),
    [("", "No files to index"), ("=== a.txt\nwords\n", "No code in a supported language")],
)
def test_a_folder_with_nothing_to_parse_gets_a_message(tmp_path, tree, message):
    done = mapgen(write_tree(tmp_path, tree), "build")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(message)


def test_the_summary_counts_languages_and_faults(tmp_path):
    write_tree(tmp_path, "=== a.py\ndef f(:\n=== b.ts\nlet b = 1\n=== c.lua\nx = 1\n")
    (tmp_path / "d.png").write_bytes(b"\x89PNG\0\0\0\xff")
    said = mapgen(tmp_path, "build").stdout
    for part in ("1 Python", "1 TypeScript", "1 file with no parser", "1 binary", "syntax errors"):
        assert part in said


def test_the_map_leaves_out_what_says_nothing(tmp_path):
    tree = """
        === package.json
        {"name": "p", "exports": {"./package.json": "./package.json"}}
        === errors/README.md
        # errors

        > ##### Stability: 2 - Stable

        Helpers for errors.
        === errors/make.js
        module.exports = ({ app }) => ({ issue() {} });
        === main.js
        require("./errors/make")({});
        """
    Index(write_tree(tmp_path, tree)).build()
    text = (tmp_path / ".mapgen/MAP.md").read_text()
    assert "errors/: Helpers for errors." in text
    assert "make.js" in text
    assert "default" not in text
    assert "Entry" not in text


@pytest.mark.parametrize("base", ["", "||||||| 1a2b3c4\n"])
def test_a_conflict_of_two_whole_maps_keeps_one_map_and_both_notes(tmp_path, base):
    index, saved = (
        Index(write_tree(tmp_path, "=== a.py\nclass A: ...\n")),
        tmp_path / ".mapgen/MAP.md",
    )
    index.build()
    clean = saved.read_text()
    ours, theirs = (
        clean.replace("<!-- /", f"Both.\n{note}\n<!-- /") for note in ("Mine.", "Yours.")
    )
    saved.write_text(
        f"<<<<<<< HEAD\n{ours}{base}=======\n{theirs.replace('a.py', 'b.py')}>>>>>>> topic\n"
    )
    index.build()
    assert saved.read_text() == clean.replace("<!-- /", "Both.\nYours.\nBoth.\nMine.\n<!-- /")


def test_a_conflict_keeps_a_note_that_is_part_of_the_other_sides_line():
    ours, theirs = (
        f"{NOTES_START}\n{note}\n{NOTES_END}\n" for note in ("Never use make", "use make")
    )
    text, _ = with_notes("# Map\n", f"<<<<<<< a\n{ours}=======\n{theirs}>>>>>>> b\n")
    assert "\nuse make\nNever use make\n" in text
