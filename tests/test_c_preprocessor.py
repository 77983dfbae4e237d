"""What stands in for the preprocessor of C and C++: its `#if` branches, and its macros."""

import pytest

from indexer.extract.file import extract
from indexer.index import Index
from indexer.kinds import Flag
from indexer.languages import registry
from indexer.languages.c_branches import regions
from indexer.languages.c_conditions import UNDEFINED, UNKNOWN, Macro, evaluate
from indexer.languages.c_platforms import predefined
from indexer.languages.c_source import prepare
from tests.support import write_tree

MACROS = {"TWO": Macro(1, 2), "OFF": UNDEFINED}


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        ("1 + TWO * 3 == 7", 1),
        ("0x10UL > 010", 1),
        ("!OFF == TWO", 0),
        ("defined TWO && !defined(OFF)", 1),
        ("OTHER && OFF", 0),
        ("OTHER || TWO", 1),
        ("OTHER || OFF", None),
        ("OTHER > 1", None),
        ("OFF && __has_include(<a/b.h>)", 0),
        ("TWO ? 1 : 0", None),
        ("(TWO", None),
        ("TWO &&", None),
        ("f(", None),
        ("", None),
        ("(" * 5000 + "1" + ")" * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_condition_has_a_value_or_none(condition, value):
    assert evaluate(condition, lambda name: MACROS.get(name, UNKNOWN)) == value


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "#ifdef _WIN32|out|#if A|out|#else|out|#endif|#elif A|in|#else|in|#endif",
        "#if A|in|#elif defined __linux__|in|#else|out|#endif",
        "#ifdef LIB_NO_THREADS|out|#endif|#ifdef CONFIG_NO_HZ|in|#endif",
        "#ifdef _WIN32|#define OWN|#endif|#ifdef OWN|out|#endif",
        "#if A|#define OWN 1|#if !OWN|out|#endif|#endif|#if !OWN|in|#else|in|#endif",
        "#if A|#define OWN 1|#else|#define OWN 2|#endif|#ifndef OWN|out|#elif OWN == 1|in|#endif",
        "#define OWN|#undef OWN|#ifdef OWN|out|#endif",
        "/*|#ifdef _WIN32|*/|in|#if A|in|#endif",
        "#endif|#ifdef _WIN32|in|#endif",
        "#if A|" * 64 + "#ifdef _WIN32|in" + "|#endif" * 65,
    ],
    ids=lambda text: text[:40],
)
def test_the_lines_that_are_left_out(text, line_end):
    lines = text.split("|")
    found = [
        one for one in regions(predefined, line_end.join(lines)) if one.flags == Flag.UNSELECTED
    ]
    left_out = [line for first, last, _ in found for line in lines[first - 1 : last]]
    assert "in" not in left_out
    assert left_out.count("out") == lines.count("out")


def test_another_platforms_variant_keeps_its_callers_as_possible(tmp_path):
    source = (
        "#ifdef _WIN32\nint now(void) {}\n#else\nint now(void) {}\n#endif\nint f() { now(); }\n"
    )
    index = Index(write_tree(tmp_path, f"=== a.c\n{source}"))
    found = {one.line: one.callers for one in index.callers("now").definitions}
    confidences = {line: [call.confidence for call in calls] for line, calls in found.items()}
    assert confidences == {2: ["possible"], 4: ["exact"]}


@pytest.mark.parametrize(
    "code",
    [
        "DEFINE_FLAG(unsigned long, size, 8);",
        "void f() {\n  Db_BEGIN_ALLOW_THREADS\n  db->wait();\n  Db_END_ALLOW_THREADS\n}",
        "void f() {\n  HANDLE_TYPE(INT32, int32_t);\n}",
        "void f() {\n  BUG_ON((int)size < 0, (void *)size, sizeof(int));\n}",
        "void f(Options options = {}) { (this->*run)(new char*[1], new const char*[1]); }",
    ],
)
def test_what_the_grammar_lacks_is_no_syntax_error(code):
    assert extract("a.cc", f"using a::b;\n{code}\n", registry.load("cpp")).error_line == 0


