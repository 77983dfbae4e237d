"""The line of a task that says what it is about, past what a tracker or a template put first."""

import re

from indexer.extract.terms import words

MAX_TITLE = 300
# Piped, `gh issue view` prints a line for each field, the title first, and then `--`.
_FIELDS = re.compile(r"\Atitle:\t(.*)\n(?:[\w -]+:\t?.*\n)*--$", re.MULTILINE)
_HEADING = re.compile(r"#+ .*|(\*\*|__).*\1:?|.*:")
_CHECKED_BOX = re.compile(r"[-*] \[[ xX]\] ")
_TEMPLATE_WORDS = """a actual and background before behavior behaviour bug checklist checks context
    current describe description details did error existing expected feature for happen happened
    initial is issue motivation of overview please prerequisites problem proposal question related
    report reproduce request s see solution steps submitting summary the there this to type was
    what wrong you your"""
_TEMPLATE = frozenset(_TEMPLATE_WORDS.split())


def without_fields(text: str) -> str:
    return _FIELDS.sub(r"\1", text)


def title_of(text: str) -> str:
    """The first line of its own or, for a bare traceback, the error that ends it."""
    lines = [line.strip() for line in text.split("\n") if words(line)] or [text]
    if _is_template_heading(lines[0]):
        lines = [o for o in lines if not (_is_template_heading(o) or _is_filler(o))] or lines
    title = lines[-1] if lines[0].startswith("Traceback (") else lines[0]
    return re.sub(r"^#+ ", "", title)[:MAX_TITLE]


def _is_template_heading(line: str) -> bool:
    return bool(_HEADING.fullmatch(line)) and _TEMPLATE.issuperset(words(line.lower()))


def _is_filler(line: str) -> bool:
    return bool(_CHECKED_BOX.match(line)) or line.startswith(("```", "~~~"))
