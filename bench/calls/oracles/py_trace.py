"""Python's truth where types are missing: a trace of the calls that a tree's own tests make.

    python py_trace.py TREE OUT (-m MODULE | SCRIPT) [ARGUMENT...]

Needs Python 3.13. This runs the tree's code, so cut off the network, as with `unshare -n`. OUT
grows as the tests run, so they may be stopped at any time. Only calls with a dot are judged, since
pyright knows the others. A site accepts the functions that ran there and the methods that they
override. Left out are sites that never ran, test doubles, and callees that have another name than
the call spells, such as callbacks.
"""

import ast
import functools
import json
import os
import re
import runpy
import sys
import time
import types
import warnings
from collections import Counter, defaultdict
from pathlib import Path

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
TEST_PATH = re.compile(r"(?i)(?:^|/)(?:t|tests?|testing)/|(?:^|/)(?:test_|conftest)")
# To keep the tests fast, a site is watched for a few calls in each period.
CALLS_A_PERIOD = 8
PERIOD_SECONDS = 2
MAX_WRAPPERS = 8
OUTSIDE = "outside"
# A metaclass may hide these.
lineage_of, members_of = type.__dict__["__mro__"].__get__, type.__dict__["__dict__"].__get__


class Source:
    """A file's calls by where they end, and its definitions by their first line."""

    def __init__(self, path, relative):
        self.path, self.calls, self.definitions = relative, {}, {}
        self.is_test = bool(TEST_PATH.search(relative))
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes())
        for node in ast.walk(module):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                site = node.func.end_lineno, node.func.attr
                self.calls[node.end_lineno, node.end_col_offset] = site
            elif isinstance(node, DEFINITIONS):
                first = min(one.lineno for one in (node, *node.decorator_list))
                self.definitions[first] = node
        self._variants = {}
        for scope in (module, *self.definitions.values()):
            by_name = defaultdict(set)
            for node, name in names_bound(scope):
                by_name[name].add((relative, node.lineno))
                self._variants[node] = by_name[name]

    def variants(self, definition):
        """All that its scope binds to its name, since another run may take another branch."""
        return self._variants[definition]


def names_bound(scope):
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, DEFINITIONS):
            yield node, node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node, node.id
        elif not isinstance(node, ast.expr):
            yield from names_bound(node)


class Tracer:
    def __init__(self, root, out):
        self.root, self._out, self._written = root, out, defaultdict(set)
        self.source = functools.cache(self._source)
        self._positions = functools.cache(lambda code, _: list(code.co_positions()))
        # Tests replace these in every module.
        self._now, self._write, self._json = time.monotonic, os.write, json.JSONEncoder().encode
        self._counts, self._period_start = Counter(), self._now()

    def _source(self, filename):
        path = Path(filename).resolve()
        if path.suffix == ".py" and path.is_relative_to(self.root) and path.is_file():
            return Source(path, path.relative_to(self.root).as_posix())
        return None

    def called(self, code, offset, callee, first_argument):
        if self._now() - self._period_start > PERIOD_SECONDS:
            self._counts, self._period_start = Counter(), self._now()
            sys.monitoring.restart_events()
        if not (source := self.source(code.co_filename)):
            return sys.monitoring.DISABLE
        _, end_line, _, end_column = self._positions(code, source)[offset // 2]
        if not (site := source.calls.get((end_line, end_column))):
            return sys.monitoring.DISABLE
        targets = self.targets(site[1], callee, first_argument)
        if not source.is_test:  # a test's double only stands in for the callee
            targets = {one for one in targets if one == OUTSIDE or not TEST_PATH.search(one[0])}
        if new := targets - self._written[source, site]:
            self._written[source, site] |= new
            (line, name), inside = site, sorted(new - {OUTSIDE})
            row = {"file": source.path, "line": line, "name": name, "to": inside}
            self._write(self._out, f"{self._json(row)}\n".encode())
        self._counts[id(code), offset] += 1
        return sys.monitoring.DISABLE if self._counts[id(code), offset] >= CALLS_A_PERIOD else None

    def targets(self, name, callee, receiver):
        if issubclass(type(callee), type):
            return self.class_targets(name, callee)
        if type(callee) in (types.MethodType, types.BuiltinMethodType):
            receiver = callee.__self__
        function = callee.__func__ if type(callee) is types.MethodType else callee
        found = self.function_targets(name, function)
        for base in overridden(name, function, receiver):
            source, node = self.class_definition(base)
            methods = (one for one in node.body if isinstance(one, FUNCTIONS)) if node else ()
            found.update(*(source.variants(one) for one in methods if one.name == name))
        return found

    def class_definition(self, cls):
        members = members_of(cls)
        module = sys.modules.get(str(members.get("__module__")))
        source = self.source(getattr(module, "__file__", None) or "")
        return source, source and source.definitions.get(members.get("__firstlineno__"))

    def class_targets(self, name, cls):
        source, node = self.class_definition(cls)
        if node:
            return source.variants(node) if node.name == name else set()
        return {OUTSIDE} if not source and cls.__name__ == name else set()

    def function_targets(self, name, function):
        found = set()
        for _ in range(MAX_WRAPPERS):
            if type(function) is types.FunctionType and function.__code__.co_name == name:
                code = function.__code__
                if not (source := self.source(code.co_filename)):
                    found.add(OUTSIDE)
                elif node := source.definitions.get(code.co_firstlineno):
                    found |= source.variants(node)
            elif type(function) in (types.BuiltinFunctionType, types.MethodDescriptorType):
                found |= {OUTSIDE} if function.__name__ == name else set()
            function = wrapped(function)
        return found


def wrapped(function):
    """Asks no `__getattr__`, which could do anything."""
    try:
        return object.__getattribute__(function, "__wrapped__")
    except AttributeError:
        return None


def overridden(name, function, receiver):
    """The receiver's classes, from the one that holds the function."""
    for cls in (receiver, type(receiver)):
        lineage = lineage_of(cls) if issubclass(type(cls), type) else ()
        for position, base in enumerate(lineage):
            member = members_of(base).get(name)
            if member is function or wrapped(member) is function:
                return lineage[position:]
    return ()


def main():
    tree, out, *command = sys.argv[1:]
    monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID
    is_module = command[0] == "-m"
    sys.argv = command[is_module:]
    sys.path[0] = os.getcwd() if is_module else str(Path(command[0]).resolve().parent)
    with open(out, "wb") as file:
        tracer = Tracer(Path(tree).resolve(), file.fileno())
        monitoring.use_tool_id(tool, "oracle")
        monitoring.register_callback(tool, monitoring.events.CALL, tracer.called)
        monitoring.set_events(tool, monitoring.events.CALL)
        try:
            (runpy.run_module if is_module else runpy.run_path)(sys.argv[0], run_name="__main__")
        finally:
            monitoring.set_events(tool, 0)


if __name__ == "__main__":
    main()