def extracted(code, language="cpp"):
    extraction = extract(f"a.{language}", code.replace("|", "\n") + "\n", registry.load(language))
    assert extraction.error_line == 0
    return extraction


def defined(code, language):
    outlines = extracted(code, language).outlines
    return ", ".join(f"{one.kind} {one.name}" for one in outlines if one.name)


@pytest.mark.parametrize("language", ["c", "cpp"])
@pytest.mark.parametrize(
    ("code", "symbols"),
    [
        ("static const int ids[] __initconst = {1};", "variable ids"),
        ("char line[8] ALIGNED(4) SECTION(A), rest[2] __unused;", "variable line, variable rest"),
        ("static UNUSED_ATTR const size_t LZ_sizes[4] = {0};", "variable LZ_sizes"),
        ("struct header {} __packed;", "struct header"),
        ("struct header {} LIB_PACKED ALIGN(8);", "struct header"),
        ("struct header {} __packed first;", "struct header, variable first"),
        ("struct header {} FIRST;", "struct header, variable FIRST"),
        ("struct {} __first;", "variable __first"),
        ("typedef struct {} __packed header;", "struct header"),
        ("typedef struct {} LIB_PACKED LIB_HEADER;", "struct LIB_HEADER"),
        ("typedef struct {} PACKED PACKET_ATTR;", "struct PACKET_ATTR"),
        ("struct header {} PACKET_CONFIG;", "struct header, variable PACKET_CONFIG"),
        ("LIB_API(Text *) Text_ASCII(Text *);", "function Text_ASCII"),
        ("typedef struct {} __header_t ALIGNED(8);", "struct __header_t"),
        ("static const DEFINE_RANGE(gain, 0, 8);|int next(void) {}", "function next"),
        ("static void __unlock(struct ring *r)|\t__releases(r->lock)|{}", "function __unlock"),
        ("long long notrace __shift(long long u) {}", "function __shift"),
        ("LIB_API int LIB_print(const char *format, ...) PRINTF(1, 2);", "function LIB_print"),
        ("LIB_API(void)|LIB_Reset(Parser parser, int all);", "function LIB_Reset"),
        ("LIB_API(void)|LIB_Reset(Parser parser, int all)|{}", "function LIB_Reset"),
        ("void|__attribute__((cold))|__fail(int code)|{}", "function __fail"),
        ("extern int LIB_CALL size OF((const char *name,|  int all));", "function size"),
        ("typedef long (LIB_CALL *reader)(void *to, long size);", "type reader"),
        ("Db_DEPRECATED(3.9) DbAPI_FUNC(int) ready(void);", "function ready"),
        ("Net_API int connect(int port);", "function connect"),
        ("LIB_API void (*on_exit)(int code) = NULL;", "variable on_exit"),
        ("LIB_API int (LIB_CALL *on_open)(void) = NULL;", "variable on_open"),
        ("typedef size (LIB_ENTRYP reader) (void);", "type reader"),
        ("static int reduce _((struct parser *p, long act));", "function reduce"),
        ("void die(const char *why) db_attribute_noreturn();", "function die"),
        ("int say(const char *format, ...) db_attribute_printf(1, 2);", "function say"),
        ("LIB_COLD LIB_FUNCTION(set_lenient)|{}", "function set_lenient"),
        ("LIBAPI LIB_FUNCTION( load )|{}", "function load"),
        ("@protocol NAMED(Buffer);|int f(void);", "function f"),
        ("LIB_BOOL IS_READY(void)|{}", "function IS_READY"),
        ("  LIB_LOCAL( void )|  lock( Hint  hint )|  {}", "function lock"),
        ("  LIB_EXPORT( Error )|  FT_Init( Library  *to,|    int all );", "function FT_Init"),
        ("LIB_METHOD(Closure, bind)|{}", "function bind"),
        ("@class A;|@interface B : A|@property int size;|@end|int f(void);", "function f"),
    ],
)
def test_a_macro_in_a_declaration_is_not_its_name(code, symbols, language):
    assert defined(code, language) == symbols


