"""Call-site ground truth for a C++ source tree, from libclang.

    python oracle_cpp.py CORPUS_DIR [CLANG_FLAG ...] > out.jsonl

Needs `libclang` from PyPI and g++'s headers. -I paths are relative to CORPUS_DIR. Only a written
call of a named function or method is a site: no constructor, operator or macro, and no call that
depends on a template's parameter. Every declaration of the callee is acceptable.
"""

import collections
import json
import os
import sys
from pathlib import Path

from clang.cindex import CursorKind as Kind
from oracle_c import cursors, in_directive, inside, locate, parse, written

FUNCTIONS = (Kind.FUNCTION_DECL, Kind.CXX_METHOD, Kind.FUNCTION_TEMPLATE)
NAMES = (Kind.DECL_REF_EXPR, Kind.MEMBER_REF_EXPR)


def main(root, *flags):
    os.chdir(root)
    places = collections.defaultdict(set)  # symbol -> its declarations
    symbols = {}  # declaration -> symbol; a template's instances have the template's place
    callees = collections.defaultdict(set)  # site -> declarations
    for source in sorted(str(p) for p in Path().rglob("*") if p.suffix in (".cc", ".cpp", ".cxx")):
        unit, compiles = parse(source, ["-std=c++17", *flags])
        for cursor in filter(inside, cursors(unit, FUNCTIONS + NAMES)):
            file, line, offset = place = locate(cursor)
            if cursor.kind in FUNCTIONS:
                if written(cursor, b""):
                    symbols[place] = cursor.get_usr()
                    places[symbols[place]].add((file, line))
            elif compiles and written(cursor, rb"\s*(?:<[^;(){}]*>)?\("):
                target = cursor.referenced
                if target and target.kind in FUNCTIONS and not in_directive(file, offset):
                    callees[file, line, cursor.spelling].add(locate(target))
    for (file, line, name), targets in sorted(callees.items()):
        own = [one for one in targets if not one[0].startswith("..")]
        if all(one in symbols for one in own):  # or else a macro wrote it
            to = sorted(set().union(*(places[symbols[one]] for one in own)))
            print(json.dumps({"file": file, "line": line, "name": name, "to": to}))


if __name__ == "__main__":
    main(*sys.argv[1:])
