"""A comment or a line break changes no symbol and no edge."""

import re

import pytest

from indexer.index import Index
from tests.support import write_tree

PYTHON = "class A:\n def go(self): ...\nclass B:\n def go(self): ...\n"
KOTLIN = "class V {\n fun go() {}\n}\nclass W {\n fun go() {}\n}\nfun stop() {}\n"
SCRIPT = "class A { go() {} }\nclass B { go() {} }\n"
# Each tree is read with and without the text between « and ».
TREES = {
    "a last line feed": "=== b.py\nfrom a import A\nA()\n"
    "=== a.py\nclass A: ...\nif __name__ == '__main__':\n from a import A\n print(1)«\n»",
    "a loop's variable": f"=== a.py\n{PYTHON}def f(xs: list[A]):\n for «(\n»x«)» in xs: x.go()",
    "a table": "=== a.c\nint a(){}\nint b(){}\nvoid *t[] = {a,« /* 1 */» b« // 2\n»};",
    "a name in parentheses": "=== a.c\nLIB_API Size (« »count« ») (int *p);\n"
    "int f(int n) { return f((Size)n); }",
    "a macro in a comment": "=== a.cc\n«// #define M(a) a\n»#define M(x) x\nint f() { M(1); }\n"
    "int broken( = ;",
    "a macro statement": "=== a.cc\nFLAG_X« »(int, a, 8);\nFLAG_X« »(unsigned long, b, 2);\n"
    "namespace n {\nint g() { return g(); }\n}",
    "a result type": "=== a.cc\nstruct S { static TEXT w(); };\nTEXT «\n»S::w() { return w(); }",
    "a base": "=== a.cc\ntemplate <class T, class U> struct Base { Base(int) {} };\n"
    "struct A : Base<int, int> { A() : Base<int,«\n» int>(1) {} };",
    "a namespace": "=== a.cs\nnamespace App«\n ».Core { class A { public static void Go() {} } }\n"
    "=== b.cs\nusing App.Core;\nclass B { void F() { A.Go(); } }",
    "a package": "=== A.java\npackage app«\n ».core;\npublic class A {}\n"
    "=== B.java\npackage b;\nimport app.core.A;\nclass B { void f() { new A(); } }",
    "aligned methods": "=== a.js\nvar app = {};\napp.a «  »= function () { this.b(); };\n"
    "app.b =«\n » function () {};",
    "a bound function": f"=== a.js\n{SCRIPT}"
    "class C extends A { f() { g(function () { this.go(); }.bind(«\n»this)); } }",
    "JSDoc": f"=== a.js\n{SCRIPT}/** @param {{A}} a */\n«// lint\n»function f(a) {{ a.go(); }}",
    "PHPDoc": "=== a.php\n<?php class A { function go() {} }\nclass B { function go() {} }\n"
    "/** @param A $a */\n«// lint\n»function f($a) { $a->go(); }",
    "no semicolons": "=== a.ts\ninterface P {\n <A>(a: A): Q<A>« // 1\n // 2»\n"
    " <A, B>(a: A): B[]\n go(): void\n}\nconst f = (p: P) => p.go()",
    "an exit": f"=== a.kt\n{KOTLIN}"
    "fun f(n: Any) {\n if (n !is V) {« // no»\n  return\n }\n n.go()\n}",
    "a statement": f"=== a.kt\n{KOTLIN}fun f(n: Any) {{\n stop()\n« // so\n» (n as V).go()\n}}",
    "a condition": f"=== a.kt\n{KOTLIN}fun f(a: Boolean, v: V) {{\n val w = if (a« // so\n»)\n"
    "  (v)\n else (v)\n w.go()\n}",
    "an alias": "=== a.rb\nclass A\n def go; end\n alias_method :run,« # so\n» :go\nend\nA.new.run",
    "cfg_if": "=== lib.rs\ncfg_if! {«\n // so»\n if #[cfg(unix)] { fn a() {} }\n}\nfn b() { a(); }",
}


def graph(root, tree):
    return sorted(
        (one["kind"], one["id"])
        if one["type"] == "symbol"
        else (one["kind"], one["name"], one["confidence"], *(to["id"] for to in one["targets"]))
        for one in Index(write_tree(root, tree)).export()
    )


@pytest.mark.parametrize("name", TREES)
def test_the_layout_does_not_matter(tmp_path, name):
    plain = graph(tmp_path / "plain", re.sub("«[^»]*»", "", TREES[name]))
    assert any("exact" in one for one in plain)
    assert graph(tmp_path / "other", re.sub("[«»]", "", TREES[name])) == plain
