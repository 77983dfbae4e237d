"""The line of a task that says what it is about, past what a tracker or a template put first."""

import re
from itertools import dropwhile

from indexer.extract.terms import words

MAX_TITLE = 300
# Piped, `gh issue view` prints a line for each field, the title first, and then `--`.
_FIELDS = re.compile(r"\Atitle:\t(.*)\n(?:[\w -]+:\t?.*\n)*--$", re.MULTILINE)
_HEADING = re.compile(r"#+ .*|(\*\*|__).*\1:?|.*:")
_GREETING = re.compile(r"(?i)(?:hi|hello|hey|dear)(?: (?:all|there|team|folks|everyone))?[,!.]?")
_CHECKED_BOX = re.compile(r"[-*] \[[xX]\] ")
_FENCED = re.compile(r"(```|~~~).*\n((?s:.*?))(?:\n\1|\Z)")
_TRACEBACK = "Traceback ("
# What a test runner prints above the name of a failing test.
_FAILURES = re.compile(
    r"(?i)(?:\d+\) |there (?:was|were) \d+ )?(?:failure|error)s?:|=+ failures =+"
)
_TEMPLATE_WORDS = """a actual and background before behavior behaviour bug checklist checks context
    current describe description details did error existing expected feature for happen happened
    initial is issue motivation of overview please prerequisites problem proposal question related
    report reproduce request s see solution steps submitting summary the there this to type was
    what wrong you your
    问题 问题描述 描述 背景 概述 复现步骤 环境 概要 説明 現象 설명 описание
    beschreibung descripción descrição"""
_TEMPLATE = frozenset(_TEMPLATE_WORDS.split())
_TROUBLE_WORDS = "an broken crash crashes exception failed fails failure fix help it urgent"
_VAGUE = _TEMPLATE.union(_TROUBLE_WORDS.split())
# Unless it opens the title, what follows such a word is a circumstance or a means.
_BY_THE_WAY = re.compile(
    r"(?i)\w\W+(?:with|without|under|when|via|on|using|(?:use|raise|throw|call|return)s?)"
    r"(?: an?| the)? \W*$"
)


def is_by_the_way(title: str, word: str) -> bool:
    return bool(_BY_THE_WAY.search(title.partition(word)[0]))


def without_fields(text: str) -> str:
    return _FIELDS.sub(r"\1", text)


def title_of(text: str) -> str:
    """The first line of its own or, for a bare traceback, the error that ends it."""
    lines = _past_template(text) or _worded(text) or [text]
    title = lines[-1] if lines[0].startswith(_TRACEBACK) else lines[0]
    if _FAILURES.fullmatch(title) and lines[1:]:
        title = re.sub(r"^\d+\) ", "", lines[1])
    return re.sub(r"^#+ |^[-*] \[ \] ", "", title)[:MAX_TITLE]


def subject_of(text: str, title: str) -> str:
    """What to rank by. A title that only says that something is wrong takes the next line in."""
    rest = text.partition(title)[2]
    is_vague = _VAGUE.issuperset(words(title.lower())) and _worded(rest)
    return f"{title} {title_of(rest)}" if is_vague else title


def _past_template(text: str) -> list[str]:
    """The lines after a template's opening. Empty if it has none, or if code follows it."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not (lines and _is_template_heading(lines[0])):
        return []
    rest = "\n".join(dropwhile(lambda o: _is_template_heading(o) or _CHECKED_BOX.match(o), lines))
    if fenced := _FENCED.match(rest):
        return _worded(fenced[2]) if fenced[2].startswith(_TRACEBACK) else []
    return _worded(rest)


def _worded(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if words(line)]


def _is_template_heading(line: str) -> bool:
    is_heading = _HEADING.fullmatch(line) and _TEMPLATE.issuperset(words(line.lower()))
    return bool(is_heading or _GREETING.fullmatch(line))
