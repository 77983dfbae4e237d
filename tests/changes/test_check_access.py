"""`check` on a function that the change hides from its users."""

import pytest

from tests.changes.marked import marked_lines, versions

JAVA = """
=== p/A.java
package p; public class A { <public|%s> int total() { return 1; } }
=== p/Near.java
package p; class Near { int f(A a) { return a.total(); } }
=== q/B.java
package q; import p.A; class B { int f(A a) { return a.total(); } } // HERE
=== q/Heir.java
package q; import p.A; class Heir extends A { int f() { return total(); } }%s
"""
RUBY = """
=== a.rb
class A
  <|%s>
  def total; 1; end
  <|%s>
end
=== b.rb
class B < A
  def twice; total + self.total; end
end
A.new.total%s
"""
TREES = {
    "Java, package": JAVA % ("", " // HERE"),
    "Java, protected": JAVA % ("protected", ""),
    "a Java interface's method": JAVA.replace("class A", "interface A")
    .replace("{ return 1; }", ";")
    .replace(" // HERE", "")
    % ("", ""),
    "Ruby's section": RUBY % ("private", "", " # HERE"),
    "Ruby's symbol": RUBY % ("", "private :total", " # HERE"),
    "Ruby's other symbol": RUBY % ("", "private :totals", ""),
    "Ruby's module functions": (RUBY % ("private; module_function", "", "")),
    "a macro that opens a section": """
=== a.hpp
class A {
  <public:|DECLARE_TYPE(A);>
  int total() { return 1; }
};
=== b.cpp
#include "a.hpp"
int f(A a) { return a.total(); }
""",
    "C++": """
=== a.hpp
class A { public: int twice(); <|private:> int total(); };
=== a.cpp
#include "a.hpp"
int A::total() { return 1; }
=== b.cpp
#include "a.hpp"
int A::twice() { return 2 * total(); }
int f(A a) { return a.total() + a.twice(); } // HERE
""",
    "a C++ friend": """
=== a.hpp
class A {
friend B; <public|private>: int total() { return 1; } };
=== b.cpp
#include "a.hpp"
class B { int f(A a) { return a.total(); } };
""",
    "Rust": """
=== lib.rs
mod a;
fn f() { a::total(); } // HERE
fn g(x: a::X) { x.size(); } // HERE
fn h() { a::shared(); }
=== a.rs
mod child;
<pub |>fn total() {}
pub<|(crate)> fn shared() {}
pub struct X;
impl X { <pub |>fn size(&self) {} }
=== a/child.rs
fn f() { super::total(); }
""",
}


@pytest.mark.parametrize("case", TREES)
def test_each_use_from_outside_is_found_and_no_other(change, tmp_path, case):
    found = change(*versions(TREES[case])).check().findings
    assert [(one.file, one.line) for one in found] == marked_lines(tmp_path, TREES[case])
    assert all("has made it" in one.message for one in found)
