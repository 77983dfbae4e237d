"""`check` on C and C++: constants, fields, bodies, macros and virtual methods."""

import pytest

from tests.changes.marked import marked_lines, versions

USER = '=== a.c\n#include "a.h"\n'
REMOVED = {
    "constants": """
=== a.h
#define <MAX_LEN|MAX_SIZE> 10
#define <USE_FAST|USE_QUICK>
<#define DEBUG_LOG 1|>
<#define GONE_NOW 7|>
enum color { <RED|CRIMSON>, GREEN };
enum token { FIRST = MAX_LEN }; // HERE
=== a.c
#include "a.h"
#ifdef USE_FAST // HERE
#endif
#if DEBUG_LOG
#endif
#if 0
int old = GONE_NOW;
#endif
int n = GONE_NOW; // HERE
enum color pick(void) { return RED; } // HERE
int f(int n) { switch (n) { case RED: puts("MAX_LEN"); } } // HERE
=== other.c
int g(void) { return MAX_LEN; }
""",
    "a constant that moves": f"""
=== a.h
<#define MAX_LEN 1|>
=== b.h
<|enum {{ MAX_LEN }};>
{USER}int n = MAX_LEN;
""",
    "a constant that the build gives": f"""
=== a.h
<#define MAX_LEN 1|>
=== Makefile
CFLAGS = -DMAX_LEN=1
{USER}int n = MAX_LEN;
""",
    "a library's constant": f"""
=== a.h
#ifndef PATH_MAX
<#define PATH_MAX 1|>
#endif
{USER}int n = PATH_MAX;
""",
    "a pasted constant": f"""
=== a.h
<enum {{ OP_ADD }};|#define X(n) OP_##n>
{USER}int n = OP_ADD;
""",
    "a listed constant": f"""
=== a.h
<enum {{ OP_ADD }};|X(OP_ADD, 1)>
{USER}int n = OP_ADD;
""",
    "a switch that is flipped": f"""
=== a.h
<|// >#define USE_EPOLL
<// |>#define USE_POLL
{USER}#ifdef USE_EPOLL
#endif
""",
    "a constant of code that is turned off": f"""
=== a.h
<#define USE_CACHE|>
<#define CACHE_SIZE 64|>
{USER}#ifdef USE_CACHE
int cache[CACHE_SIZE];
#endif
int on = IS_ENABLED(USE_CACHE);
""",
    "a constant that the system has": f"""
=== a.h
#include <limits.h>
<#define PATH_MAX 4096|>
{USER}char path[PATH_MAX];
""",
    "a scoped enumerator": """
=== a.hpp
enum class Errc { Ok, <Timeout|> };
=== a.cpp
#include "a.hpp"
int wait(int Timeout) { return Timeout; }
""",
    "a field that moves into a macro": f"""
=== a.h
#define COMMON int fd<|; int timeout>
struct conn {{
  COMMON;
  <int timeout;|>
  int extra;
}};
{USER}int f(struct conn *c) {{ return c->timeout; }}
""",
    "a function that becomes a pointer": f"""
=== a.h
<int area(int)|extern int (*area)(int)>;
=== area.c
#include "a.h"
<int area(int n) {{ return n; }}|int (*area)(int) = 0;>
{USER}int f(void) {{ return area(1); }}
""",
    "fields": """
=== a.h
typedef struct buf {
  int <len|length>; struct { int <x|px>; } pos; union { int <u|v>; }; struct buf *next;
} buf_t;
typedef struct { buf_t items[3]; int len; } list;
=== a.c
#include "a.h"
static struct buf all[] = {{.len = 1}}; // HERE
int f(buf_t *b, list *l, void *p, FILE *q) {
  struct buf c = {.len = 1}; // HERE
  b->len++; // HERE
  l->len++;
  q->len++;
  made()->len++;
  l->items[1].next->len = 1; // HERE
  ((struct buf *)p)->len = 1; // HERE
  b->pos.x = 1; // HERE
  b->u = 1; // HERE
  for (list *b = l; b; ) b->len = 1;
}
""",
    "the only field of its name": f"""
=== a.h
struct buf {{
  int size,
      <used_bytes|filled>;
}};
#define USED(b) ((b)->used_bytes) // HERE
{USER}int f(void) {{ return made()->used_bytes; }} // HERE
""",
    "a struct that has a twin": f"""
=== a.h
struct buf {{ int <len|size>; }};
=== tools/a.c
struct buf {{ int len; }};
int g(struct buf *b) {{ return b->len; }}
{USER}int f(struct buf *b) {{ return b->len; }} // HERE
""",
    "a field that a library has too": f"""
=== a.h
struct buf {{ int <st_size|size>; }};
{USER}int f(void) {{ return made()->st_size; }}
""",
    "a field that a macro now gives": f"""
=== a.h
#define HEADER int len;
struct buf {{
  <int len;|HEADER>
  int cap;
}};
{USER}int f(struct buf *b) {{ return b->len; }}
""",
    "a field that a macro leads to": f"""
=== a.h
struct buf {{ <int len|struct head h>; }};
<|#define len h.size>
{USER}int f(struct buf *b) {{ return b->len; }}
""",
    "fields of C++": """
=== a.hpp
struct Box { int <size|length>; Box *<next|after>; int twice() const; };
struct Other { int size; };
=== a.cpp
#include "a.hpp"
int Box::twice() const { return next->twice(); } // HERE
int f(Box b, Box* p, Other o) {
  p->size++; // HERE
  Box c{.size = 1}; // HERE
  Other d{.size = o.size};
  return b.size + 1; // HERE
}
""",
    "a body, where a user has a syntax error": f"""
=== a.h
int feed(int n);
=== feed.c
#include "a.h"
int <feed|push>(int n) {{ return n; }}
{USER}int f(va_list ap) {{
  char *s = va_arg(ap, char *);
  if (feed(1)) {{ return 1; }} // HERE
}}
""",
    "a body that becomes static": f"""
=== a.h
int feed(int n);
=== feed.c
#include "a.h"
<|static >int feed(int n) {{ return n; }}
int again(void) {{ return feed(2); }}
{USER}int f(void) {{ return feed(1); }} // HERE
""",
    "a prototype": f"""
=== a.h
int <feed|push>(int n);
=== feed.c
#include "a.h"
int feed(int n) {{ return n; }}
{USER}int f(void) {{ return feed(1); }} // HERE
""",
    "an override": """
=== a.hpp
class Shape { public: virtual ~Shape(); <virtual int area() = 0;|> };
=== b.hpp
#include "a.hpp"
struct Square : Shape {
  int area() override { return 2; } // HERE
};
struct Round : Shape { int area() { return 3; } };
""",
    "a helper that gives way to the standard one": """
=== a.hpp
<inline int clamp(int a, int b, int c) { return a; }|using std::clamp;>
=== a.cpp
#include "a.hpp"
int f() { return clamp(1, 2, 3); }
""",
}
ARGUMENTS = {
    "a macro": f"""
=== a.h
#define ADD(ctx<|, flags>) (ctx)
#define LOG(text<|, ...>) (text)
{USER}int f(void) {{
  LOG("a");
  ADD(1, 2);
  return ADD(g(1, ",")); // HERE
}}
""",
    "a constructor": """
=== a.hpp
struct Base { Base(int a<|, int b>) {} };
struct Heir : Base { Heir(); };
=== a.cpp
#include "a.hpp"
Heir::Heir() : Base(1) {} // HERE
auto made = std::make_shared<Base>(1); // HERE
auto right = std::make_shared<Base>(1, 2);
""",
    "a constructor's body": """
=== a.hpp
class Base { public: Base(); Base(int a<|, int b>); };
=== a.cpp
#include "a.hpp"
Base::Base() {}
Base::Base(int a) {} // HERE
""",
}
MISSING = {
    "a pure virtual method": """
=== a.hpp
class Shape { public:
  virtual ~Shape() = 0;
  <|virtual int sides() const = 0;>
};
=== b.hpp
#include "a.hpp"
struct Round : Shape { Round(int r) {} }; // HERE
struct Unmade : Shape {};
struct Square : Shape { int sides() const override; };
struct Mock : Shape {
  ALL_METHODS(Shape);
};
=== a.cpp
#include "b.hpp"
int main() { Round r(1); Square s; Mock m; }
"""
}
CASES = {
    name: (rule, tree)
    for rule, trees in (("removed", REMOVED), ("arguments", ARGUMENTS), ("missing", MISSING))
    for name, tree in trees.items()
}