@pytest.mark.parametrize(
    ("code", "symbols"),
    [
        ("class LIB_API Pen: public Tool { void draw(); };", "class Pen, method draw"),
        ("ALIGNED(class)|Pen|{ void draw(); };", "class Pen, method draw"),
        ("#if A|class Pen|#else|class Pen : Tool|#endif|{ void f(); };", "class Pen, method f"),
        ("class Net_API Pen|{ void draw(); };", "class Pen, method draw"),
        ("class Pen LIB_FINAL : public Tool { void draw(); };", "class Pen, method draw"),
        ("class LIB_API Pen LIB_FINAL { void draw(); };", "class Pen, method draw"),
        ("class Pen { void draw() const uiOVERRIDE {} };", "class Pen, method draw"),
        ("class Pen { Ink& _M_ink() const LIB_NOEXCEPT {} };", "class Pen, method _M_ink"),
        ("class Pen {|  LIB_API LIB_INLINE ~Pen();|};", "class Pen, method ~Pen"),
        ("namespace ui LIB_VISIBILITY(default) { void f(); }", "namespace ui, function f"),
        ("LIB_NAMESPACE_BEGIN|Pen::Pen(int width) : width_(width) {}", "constructor Pen"),
        ("template<> LIB_INLINE Pair add<Pair>(const Pair& a) {}", "function add"),
        ("Pen* lib_nonnull Pen::clone() {}", "method clone"),
        ("class Pen {|  LIB_INLINE Pen(int w) : w(w), ink(w) {}|};", "class Pen, constructor Pen"),
        ("struct Pen {|  explicit ON_GPU LIB_INLINE Pen();|};", "struct Pen, constructor Pen"),
        ("struct Pen {|  template <class T> LIB_API Pen(T);|};", "struct Pen, constructor Pen"),
        ("struct Pen {|  HRESULT Draw(int w);|};", "struct Pen, method Draw"),
        ("struct Pen {|  NO_COPY(Pen)|  Pen(Ink ink);|};", "struct Pen, constructor Pen"),
        ("struct Pen {|  ON_GPU|  LIB_INLINE Pen();|};", "struct Pen, constructor Pen"),
        ("struct Pen {|  ON_GPU LIB_INLINE|  Pen() : w(1) {}|};", "struct Pen, constructor Pen"),
        ("struct Pen {|  LIB_INLINE ~Pen( void ) {}|};", "struct Pen, method ~Pen"),
        ("Pen::Pen() = default;|Pen::~Pen() = default;", "constructor Pen, method ~Pen"),
        ("inline Pen::operator double() {}", "method operator double"),
        ("struct Pen { static Ink Box::*slot(Tag *) {} };", "struct Pen, method slot"),
        ("extern template class Box<Pen>;|void f();", "function f"),
    ],
)
def test_a_macro_does_not_hide_a_class_or_its_members(code, symbols):
    assert defined(code, "cpp") == symbols


@pytest.mark.parametrize(
    "code",
    [
        "void f() { delete[] BUFFER; }",
        "struct Pen {\n  ADD_ENTRY(Ink ink, Nib nib);\n};",
        "int f() { return LIB_ARGS((a, b)); }",
        "void f() { if (a) {} else STOP; }",
        "void f() { if (a) {} Pen pen; }",
        "void f() { if (a) {} CPU cpu; }",
        "void f() { for (struct Dev_USB one : all) {} }",
        "void f() {\n  if (a)\n    LOG_ARGS((a));\n  // once more\n  LOG_ARGS((a));\n}",
        "int\nread_ACL(acl)\n  int acl;\n{}",
    ],
)
def test_plain_code_that_looks_decorated_stays(code):
    assert prepare(code) == code + "\n"


