"""Syntax that is newer than its grammar is no syntax error, and keeps its edges."""

import pytest

from tests.support import git, mapgen, unmet_expectations, write_tree

TREES = {
    "python": """
        === parts.py
        class Leaf:
            def grow(self): ...  # [def grow]
        def rows(): ...  # [def rows]
        === use.py
        lazy import parts
        from typing import Annotated, Literal
        lazy from parts import Leaf, rows

        class Pot[  # linter: disable=one, other
            T: Leaf = Leaf,
            *Rest = *tuple[int, list[str]],
        ]:
            def take(self) -> T: ...  # [def take]

        class Tint[T: Literal["#fff", "a=b"], U: Annotated[int, dict(gt=0)] = int]: ...
        def first[T = int](items: list[T] = []) -> T: ...
        type Pots[T = Leaf] = list[Pot[T]]

        def use(pot: Pot[Leaf], leaves: list[Leaf]):
            pot.take().grow()  # [call take take] [call grow grow]
            first(leaves).grow()  # [call grow grow]
            both = [*leaves]
            for leaf in both:
                leaf.grow()  # [call grow grow]
            pair = 0, *(one for one in rows())  # [call rows rows]
            flat = [*row for row in rows()]  # [call rows rows]
            return {**row for row in parts.rows()}  # [call rows rows]
        """,
    "typescript": r"""
        === tape.ts
        export class Tape { play() {} } // [def play]
        export function tapes(): Tape[] { return []; } // [def tapes]
        export type Hint = `use \`${string}\` or \\${number}`;
        export interface Box<
          in out T extends
            Tape,
        > { held: T }
        export type Side<type> = 1 & (
          type extends string ? 1 : 2);
        === index.ts
        export { tapes } from "./tape" with { type: "module" };
        === use.ts
        import defer * as shelf from "./index";
        import type { Tape } from "./tape";
        export async function use(made: any) {
          for await (using one of shelf.tapes()) one.play(); // [call tapes tapes] [call play play]
          await using typed: Tape = made;
          typed.play(); // [call play play]
        }
        export function all(many: import("./tape").Tape[], one: import("./tape").Tape<() => A<B>>) {
          many[0].play(); // [call play play]
          one.play(); // [call play play]
        }
        export function any(mixed: (import("./tape").Tape | null)[]) {
          mixed[0].play(); // [call play play]
        }
        """,
    "javascript": """
        === use.js
        function start() {} // [def start]
        class Counter {
          accessor count = start(); // [call start start]
        }
        """,
    "go": """
        === list.go
        package list

        type List struct{}

        func (l *List) Map[U any](change func(int) U) []U { return nil } // [def Map]

        func use(l *List) { l.Map(func(n int) int { return n }) } // [call Map Map]
        """,
    "java": """
        === Shape.java
        sealed interface Shape {
          record Circle(Size size) implements Shape {}
          record Dot() implements Shape {}
        }
        class Size {
          int area() { return 0; } // [def area]
          static int Of(int n) { return n; } // [def Of]
        }
        === Use.java
        import module java.base;
        class Use {
          int of(Object shape, String @Nullable ... labels) {
            return switch (shape) {
              case Shape.Circle(Size one) -> Size.Of(one.area()); // [call Of Of] [call area area]
              case final Size size -> size.area(); // [call area area]
              case String _, Integer _ -> new Shape.Dot().hashCode();
            };
          }
        }
        """,
    "kotlin": """
        === Use.kt
        class Log {
          fun isOn(): Boolean = true // [def isOn]
        }
        fun note(): Int = 1 // [def note]

        class Form(@all:Checked val name: String) {
          val marks: List<Int>
            field = mutableListOf(note()) // [call note note]
        }

        context(scope: Any)
        fun use(value: Any, log: Log): Int {
          val price = $$"$ each"
          return when (value) {
            is String if log.isOn() -> note() // [call isOn isOn] [call note note]
            else if log.isOn() -> 2 // [call isOn isOn]
            else /* the rest */ -> 3
          }
        }

        fun open(log: Log): Log = log // [def open]
        fun annotation(line: Int) {} // [def annotation]

        class Shelf<T>(
          val onMove: (
            from: Int,
          ) -> Unit,
        ) : Base()
          where T : Comparable<T> {
          fun show(log: Log, operator: Log) {
            open(log) // [call open open]
            operator.isOn() // [call isOn isOn]
            when (log) {
              else -> annotation(note()) // [call annotation annotation] [call note note]
            }
          }
        }

        fun guarded(logs: List<Log>) {
          try {
            logs.forEach(fun(log) { note() }) // [call note note]
          }
          catch (e: AssertionError) {
            throw e
          }
          catch (e: Throwable) {
            note() // [call note note]
          }
        }
        """,
    "rust": """
        === lib.rs
        unsafe extern "C" {
            pub safe fn root(x: f64) -> f64; // [def root]
        }
        fn use_it() -> f64 { root(2.0) } // [call root root]
        pub auto trait Plain {}
        fn early() -> Option<f64> { Some(try!(Some(root(3.0)))) } // [call root root]
        struct Marker<T> where T: Copy;
        fn open(value: Option<Box<f16>>) -> f64 {
            let half = 2f16;
            match value { Some(box _inner) => root(1.0), None => 0.0 } // [call root root]
        }
        """,
    "ruby": """
        === use.rb
        def note(text); end # [def note]
        def pass_on(&)
          note( # [call note note]
            "text",
            &
          )
        end
        """,
    "csharp": """
        === Use.cs
        class Use {
            static byte Note() => 1; // [def note]
            unsafe void Fill(byte* p) {
                *p++ = Note(); // [call Note note]
            }
        }
        """,
    "php": """
        === Cart.php
        <?php
        class Tax {
            function rate() {} // [def rate]
        }
        class Cart {
            function __construct(public private(set) Tax $tax, final public Tax $other) {}
            function total() {
                (void) $this->tax->rate(); // [call rate rate]
                return clone($this, ['tax' => $this->other->rate()]); // [call rate rate]
            }
        }
        """,
    "shell": """
        === run.sh
        say() { echo "$1"; } # [def say]
        for option do
          say "$option" # [call say say]
        done
        """,
    "swift": """
        === Use.swift
        func read() -> Int { 1 } // [def read]

        struct Handle: ~Copyable {
          consuming func close() {
            let sizes: [2 of Int] = [1, read()] // [call read read]
            let size = unsafe read() // [call read read]
          }
        }

        actor Vault {
          func lock() {} // [def lock]
        }

        func guarded(on vault: isolated Vault, _ key: consuming sending Int) {
          vault.lock() // [call lock lock]
        }

        func `reads a file: twice`() {
          do throws(Failure) {
            read() // [call read read]
          } catch {}
        }
        """,
}


@pytest.mark.parametrize("language", TREES)
def test_it_is_read_whole(tmp_path, language):
    root = write_tree(tmp_path, TREES[language])
    assert "No syntax errors" in mapgen(root, "status").stdout
    assert unmet_expectations(root) == []


@pytest.mark.parametrize("language", TREES)
def test_check_has_nothing_against_it(tmp_path, language):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "-m", "start")
    checked = mapgen(write_tree(tmp_path, TREES[language]), "check")
    assert checked.returncode == 0, checked.stdout
    assert "syntax" not in checked.stdout


def test_an_error_elsewhere_leaves_whole_code_as_it_is(tmp_path):
    code = '=== a.ts\nfunction escape() {\n  return "\\\\";\n}\nfunction last() {\n  %s\n}\n'
    git(write_tree(tmp_path, code % "f(1);"), "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "start")
    reached = mapgen(write_tree(tmp_path, code % "f(1;"), "impact").stdout
    assert "last" in reached
    assert "escape" not in reached
