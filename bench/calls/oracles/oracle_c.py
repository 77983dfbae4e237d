"""Call-site ground truth for a C source tree, from libclang.

    python oracle_c.py CORPUS_DIR [CLANG_FLAG ...] > out.jsonl

Needs `libclang` from PyPI and gcc's headers. -I paths are relative to CORPUS_DIR. Only NAME(
written in compiled code is a site. Files that don't compile here (other platforms) give no sites,
but their definitions of a symbol are acceptable, as is a macro's other #define in the same file.
"""

import collections
import ctypes
import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from clang import cindex
from clang.cindex import CursorKind as Kind

KINDS = (Kind.FUNCTION_DECL, Kind.DECL_REF_EXPR, Kind.MACRO_INSTANTIATION)
read = functools.cache(lambda file: Path(file).read_bytes())
relative = functools.cache(os.path.relpath)


def locate(cursor):
    """(file, line, offset) of a cursor's name; in a macro's argument, where that is written."""
    file, line, offset = cindex.c_object_p(), ctypes.c_uint(), ctypes.c_uint()
    cindex.conf.lib.clang_getFileLocation(
        cursor.location, ctypes.byref(file), ctypes.byref(line), None, ctypes.byref(offset)
    )
    return (relative(cindex.File(file).name), line.value, offset.value) if file else ("..", 0, 0)


def inside(cursor):
    return not locate(cursor)[0].startswith("..")


def parse(source, flags, options=0):
    """The translation unit, and whether it compiles."""
    unit = cindex.Index.create().parse(source, [*flags, *common_flags()], options=options)
    errors = [d.spelling for d in unit.diagnostics if d.severity >= cindex.Diagnostic.Error]
    if errors:
        print(f"no sites from {source}: {errors[0]}", file=sys.stderr)
    return unit, not errors


@functools.cache
def common_flags():
    headers = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    return "-isystem", headers, "-ferror-limit=0"


def cursors(unit, kinds):
    """The cursors of these kinds, outside system headers."""
    lib, found = cindex.conf.lib, []
    wanted = {kind.value for kind in kinds}
    macro, whole_unit = Kind.MACRO_DEFINITION.value, Kind.TRANSLATION_UNIT.value

    def visit(cursor, parent, _):  # a raw visitor is many times faster than walk_preorder
        if cursor._kind_id == macro:
            return 1  # next sibling
        if parent._kind_id == whole_unit and lib.clang_Location_isInSystemHeader(
            lib.clang_getCursorLocation(cursor)
        ):
            return 1
        if cursor._kind_id in wanted:
            cursor._tu = unit
            found.append(cursor)
        return 2  # descend

    lib.clang_visitChildren(unit.cursor, cindex.callbacks["cursor_visit"](visit), None)
    return found


def written(cursor, after):
    """Whether the text at the cursor is its own name followed by the pattern `after`."""
    file, line, offset = locate(cursor)
    match = line and re.compile(rb"(\w+)" + after).match(read(file), offset)
    return match and match[1].decode() == cursor.spelling


def in_directive(file, offset):
    return re.match(
        rb"\s*#",
        read(file)[max(0, offset - 2000) : offset].replace(b"\\\n", b"").rsplit(b"\n", 1)[-1],
    )


@functools.cache
def defines(file, name):
    found = re.finditer(
        rb"(?m)^[ \t]*#\s*define\s+" + re.escape(name.encode()) + rb"\b", read(file)
    )
    return {(file, read(file).count(b"\n", 0, match.end()) + 1) for match in found}


def symbol(function, source):
    return function.spelling, source if function.linkage == cindex.LinkageKind.INTERNAL else None


def main(root, *flags):
    os.chdir(root)
    flags = [*flags, "-D_Atomic="]  # gcc's stdatomic.h needs it
    declared = collections.defaultdict(set)  # symbol -> places
    defined = set()  # symbols with a compiled body
    calls = collections.defaultdict(set)  # site -> symbols
    sites = collections.defaultdict(set)  # site -> places
    for source in sorted(map(str, Path().rglob("*.c"))):
        unit, compiles = parse(
            source, flags, cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        )
        for cursor in cursors(unit, KINDS):
            if cursor.kind == Kind.FUNCTION_DECL:
                if inside(cursor) and written(cursor, b""):  # not a name pasted together by a macro
                    declared[symbol(cursor, source)].add(locate(cursor)[:2])
                    if cursor.is_definition() and compiles:
                        defined.add(symbol(cursor, source))
            elif compiles and written(cursor, rb"\s*\("):
                target, site = cursor.referenced, (*locate(cursor), cursor.spelling)
                if target is None or not inside(cursor) or in_directive(site[0], site[2]):
                    continue
                if target.kind == Kind.MACRO_DEFINITION and written(target, rb"\("):
                    sites[site] |= (
                        defines(locate(target)[0], cursor.spelling) if inside(target) else set()
                    )
                elif target.kind == Kind.FUNCTION_DECL:
                    if inside(target) and not cursor.spelling.startswith(("__builtin_", "__sync_")):
                        calls[site].add(symbol(target, source))
                    else:
                        sites.setdefault(site, set())
    report(sites, calls, declared, defined)


def report(sites, calls, declared, defined):
    for site, symbols in calls.items():
        if symbols & defined:
            sites.setdefault(site, set().union(*(declared[s] for s in symbols)))
    for (file, line, _, name), to in sorted(sites.items()):
        print(
            json.dumps({"file": file, "line": line, "name": name, "form": "bare", "to": sorted(to)})
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
