"""`check` on calls whose arguments do not fit."""

import pytest

from tests.changes.marked import marked_lines, versions

DATACLASS = """
=== a.py
from dataclasses import dataclass, field
from typing import ClassVar
@dataclass(frozen=True)
class Base:
    kinds: ClassVar[int]
    name: str
    <|size: int = field(repr=False)>
@dataclass
class Box(Base):
    tags: list = field(default_factory=list)
=== b.py
from a import Box
Box("a")  # HERE
Box("a", 1)
"""
OVERRIDE = """
=== a.py
class Base:
    def put(self, a): ...
    def run(self): <pass|self.put(1, 2)>  # HERE
class Sub(Base):
    def put(self, a): ...
"""
EXTENSION = """
=== a.kt
class T {
    fun eat(<s: String|>) {}
}
=== b.kt
fun f(t: T) { t.eat("x") } // HERE
"""
UNDER_LIBRARY = """
=== T.java
class T extends Lib { @Override void eat() {}
  <void eat(String s) {}|> }
=== U.java
class U { void f(T t) { t.eat("x"); } } // HERE
"""
HIDING = """
=== a.cpp
struct T : Lib { void f(int a<|, int b>) {} };
void g(T t) { t.f(1); } // HERE
"""
FOUND = {
    "an overload that overrode nothing": UNDER_LIBRARY,
    "a C++ method that hides a library's": HIDING,
    "a callback": """
        === a.ts
        function f<T>(<|n: number, >run: () => void, last: T) {}
        f(() => {}, 1) // HERE
        function g(<|n: number, >run: () => void) {}
        g(() => {}) // HERE
        """,
    "a partial class": """
        === T.cs
        partial class T : Lib { void Eat(<|int n>) {}
          void F() { Eat(); } } // HERE
        """,
    "a parameter more": """
        === a.py
        def f(a<|, b>): ...
        === b.py
        from a import f as g
        g(1, 2); g(1)  # HERE
        g(*[1, 2])
        """,
    "a parameter that is only taken by name": "=== a.py\ndef f(a, <|*, >b): ...\nf(1, 2)  # HERE",
    "an argument dropped from a long call": """
        === a.py
        def f(a, b): ...
        f(  # HERE
            a=1,
        <    b=2,|>
        )
        """,
    "a constructor": """
        === a.py
        class A:
            def __init__(self, a<|, b>): ...
            @classmethod
            def make(cls): return cls(1)  # HERE
        class B(A): ...
        class C(A):
            def __init__(self):
                super().__init__(1)  # HERE
                A.__init__(self, 1)  # HERE
        === b.py
        from a import B
        B(1)  # HERE
        """,
    "a constructor that is gone": """
        === a.py
        class A:
            <def __init__(self, a): ...|pass>
        === b.py
        from a import A
        A(1)  # HERE
        """,
    "an override that is gone": """
        === a.py
        class A:
            def put(self): ...
        === b.py
        from a import A
        class B(A):
            <def put(self, a): ...|pass>
        B().put(1)  # HERE
        """,
    "a dataclass's field": DATACLASS,
    "an override that does not fit either": OVERRIDE,
    "Ruby": """
        === a.rb
        class A
          def initialize(a<|, b>); end
          def put(a = 1<|, size:>); end
          def run
            put # HERE
            put(1, size: 2)
          end
        end
        A.new(1) # HERE
        A.new(1, key: 2)
        """,
    "ERB": """
        === a.rb
        class A; def self.top(a<|, b>); end; end
        === a.html.erb
        Tōp: <%= A.top(1) %> HERE
        Top: <%= A.top(1, 2) %>
        """,
    "PHP": """
        === a.php
        <?php class A { function __construct($a<|, $b>) {} static function f($<old|new>) {} }
        new A(1); // HERE
        new A(1, 2, 3);
        A::f(old: 1); // HERE
        """,
    "TypeScript": """
        === a.ts
        export const f = (a: number<|, b: string>, c?: number) => a
        export class A { constructor(<a: number|>) {} }
        === b.tsx
        import { f, A } from "./a"
        f(1) // HERE
        class B extends A { constructor() { super(1) } } // HERE
        """,
    "Go": """
        === a.go
        package a
        type T struct{}
        func (t T) M(a<|, b> int, rest ...int) {}
        func f(t T) {
            t.M(1) // HERE
            T.M(t, 1, 2)
            t.M(pair())
        }
        """,
    "Rust": """
        === src/lib.rs
        struct T;
        impl T { #[inline] fn m(&self<|, a: u8>) {} }
        fn f(t: T) {
            t.m(); // HERE
            T::m(&t); // HERE
            T::m(&t, 1);
            T.m(1);
        }
        """,
    "C": """
        === a.h
        int f(int a<|, int b>);
        === a.c
        #include "a.h"
        int f(int a<|, int b>) { return a; }
        === b.c
        #include "a.h"
        int g(void) { return f(1); } // HERE
        """,
    "C++": """
        === a.hpp
        struct T { int f(int a<|, int b>, int c = 0); };
        === a.cpp
        #include "a.hpp"
        int T::f(int a<|, int b>, int c) { return a; }
        === b.cpp
        #include "a.hpp"
        int g(T t) { return t.f(1); } // HERE
        """,
    "a Java overload": """
        === T.java
        class T { void eat() {} <void eat(String s) {}|> }
        === U.java
        class U { void f(T t) { t.eat();
          t.eat("x"); } } // HERE
        """,
    "a Java constructor": """
        === T.java
        class T { T(<|int n>) {} }
        === U.java
        class U { T t = new T(); } // HERE
        """,
    "a new Java call": """
        === T.java
        class T { void eat() {}
          void f() { <|eat(1);> } } // HERE
        """,
    "C#": """
        === T.cs
        class T { void Eat(<|int n>) {} void Put(int <old|fresh>) {}
          void F() { Eat(); // HERE
          Put(old: 1); } } // HERE
        === U.cs
        class U { void F(T t) { t.Eat(); } } // HERE
        """,
    "Kotlin": EXTENSION,
    "a Kotlin constructor": """
        === a.kt
        class T(val a: Int<|, val b: Int>)
        === b.kt
        val t = T(1) // HERE
        """,
    "a Swift label": """
        === a.swift
        class T { func eat(<food|meal>: Int) {} }
        === b.swift
        func f(t: T) { t.eat(food: 1) } // HERE
        """,
    "a Go call with type arguments": """
        === a.go
        package a
        func save[T any, U any](a<|, b> T) {}
        func one[T any](a<|, b> T) {}
        func f() {
            save[int, int](1) // HERE
            one[int](1) // HERE
        }
        """,
    "a call whose text is part of an old one": """
        === a.py
        def load(a): ...
        def reload(a, b): ...
        reload(1, 2)
        <|load(1, 2)>  # HERE
        """,
    "arguments that were one": "=== a.py\ndef f(a): ...\nf(1<|, >2)  # HERE",
    "an import that now leads elsewhere": """
        === a.py
        def f(a): ...
        === b.py
        def f(a, b): ...
        === c.py
        from <a|b> import f
        def g():
            f(1)  # HERE
        """,
    "a long Java call": """
        === T.java
        class T { void eat(int a) {}
          void f() { eat( // HERE
            1<|, 2>); } }
        """,
    "Java beside a static glob": """
        === T.java
        class T { void eat(<|int a>) {} }
        === U.java
        import static lib.Assert.*;
        class U { void f(T t) { t.eat(); } } // HERE
        """,
    "Java with keywords of other languages in its comments": """
        === T.java
        /** We expect the actual record here. */
        class T { T(<|int a>) {} }
        === U.java
        class U { T t = new T(); } // HERE
        """,
    "Java under a well-known interface": """
        === T.java
        class T implements Runnable { void eat(<|int a>) {} public void run() {} }
        === U.java
        class U { void f(T t) { t.eat(); } } // HERE
        """,
    "a record's new component": """
        === T.java
        class T { record Point(int x<|, int y>) {
          Point(int a, int b, int c) { this(a<|, b>); } } }
        === U.java
        class U { Object a = new T.Point(1, 2, 3), all = new T.Point[2];
          Object b = new T.Point(1); } // HERE
        """,
    "a new call of a record": """
        === T.java
        record T(long first, int... rest) { T {} }
        === U.java
        class U { Object a = new T(1)<|, b = new T(1, 2, 3)>,
          c = <null|new T()>; } // HERE
        """,
    "a type that only holds void": """
        === a.ts
        type Run = () => void
        type Loop = Loop | Run
        function f(<|run: Loop>) {}
        f() // HERE
        """,
    "Java's super": """
        === T.java
        class T { T(int a<|, int b>) {} }
        === U.java
        class U extends T { U() { super(1); } } // HERE
        """,
    "a Java enum's constant": """
        === T.java
        enum T {
          A(1), // HERE
          B(1<|, 2>);
          T(int a<|, int b>) {} }
        """,
    "a C# constructor": """
        === T.cs
        class T { public T(int a<|, int b>) {} }
        === U.cs
        class U : T { T t = new T(1); // HERE
          U() : base(1) {} } // HERE
        """,
    "a Swift initialiser": """
        === a.swift
        struct T { init(a: Int<|, b: Int>) {} }
        === b.swift
        func f() { _ = T(a: 1) } // HERE
        """,
    "a Swift extension of a standard type, in asynchronous code": """
        === a.swift
        extension String { func tidy(<|width: Int>) -> String { self } }
        === b.swift
        func f(text: String) async -> String { text.tidy() } // HERE
        """,
    "a C++ constructor and free function": """
        === a.hpp
        struct T { T(int a<|, int b>, int c); };
        int f(int a<|, int b>);
        === b.cpp
        #include "a.hpp"
        void g() {
          T t(1, 2); // HERE
          f(1); } // HERE
        """,
    "a Kotlin function outside any class": """
        === a.kt
        fun f(a: Int<|, b: Int>) {}
        === b.kt
        fun g() { f(1) } // HERE
        """,
}
NEW_CALL = "=== a.py\n{}\n<|{}>\n".format
NEW_TS_CALL = "=== a.ts\n{}\n<|{}>\n".format
NEW_RUBY_CALL = "=== a.rb\nclass A\n{}\ndef f(o)\n<|{}>\nend\nend\n".format
SILENT = {
    "an alias of void": """
        === kinds.ts
        export type Nothing = void
        export type Maybe<T> = T extends string ? T : (Nothing)
        === a.ts
        import * as kinds from "./kinds"
        function f(a: kinds.Nothing, b: kinds.Maybe<number>) {}
        <|f()>
        """,
    "a default": "=== a.py\ndef f(a<|, b=1>): ...\nf(1)\n",
    "it did not fit before": "=== a.py\ndef f(a<|, b=1>): ...\nf()\n",
    "an old fault in an edited file": "=== a.py\ndef f(a): ...\nf()\n<|x = 1>\n",
    "a decorator": NEW_CALL("import lib\n@lib.inject\ndef f(a): ...", "f()"),
    "an expected error": NEW_CALL("def f(a): ...", "with f.raises(TypeError): f()"),
    "a handler": NEW_CALL("def f(a): ...", "try: f()\nexcept TypeError: pass"),
    "a waiver": NEW_CALL("def f(a): ...", "f()  # type: ignore"),
    "one of two definitions": NEW_CALL("if X:\n def f(a): ...\nelse:\n def f(): ...", "f()"),
    "an override that fits": OVERRIDE.removesuffix("a): ...\n") + "a, b): ...\n",
    "an outside parent comes first": NEW_CALL(
        "import lib\nclass M:\n def f(self): ...\nclass A(lib.Base, M): ...", "A().f(1); A(1)"
    ),
    "unknown parents": NEW_CALL("class A(*bases): ...", "A(1)"),
    "a maker of its own": NEW_CALL("class A:\n def __new__(cls, a): ...", "A(1); A.__new__(A, 1)"),
    "a static method in the old style": NEW_CALL(
        "class A:\n def f(a): ...\n f = staticmethod(f)", "A().f(1)"
    ),
    "a class that becomes an instance": NEW_CALL(
        "class W:\n def f(self, a): ...\nclass F:\n widget = W", "F().widget.f(1)"
    ),
    "a function kept in a class": NEW_CALL("def f(self): ...\nclass A:\n g = f", "A().g()"),
    "a field that is no parameter": DATACLASS.replace("repr=", "init="),
    "Ruby's bare super": """
        === a.rb
        class A; def f(a); end; end
        class B < A
          <|def f(a); super do end; end>
        end
        """,
    "a void parameter": "=== a.ts\nclass S<T> { next(a: T) {} }\n<|new S().next()>\n",
    "a method named init": "=== T.java\nclass T { void init(int a) {}\n<|T t = new T();> }\n",
    "JavaScript": "=== a.js\nfunction f(a<|, b>) {}\nf(1)\n",
    "an old-style prototype": "=== a.c\nint f();\n<|int g(void) { return f(1); }>\n",
    "a library may have the overload": UNDER_LIBRARY.replace("<void", "<@Override void"),
    "a new call of what a library may have": FOUND["a new Java call"].replace(
        "T {", "T extends Lib {"
    ),
    "an overload that C++ takes from a supertype": HIDING.replace("Lib {", "Lib { using Lib::f;"),
    "the overload becomes an extension": EXTENSION + "<|fun T.eat(s: String) {}>\n",
    "a file that marks no override": UNDER_LIBRARY.replace("@Override", ""),
    "a primary constructor": """
        === T.cs
        class T<|(int a, int b)> { T(int a) {} <T(int a, int b) {}|> }
        === U.cs
        class U { T t = new T(1, 2); }
        """,
    "inherited constructors": """
        === a.cpp
        struct B { B(int a, int b) {} };
        struct T : B { <T(int a, int b) : B(a, b) {}|using B::B;> T() : B(0, 0) {} };
        void g() { new T(1, 2); }
        """,
    "initialisers that Swift writes": """
        === a.swift
        struct S: Decodable { <init(from d: Decoder) {}|>
          init(a: Int) {} }
        === b.swift
        class C { <init() {}|>
          convenience init(a: Int) {} }
        === c.swift
        func f(d: Decoder) { _ = S(from: d); _ = C() }
        """,
    "a name after a vararg": """
        === a.kt
        fun log(<|vararg >m: String, tag: String) {}
        fun g() { log("a", tag = "x") }
        """,
    "an attribute macro": "=== src/lib.rs\n#[builder]\nfn f(a: u8) {}\n<|fn g() { f(); }>\n",
    "a builder's block": NEW_RUBY_CALL("def body; end", "Mail.new do body 1 end"),
    "a list of signatures": NEW_CALL(
        "import lib\nclass I(lib.Interface):\n def f(a): ...", "def g(i: I): i.f(1)"
    ),
    "a bound function": "=== a.ts\nfunction f(a: 1) {}\nconst g = f.bind(null, 1)\n<|g()>\n",
    "a local that is a bound function": """
        === a.ts
        function f(a: 1) {}
        function h() { const g = f.bind(null, 1); <|g()> }
        """,
    "a cast": NEW_TS_CALL("const s = { put() {} } as Store", "s.put(1)"),
    "a variable of any type": NEW_TS_CALL(
        "class A { put() {} }\nconst s: any = new A()", "s.put(1)"
    ),
    "a spread object": NEW_TS_CALL("const s = { put() {}, ...more }", "s.put(1)"),
    "a Ruby setter among several targets": NEW_RUBY_CALL("def b=(v); end", "a, self.b = 1, 2"),
    "a Ruby test for a method": NEW_RUBY_CALL("def g(a); end", "defined?(g)"),
    "a block with another self": NEW_RUBY_CALL("def g(a); end", "o.instance_eval { g }"),
    "a prepended module": """
        === a.rb
        module M; def g(a); end; end
        class A; prepend M; def g; end; end
        <|A.new.g(1)>
        """,
    "a Ruby method that an alias replaces": NEW_RUBY_CALL(
        "def g; end; def h(a); end; alias_method :g, :h", "g(1)"
    ),
    "a mixin's own class method": """
        === a.rb
        module M; def self.create; end; end
        class B; def self.create(a); end; end
        class A < B; include M; end
        <|A.create(1)>
        """,
    "a function of another script": "=== a.rb\ndef task; end\n=== b.rb\nrequire 'x'\n<|task 1>\n",
    "an anonymous class under an outside type": """
        === T.java
        class T { void eat() {}
          Object o = new Lib() { void f() { <|eat(1);> } }; }
        """,
    "a second bound": """
        === T.java
        class A { void eat() {} }
        class T { <X extends A & Lib> void f(X x) { <|x.eat(1);> } }
        """,
    "a bare call beside a static glob": """
        === T.java
        import static lib.Assert.*;
        import static p.A.eat;
        class T { void f() { <|eat(1);> } }
        === p/A.java
        package p; class A { static void eat() {} }
        """,
    "a macro that is several arguments": """
        === a.c
        #define AT __FILE__, __LINE__
        #define SIZED(s) s, sizeof(s)
        int f(char *a, int b) { return b; }
        <|int g(void) { return f(AT) + f(SIZED("a")); }>
        """,
    "parameters that depend on the build": """
        === a.c
        int f(int a
        #ifdef WIDE
          , int b
        #endif
        ) { return a; }
        <|int g(void) { return f(1) + f(1, 2); }>
        """,
    "a receiver with a type": """
        === src/lib.rs
        struct T;
        impl T { fn m(self: Arc<Self>) {} }
        <|fn f() { T::m(make()); }>
        """,
    "another library's dataclass": NEW_CALL(
        "from lib import dataclass\n@dataclass\nclass A:\n a: int = Field(alias='b')", "A(b=1)"
    ),
    "a decorator with a standard name": NEW_CALL(
        "def cache(f): ...\n@cache\ndef f(store): ...", "f()"
    ),
    "a method that its instance replaces": NEW_CALL(
        "class A:\n def __init__(self, g): self.f = g\n def f(self): ...", "A(1).f(1)"
    ),
    "a default from a plain parent": NEW_CALL(
        "from dataclasses import dataclass\nclass B:\n a = 1\n@dataclass\nclass A(B):\n a: int",
        "A()",
    ),
    "the shallowest embedded method": """
        === a.go
        package a
        type Deep struct{}
        func (Deep) M() {}
        type A struct{ Deep }
        type B struct{}
        func (B) M(a int) {}
        type T struct{ A; B }
        type U struct{ A; lib.C }
        <|func f(t T, u U) { t.M(1); u.M(1) }>
        """,
    "an interface's method expression": """
        === a.go
        package a
        type I interface{ M() }
        <|func f(i I) { I.M(i) }>
        """,
}


