"""One edit in each tree. A line with `!` in a comment is what `check` must find, and no other."""

import pytest

from tests.support import mapgen

JAVA = """=== a/Conf.java
package a;
public class Conf extends Base {
    public static final int LIMIT = 5;
    public int getSize() { return 1; }
}
=== a/Base.java
package a;
public class Base { public void save() {} }
=== b/Use.java
package b;
%s
"""
USE = "import a.Conf; class Use {\nvoid f(Conf c) {\n%s } }"
C = """=== conf.h
int cap(void);
=== conf.c
int cap(void) { return 1; }
=== use.c
#include "conf.h"
int f(void) { return cap(); } %s
"""
EDITS = {
    "Java constant": (JAVA % (USE % "int n = Conf.LIMIT; // !\n"), "LIMIT = 5", "MAX = 5"),
    "Java supertype": (JAVA % (USE % "c.save(); // !\n"), " extends Base", ""),
    "Java package": (
        JAVA.replace("Base {\n", "Base { // !\n") % "import a.Conf; // !\nclass Use {}",
        "package a;",
        "package z;",
    ),
    "Lombok takes over": (
        JAVA % (USE % "c.getSize();"),
        "public int getSize() { return 1; }",
        "@lombok.Getter int size;",
    ),
    "a data class takes over": (
        "=== K.kt\nclass K(val n: Int) {\nfun copy() = K(n)\n}\n"
        "=== u.kt\nfun f(k: K) { k.copy() }\n",
        "class K(val n: Int) {\nfun copy() = K(n)\n}",
        "data class K(val n: Int)",
    ),
    "Python enum member": (
        "=== c.py\nimport enum\nclass Color(enum.Enum):\n    RED = 1\n"
        "=== u.py\nfrom c import Color\nprint(Color.RED)  # !\n",
        "RED = 1",
        "GREEN = 1",
    ),
    "Python supertype": (
        "=== k.py\nclass Base:\n    def save(self): ...\nclass Sub(Base): ...\n"
        "=== u.py\nfrom k import Base, Sub\nBase().save()\nSub().save()  # !\n",
        "Sub(Base)",
        "Sub",
    ),
    "Rust constant": (
        '=== Cargo.toml\n[package]\nname = "x"\n=== src/conf.rs\npub const LIMIT: u8 = 5;\n'
        "=== src/lib.rs\nmod conf;\nfn f() -> u8 { conf::LIMIT + 1 } // !\n",
        "LIMIT: u8",
        "MAX: u8",
    ),
    "PHP constant": (
        "=== c.php\n<?php class Conf { const LIMIT = 5; }\n"
        "=== u.php\n<?php echo Conf::LIMIT; // !\n",
        "LIMIT = 5",
        "MAX = 5",
    ),
    "C body": (C % "// !", "cap(void) {", "cap2(void) {"),
    "C body, now in assembly": (C % "", "int cap(void) { return 1; }", "=== cap.S\ncap:"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_what_the_edit_breaks(change, tmp_path, edit):
    tree, old, new = EDITS[edit]
    found = change(tree, tree.replace(old, new, 1)).check().findings
    lines = [(tmp_path / one.file).read_text().split("\n")[one.line - 1] for one in found]
    assert lines == [line for line in tree.split("\n") if line.endswith(" !")]
    assert all(one.rule == "removed" for one in found)


def test_a_long_chain_of_assignments_is_checked_in_a_process_that_has_built_nothing(change):
    steps = "".join(f"    if a: v{n + 1} = a(v{n}) or v{n}\n" for n in range(120))
    index = change("=== a.py\n", f"=== a.py\ndef f(a, v0):\n{steps}    return v120.go()\n")
    index.build()
    for command in ("check", "impact"):
        done = mapgen(index.root, command)
        assert (done.returncode, done.stderr) == (0, "")
