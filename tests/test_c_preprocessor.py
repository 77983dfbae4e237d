"""What stands in for the preprocessor of C and C++: its `#if` branches, and its macros."""

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.kinds import Flag
from indexer.languages import registry
from indexer.languages.c_branches import regions
from indexer.languages.c_conditions import UNDEFINED, UNKNOWN, Macro, evaluate
from indexer.languages.c_platforms import predefined
from tests.support import write_tree

MACROS = {"TWO": Macro(1, 2), "OFF": UNDEFINED}


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("1 + TWO * 3 == 7", 1),
        ("0x10UL > 010", 1),
        ("!OFF == TWO", 0),
        ("defined TWO && !defined(OFF)", 1),
        ("OTHER && OFF", 0),
        ("OTHER || TWO", 1),
        ("OTHER || OFF", None),
        ("OTHER > 1", None),
        ("OFF && __has_include(<a/b.h>)", 0),
        ("TWO ? 1 : 0", None),
        ("(TWO", None),
        ("TWO &&", None),
        ("f(", None),
        ("", None),
        ("(" * 5000 + "1" + ")" * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_condition_has_a_value_or_none(condition, value):
    assert evaluate(condition, lambda name: MACROS.get(name, UNKNOWN)) == value


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "#ifdef _WIN32|out|#if A|out|#else|out|#endif|#elif A|in|#else|in|#endif",
        "#if A|in|#elif defined __linux__|in|#else|out|#endif",
        "#ifdef LIB_NO_THREADS|out|#endif|#ifdef CONFIG_NO_HZ|in|#endif",
        "#ifdef _WIN32|#define OWN|#endif|#ifdef OWN|out|#endif",
        "#if A|#define OWN 1|#if !OWN|out|#endif|#endif|#if !OWN|in|#else|in|#endif",
        "#if A|#define OWN 1|#else|#define OWN 2|#endif|#ifndef OWN|out|#elif OWN == 1|in|#endif",
        "#define OWN|#undef OWN|#ifdef OWN|out|#endif",
        "/*|#ifdef _WIN32|*/|in|#if A|in|#endif",
        "#endif|#ifdef _WIN32|in|#endif",
        "#if A|" * 64 + "#ifdef _WIN32|in" + "|#endif" * 65,
    ],
    ids=lambda text: text[:40],
)
def test_the_lines_that_are_left_out(text, line_end):
    lines = text.split("|")
    found = [
        one for one in regions(predefined, line_end.join(lines)) if one.flags == Flag.UNSELECTED
    ]
    left_out = [line for first, last, _ in found for line in lines[first - 1 : last]]
    assert "in" not in left_out
    assert left_out.count("out") == lines.count("out")


def test_another_platforms_variant_keeps_its_callers_as_possible(tmp_path):
    source = (
        "#ifdef _WIN32\nint now(void) {}\n#else\nint now(void) {}\n#endif\nint f() { now(); }\n"
    )
    index = Index(write_tree(tmp_path, f"=== a.c\n{source}"))
    found = {one.line: one.callers for one in index.callers("now").definitions}
    confidences = {line: [call.confidence for call in calls] for line, calls in found.items()}
    assert confidences == {2: ["possible"], 4: ["exact"]}


@pytest.mark.parametrize(
    "code",
    [
        "DEFINE_FLAG(unsigned long, size, 8);",
        "void f() {\n  BUG_ON((int)size < 0, (void *)size, sizeof(int));\n}",
        "void f(Options options = {}) { (this->*run)(new char*[1], new const char*[1]); }",
    ],
)
def test_what_the_grammar_lacks_is_no_syntax_error(code):
    assert extract("a.cc", f"using a::b;\n{code}\n", registry.load("cpp")).error_line == 0
