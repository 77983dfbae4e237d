"""What a folder is for, as its docstring, manifest, README or build file says."""

import re
from collections.abc import Iterator
from html import unescape

from indexer.analysis.manifests import description_in
from indexer.analysis.manifests.tree import Tree
from indexer.store.structure import TreeFile

MAX_PURPOSE = 120
_MIN_WORDS, _MAX_MENU_WORDS = 2, 3
_README_CHARACTERS = 6000
_PACKAGE_FILES = ("__init__.py", "doc.go", "mod.rs", "lib.rs", "package-info.java")
_README = re.compile(r"(?i)readme(?:\.(?:md|markdown|rst|txt|adoc|rdoc))?")
_NOT_TEXT = re.compile(r"(?s)<!--.*?-->|```.*?(?:```|$)|\A---\n.*?\n---\n|<h\d.*?</h\d>")
_HEADING = re.compile(r"(?m)^(?:#+ +|={1,3} +(?=\w))(.+)$|^(?:[=*#~-]{2,}\n)?(\S.*)\n[=*#~-]{2,}$")
_INTRODUCES = re.compile(
    r"(?i)\b(?:about|overview|intro|description|summary|purpose|what)|[简簡]介"
)
_SECTION = re.compile(
    r"(?i)\W*(?:about|overview|introduction|description|features|install(?:ation|ing)?|usage"
    r"|getting started|quick ?start|documentation|contributing|licen[cs]e"
    r"|(?:table of )?contents)\W*"
)
_NOT_PROSE = re.compile(
    r"\s{4}|\s*(?:\.\. |[|:$=+-]|\* |\d+\. |> *(?:\[!|#))|.*(?i:copyright|licen[cs]e)"
    r"|(?s:.*)WARRANT|Unless required by"
)
# Advice and directions say nothing of what a thing is.
_ADVICE = re.compile(
    r"(?i)\W*(?:visit|see|please|note that|check out|if"
    r"|there (?:is|are)|in (?:order|case|the \w+ (?:case|event))"
    r"|for (?:more|the (?:full|latest)|details))\s"
    r"|\W*(?:note|warning|important|notice|caution) ?[:!]"
)
# Any other word in angle brackets is text, as in `List<Order>` or `<root>/data`.
_TAG = r"(?i)<(\w+)>(?=.*</\1>)|</\w+>|<\w+ [^<>]*=[^<>]*>|<(?:br|hr|p) ?/?>|<\w+[:@][^<>]*>"
_MARKUP = (
    (re.compile(r"!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])|^\s*> "), ""),
    (re.compile(_TAG), ""),
    (re.compile(r"\[([^\[\]]*)\](?:\([^)]*\)|\[[^\]]*\])"), r"\1"),
    (re.compile(r"(?::\w+:)?`+~?([^`]*?) ?`+_{0,2}"), r"\1"),
    (re.compile(r"(?<!\S)\[([\w:]+)\]"), r"\1"),
    (re.compile(r"\*\*([^\s*/][^*]*)\*\*"), r"\1"),
    (re.compile(r"\*\*?(\w[^*]*)(?<! )\*\*?"), r"\1"),
    (re.compile(r"(?<!\S)_([^\W_][^_]* [^_]*\S)_(?!\w)"), r"\1"),  # one word may be a name
)
# The title of a folder's menu of options, and a heading like "Makefile for the memory manager".
_BUILD_FILES = {
    "Kconfig": re.compile(r'(?>(?:(?:#.*)?\n)*)menu(?:config \w+\n\s*(?:bool|tristate))? "(.+?)"'),
    "Makefile": re.compile(r"(?:#.*\n|\n)*?# *(?i:makefile for the) (.+(?:\n# [a-z].*)*)"),
}
_SEPARATOR = re.compile(r" ?[|·•] ?")
_ENTITY = re.compile(r"&\w+;")
_NOT_A_SENTENCE = re.compile(r"""://|= ?["']|[Dd]o not edit""")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!](?=\s)|。")


def purpose(tree: Tree, folder: str, files: list[TreeFile]) -> str:
    """Empty when nothing says. `files` are those directly in the folder."""
    return next(filter(None, map(sentence, _statements(tree, folder, files))), "")


def readme_title(tree: Tree, files: list[TreeFile]) -> str:
    """Empty if the first heading opens a section, as it does where a logo stands for the title."""
    heading = _HEADING.search(_readme(tree, files))
    if not heading:
        return ""
    title = _unmarked(heading[1] or heading[2]).strip("# ")
    follows_prose = heading[0].startswith("##") and any(_prose(heading.string[: heading.start()]))
    return "" if follows_prose or _SECTION.fullmatch(title) else title


def sentence(text: str) -> str:
    """The first sentence without markup; empty if it is just a name, an address or code."""
    text = _unmarked(text)
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    if (len(text.split()) < _MIN_WORDS and text.isascii()) or _NOT_A_SENTENCE.search(text):
        return ""
    return text if len(text) <= MAX_PURPOSE else text[:MAX_PURPOSE].rsplit(" ", 1)[0] + "…"


def _statements(tree: Tree, folder: str, files: list[TreeFile]) -> Iterator[str]:
    docs = {file.path[len(folder) :]: file.doc for file in files}
    yield from (docs.get(name, "") for name in _PACKAGE_FILES)
    yield from (
        doc for name, doc in docs.items() if name.endswith(".go") and doc.startswith("Package ")
    )
    yield description_in(tree, folder, list(docs))
    yield next(_prose("\n\n".join(_introductions(_readme(tree, files)))), "").rstrip()
    for name, statement in _BUILD_FILES.items():
        if name in docs and (said := statement.match(tree.text(folder + name))):
            words = said[1].replace("\n#", " ").strip()
            yield words[:1].upper() + words[1:]


def _prose(text: str) -> Iterator[str]:
    """The paragraphs that may say what a thing is."""
    paragraphs = re.split(r"\n\s*\n", text)
    prose = (one for one in paragraphs if not (_NOT_PROSE.match(one.strip("\n")) or _is_menu(one)))
    return (one for one in prose if _says_what_it_is(sentence(one)))


def _is_menu(paragraph: str) -> bool:
    """A row of links, as to the docs or to other languages. The current one may be plain."""
    items = _SEPARATOR.split(_unmarked(paragraph))
    has_link = "](" in paragraph or "<a " in paragraph
    return has_link and len(items) > 1 and all(len(one.split()) <= _MAX_MENU_WORDS for one in items)


def _says_what_it_is(said: str) -> bool:
    return bool(said) and not _ADVICE.match(said)


def _introductions(readme: str) -> Iterator[str]:
    """The text up to the second heading, and under one like "Overview". The rest is how-to."""
    parts = _HEADING.split(readme)
    yield parts[0]
    sections = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    for position, (marked, underlined, text) in enumerate(sections):
        is_title = not position and not re.match(r"(?i)\W*licen[cs]e\W*$", marked or underlined)
        if is_title or _INTRODUCES.search(marked or underlined):
            yield text


def _readme(tree: Tree, files: list[TreeFile]) -> str:
    paths = (file.path for file in files if _README.fullmatch(file.path.rpartition("/")[2]))
    return _NOT_TEXT.sub("", tree.text(next(paths, ""))[:_README_CHARACTERS])


def _unmarked(text: str) -> str:
    text = " ".join(text[:_README_CHARACTERS].split())
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    return " ".join(_ENTITY.sub(lambda found: unescape(found[0]), text).split())
