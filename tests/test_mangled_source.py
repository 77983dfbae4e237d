"""Whatever the text, extraction and linking end, raise nothing and leave no dangling edge."""

import os
import shutil
from random import Random

import pytest

from indexer.index import Index
from tests.mutations import EDITS, mangle, truncate
from tests.support import fixture_trees, let_endless_recursion_show

COPIES = int(os.environ.get("MAPGEN_TEST_COPIES", "6"))
LANGUAGES = sorted({tree.parent.name for tree in fixture_trees()})


@pytest.mark.parametrize("language", LANGUAGES)
def test_mutated_source_is_indexed_without_a_fault(language, tmp_path, monkeypatch):
    let_endless_recursion_show(monkeypatch)
    random = Random(language + os.environ.get("MAPGEN_TEST_SEED", ""))
    for tree in fixture_trees(language):
        for copy in range(COPIES):
            shutil.copytree(tree, tmp_path / f"{tree.name}{copy}")
    for file in sorted(path for path in tmp_path.rglob("*") if path.is_file()):
        text = file.read_text("utf-8")
        for _ in range(random.randint(1, 6)):
            text = random.choice([*EDITS, mangle, mangle, truncate])(random, text)
        file.write_text(text, "utf-8")

    warnings = []
    records = list(Index(tmp_path, on_warning=warnings.append).export())
    assert warnings == []
    ids = [record["id"] for record in records if record["type"] == "symbol"]
    assert len(ids) == len(set(ids)) > 0
    calls = [record for record in records if record["type"] == "call"]
    ends = {call["caller"] for call in calls} | {t["id"] for call in calls for t in call["targets"]}
    assert ends <= set(ids)
