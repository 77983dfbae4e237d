"""The lines that use a member under the name that a framework gives it.

Laravel names a model's scopes and attributes, and .NET's MVVM Toolkit commands and fields.
"""

import re
from collections.abc import Callable

from indexer.store.graph import Graph, StoredSymbol
from indexer.store.lookups import hosts_naming
from indexer.store.unlinked import files_with_words

_MAX_FILES = 200
_COMMENT = re.compile(r"\s*(?://|/?\*|<!--|\{\{--)")
_SHARES_MEMBERS = re.compile(r"\bclass \w+ extends\b|\btrait \w+")
_Written = tuple[str, str]  # the name that its users write, and a pattern of such a use


def uses_by_other_name(
    graph: Graph, read: Callable[[str], str], member: StoredSymbol
) -> list[tuple[str, int]]:
    """Paths and lines. No type leads to the member, so the name is all the evidence."""
    text, family = read(member.file), member.family or ""
    if family == "php" and _may_be_model(graph, text):
        written = _in_laravel(member)
    else:
        written = _in_toolkit(member, text) if family == "csharp" else None
    if not written:
        return []
    (name, pattern), owner = written, member.qualified.partition(".")[0]
    code = files_with_words(graph, name, name, [family])[:_MAX_FILES]
    paths = sorted({*(one.path for one in code), *hosts_naming(graph, name, family)})
    subject = owner.removesuffix("Model").removesuffix("View")
    found = []
    for path in paths:
        user = read(path)
        is_related = path == member.file or owner in user
        # Every view model has a `Name`, so a file must show which one it means.
        if family == "csharp" and not (is_related or subject in path):
            continue
        for number, line in enumerate(user.split("\n"), 1):
            on_others = line if is_related else line.replace("$this->", "")
            if re.search(pattern, on_others) and not _COMMENT.match(line):
                found.append((path, number))
    return found


def _may_be_model(graph: Graph, text: str) -> bool:
    return "Illuminate\\" in text or bool(_SHARES_MEMBERS.search(text) and graph.paths("artisan"))


def _in_laravel(method: StoredSymbol) -> _Written | None:
    if scope := re.fullmatch(r"scope([A-Z])(\w*)", method.name):
        name = scope[1].lower() + scope[2]
        return name, rf"(?:->|::){name}\("
    accessor = re.fullmatch(r"[gs]et([A-Z]\w*)Attribute", method.name)
    if accessor or re.search(r"\) ?(?:->|:) ?Attribute$", method.signature):
        words = accessor[1] if accessor else method.name
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", words).lower()
        return name, rf"->{re.escape(name)}\b(?!\()"
    return None


def _in_toolkit(member: StoredSymbol, text: str) -> _Written | None:
    heading = "".join(text.split("\n")[member.start_line - 1 : member.line])
    if member.kind == "method" and "RelayCommand" in heading:
        name = re.sub(r"^On(?=[A-Z])|Async$", "", member.name) + "Command"
    elif member.kind == "field" and "ObservableProperty" in heading:
        plain = member.name.removeprefix("m_").lstrip("_")
        name = plain[:1].upper() + plain[1:]
    else:
        return None
    return name, rf'\b{re.escape(name)}\b(?!=")'  # not an attribute of the markup
