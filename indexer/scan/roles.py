"""A file's role: source, test, generated or vendored.

The settings decide first, then `.gitattributes`, then the conventions for paths and headers.
"""

import functools
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from indexer.model import Role
from indexer.scan import conventions

# A vendored library's tests are vendored, and a generated test is generated.
_PRECEDENCE: tuple[Role, ...] = ("vendored", "generated", "test")
_FOLDERS = {role: frozenset(names.split()) for role, names in conventions.FOLDERS.items()}
_TOP_FOLDERS = {role: frozenset(names.split()) for role, names in conventions.TOP_FOLDERS.items()}
_DOMAIN_FOLDERS = frozenset(conventions.DOMAIN_FOLDERS.split())

_HEADER_CHARACTERS = 4000
# A comment, or a line that may stand before a file's first comment.
_HEADER_PART = re.compile(
    r"""\s*(?: (?P<comment> /\*.*?\*/ | <!--.*?--> | r?\"\"\".*?\"\"\" | r?'''.*?'''
                          | (?://|\#|--|;)[^\n]* )
             | <\?(?:php|xml[^\n]*) | ["']use\ \w+["'];? | package\ [\w.]+;?
             | (?P<imports> import\ \([^)]*\) | (?:namespace|use)\ [\w\\]+; ) )""",
    re.DOTALL | re.VERBOSE,
)
_COMMENT_MARKS = re.compile(r"""^(?:<!--|r?["']{3}|[\s/*#;!=-])+""")
# After the imports, any other comment is about the first declaration.
_ABOUT_FILE = re.compile(r"(?i)this (?:file|is an? (?:\w+ )?generated file)\b")
# A line of prose. One with an `@` is spared, as in `* @test`.
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*(?://[^@\n]*|/?\*(?:(?!\*/.)[^@\n])*)$")
_PROSE_SUFFIXES = (".md", ".rst", ".txt")


class PatternRule(NamedTuple):
    """Says that the paths below `folder` that match `regex` have, or do not have, a role."""

    folder: str
    regex: str
    role: Role
    holds: bool
    reason: str


class RoleRules(NamedTuple):
    """What one repository says about roles. Of its rules, the last that matches wins."""

    rules: tuple[PatternRule, ...] = ()
    # Folders that are the project's own product, though their names give another role.
    own_folders: tuple[str, ...] = ()

    def role(self, path: str, text: str) -> Role:
        return self._judge(path, text)[0]

    def explain(self, path: str, text: str) -> str:
        """Why the file has its role."""
        return self._judge(path, text)[1]

    def _judge(self, path: str, text: str) -> tuple[Role, str]:
        denied: dict[Role, str] = {}
        for rule in reversed(self.rules):
            if rule.role in denied or not path.startswith(rule.folder):
                continue
            if re.search(rule.regex, path[len(rule.folder) :]):
                if rule.holds:
                    return rule.role, rule.reason
                denied[rule.role] = rule.reason
        judged = _judged_part(path)
        stem, extension = posixpath.splitext(judged)
        folder, spelled = judged.rpartition("/")[0], f"/{stem}{extension.lower()}"
        for role in _PRECEDENCE:
            if role in denied:
                continue
            if reason := self._path_sign(role, folder, spelled):
                return role, reason
            if role == "test" and (reason := _test_sign(spelled, text)):
                return role, reason
            if role == "generated" and _has_generated_header(path, text):
                return role, "its header says that it is generated"
        default = "nothing marks it as a test, generated or vendored"
        return "source", next(iter(denied.values()), default)

    def _path_sign(self, role: Role, folder: str, spelled: str) -> str | None:
        """The first convention by which a path has the role."""
        for marked in _marked_folders(role, folder):
            if marked not in self.own_folders:
                return f"in the folder {marked}"
        for regex, meaning in _path_signs(role):
            if regex.search(spelled):
                return meaning
        return None


def _judged_part(path: str) -> str:
    source_set = re.search(conventions.MAIN_SOURCE_SET, "/" + path)
    return path[: source_set.end() - 1] if source_set else path


@functools.lru_cache(maxsize=64)  # files come folder by folder
def _marked_folders(role: Role, innermost: str) -> tuple[str, ...]:
    """Of a folder and those around it, the ones whose names give the role."""
    marked = []
    folder = parent = ""
    for part in innermost.split("/"):
        name = part.lower()
        is_marked = name in _FOLDERS[role] or (not folder and name in _TOP_FOLDERS[role])
        is_domain_word = name == "vendor" and parent in _DOMAIN_FOLDERS
        folder, parent = f"{folder}{part}/", name
        if is_marked and not is_domain_word:
            marked.append(folder)
    return tuple(marked)


@functools.cache
def _path_signs(role: Role) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(regex), meaning) for regex, meaning in conventions.PATHS[role]]


def _test_sign(spelled: str, text: str) -> str | None:
    for path_regex, text_regex, meaning in conventions.TESTS_BY_TEXT:
        if re.search(path_regex, spelled) and (
            not text.strip() or re.search(text_regex, _COMMENT_LINE.sub("", text))
        ):
            return meaning
    return None


def _has_generated_header(path: str, text: str) -> bool:
    # A stub for people to fill in guards only its marker.
    lines = (line for line in _header_lines(path, text) if "edit this line" not in line)
    return any(re.search(regex, line) for line in lines for regex in conventions.GENERATED_HEADERS)


def _header_lines(path: str, text: str) -> Iterator[str]:
    """The lines about generation in the comments that come before a file's first code."""
    head = text[:_HEADER_CHARACTERS]
    if "generated" not in head.lower() and "Bison" not in head:
        return
    position, is_late = 0, False
    while part := _HEADER_PART.match(head, position):
        position, is_late = part.end(), is_late or bool(part["imports"])
        comment = part["comment"] or ""
        is_heading = comment.startswith("#") and path.lower().endswith(_PROSE_SUFFIXES)
        if not is_heading:
            lines = (_COMMENT_MARKS.sub("", line) for line in comment.split("\n"))
            yield from filter(_ABOUT_FILE.match, lines) if is_late else lines
