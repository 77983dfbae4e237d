"""`check` finds the uses of a removed name, however the name or the use is spelled."""

import pytest

RUBY_USER = '=== b.rb\nrequire_relative "a"\ncart = Cart.new\n{}\n'
# The file before and after, and another that uses the name in its third line.
SIGNED = {
    name: (
        f"=== a.rb\nclass Cart\n  def {name}(x); end\nend\n",
        "=== a.rb\nclass Cart\nend\n",
        RUBY_USER.format(use),
    )
    for name, use in [("ok?", "cart.ok?(1)"), ("go!", "cart.go!(1)"), ("size=", "cart.size = 1")]
} | {
    "do-it": ("=== a.sh\ndo-it() { :; }\n", "=== a.sh\n", "=== b.sh\n. ./a.sh\n\ndo-it\n"),
    "`a b`": ("=== a.kt\nfun `a b`() {}\n", "=== a.kt\n", "=== b.kt\n\n\nfun g() { `a b`() }\n"),
}


@pytest.mark.parametrize("others", [0, 50])  # many names are searched for in another way
@pytest.mark.parametrize("name", SIGNED)
def test_a_name_with_signs_in_it(change, name, others):
    before, after, user = SIGNED[name]
    define = {"rb": "def f{}; end", "sh": "f{}() {{ :; }}", "kt": "fun f{}() {{}}"}[before[6:8]]
    unused = "".join(define.format(number) + "\n" for number in range(others))
    (finding,) = change(before + unused + user, after).check().findings
    assert (finding.file[0], finding.line, finding.rule) == ("b", 3, "removed")
    assert name in finding.message


@pytest.mark.parametrize("gap", [".", " .\n", "\n.", " /* old */ .", " // old\n.", ". // old\n"])
def test_a_constant_with_blanks_or_comments_before_it(change, gap):
    user = f"=== Use.java\nclass Use {{ int f() {{ return 1 + Size{gap}MAX; }} }}\n"
    before = "=== Size.java\nclass Size { static int MAX = 1; }\n"
    (finding,) = change(before + user, "=== Size.java\nclass Size {}\n").check().findings
    assert (finding.file, finding.rule) == ("Use.java", "removed")


@pytest.mark.parametrize("name", ["ok", "ok?", "go!"])
@pytest.mark.parametrize(
    ("guard", "is_guarded"),
    [
        ("cart.respond_to?(:NAME)", True),
        ("cart.respond_to? :NAME", True),
        ("Cart.method_defined?(:NAME)", True),
        ("defined?(cart.NAME)", True),
        ("cart.respond_to?(:not_NAME)", False),
        ("cart.respond_to?(:NAME!)", False),
    ],
)
def test_a_guard_for_a_name_with_signs_in_it(change, name, guard, is_guarded):
    user = RUBY_USER.format(f"cart.NAME(1) if {guard}".replace("NAME", name))
    before = f"=== a.rb\nclass Cart\n  def {name}(x); end\nend\n"
    findings = change(before + user, "=== a.rb\nclass Cart\nend\n").check().findings
    assert len(findings) == (not is_guarded)


@pytest.mark.parametrize(("path", "kind"), [("A.cs", "string"), ("A.java", "String")])
def test_a_field_that_is_only_assigned(change, path, kind):
    text = "=== {}\nclass A {{\n  {} {};\n  void f() {{ size = null; }}\n}}\n"
    before, after = (text.format(path, kind, name) for name in ("size", "width"))
    (finding,) = change(before, after).check().findings
    assert (finding.line, finding.rule) == (3, "removed")
