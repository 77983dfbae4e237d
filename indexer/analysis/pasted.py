"""Places as tools print them, often on another machine."""

import re

from indexer.analysis.spelling import common_tail
from indexer.store.graph import Graph

_PLACES = (
    r"^(.+\.\w+)(?:\(|:line |:\[|#L)(\d+)(?:, ?\d+)?[)\]]?:?$",  # tsc, .NET, Maven, a code host
    r"^(.+\.\w+)\((\d+), ?\d+\): (?:error|warning) .*",
    r'^\s*File "(.+)", line (\d+).*',
    r"^\s*at (?:.*[^/\\]\(|async )?(.+):(\d+):\d+\)?(?: \{)?$",  # Node
    r"^.*\blambda\$.*\((.+):(\d+)\)$",  # any other frame of Java has a name to go by
    r"^\s*(\S+\.go):(\d+) \+0x\w+$",
    r"^(?:.* in )?(\S+\.\w+) on line (\d+)$",  # PHP
    r"^\s*#\d+ (\S+\.php)\((\d+)\): .*",
    r"^\s*(?:from )?(\S+):(\d+):in [`'].*",  # Ruby
    r"^\s*(?:--> )?([^:\[]+\.\w+):(\d+):\d+: .*",  # with a column, the path may hold spaces
    r"^\s*(?:--> )?(\S+\.\w+):(\d+)(?::\d+)?(?:: .*)?$",  # a compiler's or a linter's message
)
_RANGE = re.compile(r"#L(\d+)(?:C\d+)?-L(\d+)(?:C\d+)?$")
_ELSEWHERE = re.compile(r"[/\\]|[A-Za-z]:[/\\]|[\w-]+://")
_INSTALLED = re.compile(
    r".*/(?:(?:site|dist)-packages|node_modules|registry/src|checkouts|pkg/mod|gems|vendor)/"
)
_STANDARD = re.compile(r"/(?:python[\d.]+|Lib|ruby/[\d.]+|go[\d.-]*/src|rustc/\w+|usr/include)/")


def as_place(text: str) -> str:
    """`PATH:LINE` or `PATH:FROM-TO`, if the text is either in some other form."""
    text = text.rstrip("\r\n")
    for pattern in _PLACES:
        text = re.sub(pattern, r"\1:\2", text)
    text = _RANGE.sub(r":\1-\2", text)
    if not text.startswith("file://"):
        return text
    from urllib.parse import unquote

    return unquote(text.removeprefix("file://"))


def copy_in_tree(graph: Graph, path: str) -> str | None:
    """The one file that a path of a container, of CI or of an installed package ends like."""
    if not _ELSEWHERE.match(path):
        return None
    path = path.replace("\\", "/")
    written = path.split("/")
    installed = _INSTALLED.match(path)
    if not installed and _STANDARD.search(path):
        return None
    # A name alone is chance, unless it is all that either path has to go by.
    needed = path.count("/", installed.end()) + 1 if installed else 2
    depths = {}
    for file in graph.paths(written[-1]):
        parts = file.split("/")
        depth = common_tail(parts, written)
        if depth >= needed or (depth == len(parts) and not installed):
            depths[file] = depth, depth == len(parts)
    best = [file for file, depth in depths.items() if depth == max(depths.values())]
    return best[0] if len(best) == 1 else None
