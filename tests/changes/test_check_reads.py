"""`check` on new code that reads, and does not call, a name that is not there."""

import pytest

from tests.changes.marked import marked_lines, versions

PYTHON = """
=== m.py
import enum
class Color(enum.Enum):
    RED = 1
class Box:
    def __init__(self): self.size = 1
=== a.py
import m
"""
GO = """
=== go.mod
module x.test/m
=== a/a.go
package a
type Box struct{ Size int }
type Counts map[string]int
=== b.go
package m
import "x.test/m/a"
const Key = "k"
"""
TREES = {
    "the rarer ways in which Python binds a name": """
        === p/util.py
        def g(): ...
        === p/__init__.py
        from .util import g
        class _Missing: ...
        class Box(OSError):
            config = _Missing()
            def __init__(self): self.__size = 1
        def load():
            global np
            import numpy as np
        <|type Vec[T] = list[T]>
        <|def wrap[**P, *Ts](f: tuple[P]): return Ts>
        <|names = util.g, np.pi, Box()._Box__size, Box().winerror, Box().config.timeout>
        <|def first(xs): return any((hit := x) for x in xs) and hit>
        <|names = utils>  # HERE
        """,
    "a Python receiver that may be of another type": """
        === m.py
        import abc
        class Base(metaclass=abc.ABCMeta): ...
        class Oops(Exception): ...
        class Colors: ...
        class Log: ...
        class App:
            def __init__(self): self.log, self.spare = Log(), Log()
        def fill(target, name): setattr(target, name, 1)
        fill(Colors, "x")
        shared = Log()
        <|Base.register(int), Colors.Red>
        <|Log.register(int)>  # HERE
        def f(logs: list[Log], log: Log, other: Log, make, is_loud):
            <|if isinstance(logs[0], Oops): print(logs[0].volume)>
            <|if is_loud(log): print(log.volume)>
            <|print(other.volume)>  # HERE
            <|with make() as (first, *rest), make() as (only): print(rest, only)>
            e = make()
            <|print(e.size)>
            try: pass
            except Oops as e:
                print(e)
                <|print(e.colour)>  # HERE
        def g(log: Log):
            <|print(log.volume)>  # HERE
        class LogMixin: ...
        class Cart(LogMixin):
            <|def pay(self): self.totl()>  # HERE
        class Checks:
            <|def same(self): self.assertEqual(1, 1)>
        === test_m.py
        import m
        def test_app(patch):
            app = m.App()
            app.log = patch("m.shared")
            <|print(app.log.lines, m.shared.call_count)>
            <|print(app.spare.lines)>  # HERE
        """,
    "a TypeScript variable of the type any": """
        === a.ts
        class Box { size = 1 }
        const loose: any = new Box(), strict = new Box()
        let later;
        later = new Box()
        <|use(loose.inner, later.inner)>
        <|use(strict.inner)> // HERE
        <|function f(later: Box) { use(later.other) }> // HERE
        """,
    "the ways round a TypeScript type": """
        === a.ts
        export interface Node { isLeaf(): this is Leaf }
        === b.ts
        export interface Options { size: number }
        === c.ts
        declare module './b' { interface Options { extra: number } }
        === d.ts
        import { Node } from './a'
        import { Options } from './b'
        export function f(node: Node, options: Options) {
          <|use(node.isLeaf() && node.value, options.extra, options['legacy'])>
          <|use(options.colour)> // HERE
        }
        """,
    "a library's Protocol, and what a yield gets back": """
        === a.py
        from asyncio import Protocol
        class Echo(Protocol):
            def go(self): <pass|return self.transport>
        class Ask: ...
        def talk():
            answer = yield Ask()
            <pass|answer.decode()>
        === b.py
        from typing import Protocol
        class Shape(Protocol):
            def go(self): <pass|return self.transport>  # HERE
        """,
    "a type variable that nothing fills, and a type of three parts": """
        === a.ts
        export interface Data { id: number }
        export class Box {}
        export function decode(): Data {}
        export function decodeAny<T extends Data>(layout): T {}
        === b.ts
        import * as a from './a'
        <|const one = a.decodeAny(layout).size>
        <|const two = x as a.Box.Inner>
        <|const three = a.decode().size> // HERE
        """,
    "a forgotten import": """
        === a.py
        def f(a):
            <pass|return json.dumps(a)>  # HERE
        def g(a):
            <pass|return a + LIMIT>  # HERE
        """,
    "a variable that is renamed in part": """
        === a.py
        def f(<size|length>):
            return size + 1  # HERE
        def g():
            return never_there
        """,
    "Python's members": PYTHON
    + """<|print(m.LIMIT)>  # HERE
<|print(m.Color.PINK)>  # HERE
<|print(m.Box().length)>  # HERE
<|print(m.Box().size, m.Color.RED.value, m.Color.__members__, m.__file__, __spec__)>
""",
    "a member that is set": PYTHON + "<|box = m.Box(); box.left, box.right = 1, 2>\n",
    "a test's fake": PYTHON.replace("a.py", "test_a.py")
    + "class Fake:\n    stopped = True\n<|assert m.Box().stopped>\n",
    "another name for what a module makes at run time": """
        === m.py
        globals().update(LIMIT=1)
        === a.py
        import m
        top = m.LIMIT
        class A:
            def __init__(self): self.limit = m.LIMIT
            <|def f(self): return self.limit + top>
        """,
    "a library that the file is named after": "=== apt.py\nimport apt\n<|apt.Cache()>\n",
    "a binding in a class": "=== a.py\nclass A:\n  <pass|with open('a') as file: file.read()>\n",
    "a Java type with a namesake": """
        === p/Tree.java
        package p; public class Tree { public enum Kind { LEAF } }
        === p/Node.java
        package p; public class Node extends Tree {}
        === p/Kinds.java
        package p; public class Kinds { public enum Kind { ERROR } }
        === U.java
        import p.Node.*; import static p.Kinds.*;
        class U { <|Object kind = Kind.ERROR;> }
        """,
    "Python 2's handler": "=== a.py\ntry: pass\nexcept OSError, error: <pass|print(error)>\n",
    "a tool's configuration": "=== docs/conf.py\n<|tags.add('a')>\n",
    "every way to bind a Python name": """
        === a.py
        import os.path
        def f[T](a: T, *rest, key=1, **more):
            global late
            late = [one for one in rest if (seen := one)]
            try: pass
            except OSError as error: print(error.args)
            with a as (left, right): print(left + right)
            match a:
                case {"k": value, **others}: print(value + others)
                case [first, *tail] as whole: print(first + tail + whole)
                case os.PathLike(part=part): print(part + 1)
            return lambda x, y=key: x + y + seen + more
        class A:
            with open("a") as file:
                names = {f"{file.name}": 1}
            def g(self): return __class__, late + <1|2>
        """,
    "Go": GO
    + """<|var x = a.Box{Length: 1}> // HERE
<|var y = a.Limit + 1> // HERE
<|var z a.Crate> // HERE
<|func f(box a.Box) int { return box.Length + 1 }> // HERE
<|func g() { strings.ToUpper("") }> // HERE
<|var counts, box = a.Counts{Key: 1}, a.Box{Size: 1}>
""",
    "a Go package with another name than its path": """
        === a.go
        package a
        import "x.test/client-kit"
        <|func f() { kit.Run() }>
        """,
    "a variable that hides a type, beside a removal": """
        === a.go
        package a
        import "go/ast"
        type comment struct{}
        type old struct{}
        <func (old) Pos() {}|>
        <|func f(comment ast.Node) { comment.Pos() }>
        """,
    "Java": """
        === A.java
        class A { static int MAX = 1; enum Color { RED } }
        === B.kt
        object B
        === U.java
        class U { int[] all;
          <|int a = A.MIN;> // HERE
          <|Object b = A.Color.PINK;> // HERE
          <|Object[] c = { A.MAX, A.Color.RED, A.class, U.this.all.length, B.INSTANCE };> }
        """,
    "TypeScript": """
        === a.ts
        export enum Color { Red }
        export class Box { size = 1 }
        === b.ts
        import { Color, Box } from './a'
        <|const a = Color.Pink> // HERE
        <|const b = new Box().length> // HERE
        <|const c = Color.Red + new Box().size + Box.name.length + Box.prototype.size>
        === c.js
        import { Box } from './a'
        <|if (!new Box().length) {}>
        """,
}


@pytest.mark.parametrize("case", TREES)
def test_each_invented_name_is_found_and_no_other(change, tmp_path, case):
    found = change(*versions(TREES[case])).check().findings
    marked = marked_lines(tmp_path, TREES[case])
    assert [(o.file, o.line, o.rule) for o in found] == [(*one, "missing") for one in marked]