def findings(change, tree):
    return change(*versions(tree)).check().findings


@pytest.mark.parametrize("case", FOUND)
def test_the_call_is_found(change, tmp_path, case):
    found = [(one.file, one.line, one.rule) for one in findings(change, FOUND[case])]
    assert found == [(*place, "arguments") for place in marked_lines(tmp_path, FOUND[case])]


@pytest.mark.parametrize("case", SILENT)
def test_what_may_work_is_no_finding(change, case):
    assert findings(change, SILENT[case]) == []


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("f(1, time_out=2)", "takes no argument named `time_out`; did you mean `timeout`?"),
        ("f(a=1)", "takes no argument named `a`"),
        ("f(1, 2, b=2)", "gets `b` both by position and by name"),
        ("f(1, 2, 3)", "takes 2 arguments by position, not 3"),
        ("f(timeout=1)", "also needs `a`, `b`"),
    ],
)
def test_the_message_says_what_is_wrong(change, call, fault):
    (found,) = findings(change, NEW_CALL("def f(a, /, b, *, timeout=0): ...", f"é = {call}"))
    assert found.message == f"`f` (a.py) {fault}"


@pytest.mark.parametrize(
    ("tree", "fault"),
    [
        ("def f(<|ctx, >id): ...\nf(1)", "also needs `ctx`"),
        ("class A:\n def f(self, a<|, b>): ...\nA().f(1)", "also needs `b`"),
    ],
)
def test_the_message_names_what_changed(change, tree, fault):
    (found,) = findings(change, f"=== a.py\n{tree}\n")
    assert found.message == f"`f` (a.py) {fault}"