@pytest.mark.parametrize("case", CASES)
def test_each_broken_line_is_found_and_no_other(change, tmp_path, case):
    rule, tree = CASES[case]
    found = change(*versions(tree)).check(limit=0).findings
    marked = marked_lines(tmp_path, tree)
    assert [(o.file, o.line, o.rule) for o in found] == [(*one, rule) for one in marked]


def test_a_renamed_constant_is_offered_its_new_name(change):
    tree = f"=== a.h\n#define <MAX_LEN|MAX_SIZE> 10\n<|#define OTHER 2>\n{USER}int n = MAX_LEN;"
    (found,) = change(*versions(tree)).check().findings
    assert found.message.endswith("a.h no longer provides it; renamed to `MAX_SIZE`?")


def test_a_helper_may_give_way_to_a_system_header(change):
    before = f"=== a.h\n#define MIN(a, b) (a)\n{USER}int f(void) {{ return MIN(1, 2); }}"
    assert change(before, "=== a.h\n#include <sys/param.h>\n").check().findings == []


def test_another_name_for_older_libraries_may_go(change):
    shim = "#ifndef HAS_LOCK\n#define lock_mend lock_mend_np\n#endif\n"
    user = "void f(void) { lock_mend(1); }\n"
    assert change(f"=== a.c\n{shim}{user}", f"=== a.c\n{user}").check().findings == []


def test_a_local_argument_is_no_macro_of_its_name(change):
    before = """
    === sum.h
    int sum(int a);
    === other.c
    #define pair 1, 2
    === main.c
    #include "sum.h"
    int run(int pair) { return sum(pair); }
    """
    found = change(before, "=== sum.h\nint sum(int a, int b);\n").check().findings
    assert [(one.file, one.line) for one in found] == [("main.c", 2)]
