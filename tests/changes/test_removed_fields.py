"""`check` on what is read rather than called: fields, constants and computed properties."""

import pytest

from tests.changes.marked import marked_lines, versions

GO = """
=== go.mod
module x.test/m
=== a/a.go
package a
type Box struct { <Size|Len> int }
type Crate struct { Box }
type Other struct { Size int }
=== b.go
package m
import "x.test/m/a"
var boxes = []*a.Box{{Size: 1}} // HERE
var named = map[string]a.Box{"a": {Size: 1}} // HERE
var other = a.Other{Size: 1}
func f(crate a.Crate) {
    crate.Size++ // HERE
    other.Size++
    for _, box := range boxes { if box.Size == 1 {} } // HERE
}
=== a/b.go
package a
var box = &Box{Size: 1} // HERE
func f() {
    type Box struct { Size int }
}
"""
VUE = """
=== A.vue
<template><p :a="total">{{ total + 1 }}</p></template>%s
<script>
export default { <computed: { total() { return 1 } }|%s> }
</script>
"""
TREES = {
    "Go": GO.replace("    type Box struct { Size int }\n", ""),
    "a local Go type": GO.replace("&Box{Size: 1} // HERE", "1").replace(
        "int }\n}", "int }\n    _ = Box{Size: 1}\n}"
    ),
    "Java": """
        === A.java
        class A { int <size|length>; }
        class Other { int size; }
        === B.java
        class B { int f(Other other) { return other.size + 1; }
          void g(A a) { a.size = 1; } } // HERE
        """,
    "under Python's own types": """
        === a.py
        import lib
        from lib import TimeoutError
        class Oops(ValueError):
            def __init__(self): self.<code|status>, self.<args|all> = 1, 2
        class Late(TimeoutError):
            def __init__(self): self.<code|status> = 1
        class Config(dict[str, int]):
            def <load|read>(self): ...
            def <copy|clone>(self): ...
        def f(oops: Oops, late: Late, config: Config):
            print(oops.args, late.code, config.copy())
            config.load()  # HERE
            return oops.code  # HERE
        """,
    "TypeScript, where another type's namesake is set": """
        === a.ts
        interface Options { <hash|key>: string }
        function f(options: Options, other: { hash: string }) {
          other.hash = "a"
          return options.hash // HERE
        }
        """,
    "Rust": """
        === lib.rs
        struct A { <size|length>: i32 }
        impl A { fn f(&self) { let x = self.size + 1; } } // HERE
        """,
    "the keys of Rust": """
        === lib.rs
        #[derive(Debug)] struct A { <size|length>: i32 }
        struct Other { size: i32 }
        impl A { fn size(&self) {} fn new() -> Self { Self { size: 1 } } } // HERE
        fn f(size: i32, a: A) -> A {
            let other = Other { size };
            let A { size: found, .. } = a; // HERE
            A { size } // HERE
        }
        """,
    "PHP's properties": """
        === a.php
        <?php class A { public int $<size|length> = 0; public static $<all|every> = [];
          function __construct(private int $<tax|rate>) {}
          function f() { return $this->tax; } // HERE
          function g() { $this->size = 2; } // HERE
          function h() { return self::$all; } } // HERE
        class Model extends \\Lib\\Base { protected $<fillable|guarded> = [];
          function f() { $this->fillable = []; } }
        === b.php
        <?php class Loose { public $<name|title>; function __get($n) {} }
        function f(Loose $one) { return $one->name; }
        function g(A $a) { return $a?->tax; } // HERE
        """,
    "PHP's properties that move": """
        === a.php
        <?php class A extends Base { <protected static $rate = 1; private $items;|private $log;>
          function f() { $this->items = self::$rate; } }
        class B { <private $rows;|function __construct(private array &$rows) {}>
          function f() { return $this->rows; } }
        === base.php
        <?php class Base { <|protected static $rate = 1; protected $items;> }
        """,
    "PHP": """
        === a.php
        <?php class A { <const MAX = 1;|>
          function f() { return 1 + self::MAX; } // HERE
          function g() { return 1 + static::MAX; } } // HERE
        class B extends A { function f() { return parent::MAX; } } // HERE
        class C { const MAX = 2; function f() { return self::MAX; } }
        """,
    "Vue": VUE % (" // HERE", ""),
    "now Vue's data": VUE % ("", "data() { return { total: 1 } }"),
    "now a store's getter": VUE % ("", "computed: mapGetters(['total'])"),
    "now a mixin's": VUE % ("", "mixins: [Sums]"),
}


@pytest.mark.parametrize("case", TREES)
def test_each_use_of_what_is_gone_is_found_and_no_other(change, tmp_path, case):
    found = change(*versions(TREES[case])).check().findings
    marked = marked_lines(tmp_path, TREES[case])
    assert [(o.file, o.line, o.rule) for o in found] == [(*one, "removed") for one in marked]
