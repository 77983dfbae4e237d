"""Reading and validating mapgen.toml."""

import pickle

import pytest

from indexer.errors import MapgenError
from indexer.index import Index
from indexer.settings import Settings, load_settings
from tests.support import mapgen, write_tree

TEXT = 'exclude = ["文档/"]\n\nbudget = 900\nencoding = "GBK"\n[roles]\ntest = ["qa/"]\n'


def test_defaults_without_a_file(tmp_path):
    settings = load_settings(str(tmp_path))
    assert (settings.budget, settings.max_file_bytes) == (2000, 2_000_000)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_however_it_is_saved(tmp_path, codec, newline):
    (tmp_path / "mapgen.toml").write_bytes(TEXT.replace("\n", newline).encode(codec))
    assert pickle.loads(pickle.dumps(load_settings(str(tmp_path)))) == Settings(
        exclude=("文档/",), budget=900, encoding="gbk", roles=(("test", ("qa/",)),)
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"exlude = []", "did you mean 'exclude'"),
        (b"BUDGET = 1", "did you mean 'budget'"),
        (b"[roles]\ntests = []", "did you mean 'roles.test'"),
        (b"[roles]\nexclude = []", "move it above"),
        (b'exclude = "docs"', "exclude must be a list"),
        (b"include = [1]", "include must be a list"),
        (b"budget = true", "budget must be a whole number"),
        (b"max_file_bytes = 0", "max_file_bytes must be a whole number"),
        (b"roles = 3", "roles must be a table"),
        (b'encoding = "klingon"', "'klingon' is not supported"),
        (b"\nbudget = = 1", "not valid TOML.*line 2"),
        (b"# caf\xe9", "save the file as UTF-8"),
    ],
)
def test_bad_settings_get_one_line(tmp_path, data, message):
    (tmp_path / "mapgen.toml").write_bytes(data)
    with pytest.raises(MapgenError, match=rf"^mapgen\.toml: .*{message}.*$"):
        load_settings(str(tmp_path))


def test_a_link_out_of_the_root_is_not_read(tmp_path):
    (tmp_path / "other.toml").write_text("budget = 1")
    (tmp_path / "root").mkdir()
    (tmp_path / "root/mapgen.toml").symlink_to("../other.toml")
    with pytest.raises(MapgenError, match="leaves the repository"):
        load_settings(str(tmp_path / "root"))


def test_include_keeps_the_manifests_above_what_it_includes(tmp_path):
    tree = """
        === mapgen.toml
        include = ["*.go"]
        === go.mod
        module example.test/shop
        === web/package.json
        {}
        === cart/cart.go
        package cart
        func Total() {}
        === cmd/main.go
        package main
        import "example.test/shop/cart"
        func main() { cart.Total() }
        """
    (called,) = Index(write_tree(tmp_path, tree)).callers("Total").definitions
    assert [(one.file, one.confidence) for one in called.callers] == [("cmd/main.go", "exact")]
    assert "matches nothing" in mapgen(tmp_path, "status", "web/package.json").stdout


def test_include_keeps_what_a_tsconfig_extends(tmp_path):
    tree = """
        === mapgen.toml
        include = ["src/"]
        === tsconfig.json
        {}
        === config/base.json
        {"extends": "./aliases"}
        === config/aliases.json
        {"extends": "./base.json", "compilerOptions": {"paths": {"lib/*": ["../src/*"]}}}
        === config/other.json
        {}
        === src/sums.ts
        export function add() {}
        === src/main.ts
        import { add } from "lib/sums"
        add()
        """
    index = Index(write_tree(tmp_path, tree))
    assert "matches nothing" in mapgen(tmp_path, "status", "config/base.json").stdout
    (tmp_path / "tsconfig.json").write_text('{"extends": "./config/base.json"}')
    (called,) = index.callers("add").definitions
    assert [(one.file, one.confidence) for one in called.callers] == [("src/main.ts", "exact")]
    assert "matches nothing" in mapgen(tmp_path, "status", "config/other.json").stdout
