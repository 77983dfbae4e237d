"""What a Python project's manifests say of imports. They are searched, since one is a program."""

import re
from collections.abc import Iterator
from itertools import chain

from indexer.languages.layout import Layout, join
from indexer.scan.manifests import PYTHON_PROJECT_FILES, dependency_lists

# The settings of pytest, setuptools, Poetry and the type checkers that name source folders.
_PATH_SETTING = re.compile(
    r"""\b(?:pythonpath|where|from|mypy_path|extraPaths)\s*=\s*(\[[^\]]*+|[^\n,)}]*+)"""
    r"""|\bpackage[-_]dir\s*=\s*(?:\{\s*(?:""|'')\s*[:=]|=)([^\n,}]*+)"""
)
# A table in braces, under a heading of its own, or on indented lines.
_PACKAGE_FOLDERS = re.compile(
    r"\bpackage[-_]dir(?:\s*=\s*\{([^}]*+)|\]([^\[]*+)|[ \t]*=((?:\n[ \t]++.*+)++))"
)
_PACKAGE_FOLDER = re.compile(r"""(?<![\w.])(\w[\w.]*+)["']?[ \t]*[:=][ \t]*["']?([\w./-]+)""")
# A list in brackets, a table under a heading, or indented lines.
_REQUIREMENTS = re.compile(
    r"""(?:dependencies|_requires)\s*=\s*\[((?:"[^"\n]*+"|'[^'\n]*+'|[^\]])*+)"""
    r"|(?:dependencies|dependency-groups)\]((?:\n(?!\[).*+)*+)"
    r"|_requires[ \t]*=((?:\n[ \t]++.*+)++)"
)
_REQUIREMENT = re.compile(r"""(?m)(?:^|[\[,])[ \t]*+["']?([A-Za-z][\w.-]*+)""")
_AFFIX = re.compile(r"^py(?:thon_)?|_python$")
_NO_REQUIREMENT = re.compile(r"#.*|(?<=\w)\[[^\]\n]*+\]|\{[^}\n]*+\}|(?m:^[\w-]+ *= *(?=\[))")


def source_folders(layout: Layout) -> Iterator[str]:
    for manifest in _manifests(layout):
        for setting in _PATH_SETTING.finditer(layout.read(manifest)):
            written = re.findall(r"[\w./-]+", setting[1] or setting[2] or "")
            yield from (join(manifest, "..", folder) for folder in written)


def package_folders(layout: Layout) -> Iterator[tuple[str, str]]:
    """The packages to which setuptools' `package_dir` gives a folder, of whatever name."""
    for manifest in _manifests(layout):
        for setting in _PACKAGE_FOLDERS.findall(layout.read(manifest)):
            for package, folder in _PACKAGE_FOLDER.findall("".join(setting)):
                yield package, join(manifest, "..", folder)


def required_names(layout: Layout) -> Iterator[str]:
    """The libraries that any project requires, spelled as their modules mostly are."""
    parts = (part for one in _manifests(layout) for part in _REQUIREMENTS.findall(layout.read(one)))
    lists = chain.from_iterable(dependency_lists(layout.paths).values())
    for text in chain(map("".join, parts), map(layout.read, lists)):
        for name in _REQUIREMENT.findall(_NO_REQUIREMENT.sub("", text)):
            plain = name.lower().replace("-", "_")
            yield from (plain, _AFFIX.sub("", plain))


def _manifests(layout: Layout) -> Iterator[str]:
    return chain.from_iterable(map(layout.named, PYTHON_PROJECT_FILES))