@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_a_call_keeps_its_line_and_its_function(tmp_path, name):
    source = """int __drop(int item);
int __holds(int lock);
void clear(void)
\t__holds(lock)
{
\tfor_each_item(item, list)
\t\t__drop(item);
}
"""
    index = Index(write_tree(tmp_path, f"=== {name}\n{source}"))
    for callee, line in ("__holds", 4), ("__drop", 7):
        (call,) = index.callers(callee).definitions[0].callers
        assert (call.line, call.caller) == (line, f"{name}::clear")


@pytest.mark.parametrize(
    ("code", "calls"),
    [
        ("if (unsigned(kind()) < 3) go();", "kind go"),
        ("put(typename Map<K>::value_type(key(), 1));", "put value_type key"),
        ("foreach (Name const& one, names()) {|    one.go();|  }", "names go"),
        ("forever {|    step();|  }", "step"),
        ("FETCH(int, rows);|  FETCH(const Cell *, cell);|  go();", "FETCH FETCH go"),
        ("USE_PRIVATE(const Pen);|  go();", "USE_PRIVATE go"),
        ("GET_STRUCT(self, struct pinned, &type, data);", "GET_STRUCT"),
        ("g(LIB_CAST(Doc*, h()));|  int *v = va_arg(k(), int*);", "g LIB_CAST h va_arg k"),
        ("return CAST(const struct node *, h());", "CAST h"),
        ('LOG("%" PRId64 " of %" PRIu32, done());', "LOG done"),
        ("ASSIGN_OR_RETURN(auto table, open(path));", "ASSIGN_OR_RETURN open"),
        ("TRY_READ(const Map<K, V>& all,|    Cipher::Make());", "TRY_READ Make"),
        ("ASSIGN_BITS(mask & bits, read());", "ASSIGN_BITS read"),
        ("if (a) {|#if A|auto n = b();|#else|auto n = c();|#endif|n.go();;|}", "b c go"),
        ("enum : int { most = 6 };|  go();", "go"),
    ],
)
def test_the_calls_in_and_after_what_the_grammar_lacks(code, calls):
    sites = extracted(f"void f() {{|  {code}|}}").body.sites()
    assert [use.name for use, _ in sites if use.kind != "reference"] == calls.split()


@pytest.mark.parametrize(
    ("code", "signature"),
    [
        ("int|SHA1_Init(int, char *);", "SHA1_Init(int, char *) -> int"),
        ("class UUID {|  UUID(int, const Seed *);|};", "UUID(int, const Seed *)"),
        ("NORETURN(void fail(const char *));", "fail(const char *) -> void"),
        ("void set(Flags flags = { });", "set(Flags flags = …) -> void"),
        ("template <class T> inline LIB_INLINE T swapped(T one) {}", "swapped(T one) -> T"),
        ("template <> LIB_INLINE Pair add <Pair>(Pair a) {}", "add(Pair a) -> Pair"),
        ("LIB_API Mask operator < (Mat a, Mat b);", "operator<(Mat a, Mat b) -> Mask"),
        ("struct Pen {|  LIB_INLINE operator bool();|};", "operator bool()"),
        ("struct Pen {|  BOOL operator ==(Pen other);|};", "operator==(Pen other) -> BOOL"),
    ],
)
def test_a_signature_is_as_written_but_for_its_macros(code, signature):
    assert extracted(code).outlines[-1].signature == signature


def test_a_keyword_in_a_macros_arguments_is_no_method():
    code = "class Pen {\n  LIB_ASSERT(sizeof(Ink) != sizeof(Nib));\n  void draw();\n};\n"
    outlines = extract("a.cc", code, registry.load("cpp")).outlines
    assert [one.name for one in outlines[1:]] == ["Pen", "draw"]
