"""A name that is gone, where a library that the file opens could have it too."""

import pytest

# The file that defines `Gone`, then one that uses it inside `f`.
TREES = {
    "java": """=== a/Gone.java
        package a; public class Gone {}
        === a/Use.java
        package a; import java.util.*; class Use {
        void f() { new Gone(); } }
        """,
    "csharp": """=== Gone.cs
        namespace N { public class Gone { public static void Go() {} } }
        === Use.cs
        using System; namespace N { class Use {
        void f() { Gone.Go(); } } }
        """,
    "swift": """=== Sources/A/Gone.swift
        class Gone { static func go() {} }
        === Sources/A/Use.swift
        import Foundation
        func f() { Gone.go() }
        """,
    "c": """=== gone.c
        void Gone(void) {}
        === use.c
        #include <stdio.h>
        void f(void) { Gone(); }
        """,
    "cpp": """=== gone.hpp
        namespace a { class Gone { public: static void go() {} }; }
        === use.cpp
        #include "gone.hpp"
        void f() { a::Gone::go(); }
        """,
}


def parts(language):
    tree = "\n".join(line.strip() for line in TREES[language].split("\n"))
    defining, _, using = tree.rpartition("===")
    header, _, text = defining.partition("\n")
    return tree, f"{header}\n", text, f"==={using}"


@pytest.mark.parametrize("language", TREES)
def test_check_and_impact_find_what_still_names_it(change, language):
    tree, header, text, _ = parts(language)
    index = change(tree, header + text.replace("Gone", "Kept"))
    assert [(one.line, one.rule) for one in index.check().findings] == [(2, "removed")]
    assert any(one.id.endswith((":f", ".f")) for one in index.impact().code)


def test_a_new_import_may_bring_it(change):
    tree, header, _, using = parts("csharp")
    after = header + using.replace("using System;", "using System; using Library;")
    assert change(tree, after).check().findings == []


@pytest.mark.parametrize("now", ["#define Gone abort\n", "enum Step { First, Gone };\n"])
def test_it_may_have_become_a_constant(change, now):
    tree, header, _, _ = parts("c")
    assert change(tree, header + now).check().findings == []
