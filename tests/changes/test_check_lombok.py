"""Lombok's members: `check` knows which ones it writes, and `impact` follows them."""

import pytest

MODEL = """=== a/User.java
package a;
import lombok.*;
@Data @Builder
public class User implements java.io.Serializable {
    private String name;
    private boolean isOpen;
    private int mCount;
    private int fldAge;
    String label() {
        return getName();
    }
    public static class UserBuilder {}
}
=== a/Kind.java
package a;
@lombok.Getter enum Kind { ONE; private int code; }
=== a/Failure.java
package a;
@lombok.Getter class Failure extends RuntimeException { private String message; }
=== a/Service.java
package a;
@lombok.RequiredArgsConstructor(staticName = "of") @lombok.extern.slf4j.Slf4j
class Service { void run() {} }
=== a/Wrapper.java
package a;
class Wrapper { @lombok.experimental.Delegate private java.util.List<String> items; }
"""
USE = """=== a/Use.java
package a;
class Use {
    void use(User user, User.UserBuilder builder, Failure failure, Service service, Wrapper all) {
        %s
    }
}
"""


@pytest.mark.parametrize(
    ("code", "is_invented"),
    [
        ("user.getNickname();", True),
        ("user.save();", True),
        ("service.walk();", True),
        ("user.getName(); user.setName(null); user.withName(null); user.name();", False),
        ("user.isOpen(); user.setOpen(true); user.getCount(); user.getAge();", False),
        ("User.builder(); user.toBuilder(); user.canEqual(user); user.getClass();", False),
        ("builder.name(null); builder.build();", False),
        ("Service.of(); Service.log.info(null); all.size(); failure.getCause();", False),
    ],
)
def test_only_what_lombok_does_not_write_is_missing(change, code, is_invented):
    found = change(MODEL + USE % "", MODEL + USE % code).check().findings
    assert [one.rule for one in found] == ["missing"] * is_invented


@pytest.mark.parametrize(
    ("old", "new", "code", "broken"),
    [
        ("String name;", "String title;", "user.setName(null);", ["Use", "User"]),
        ("String name;", "String title;", "Supplier<String> s = user::getName;", ["Use", "User"]),
        ("boolean isOpen;", "boolean isShut;", "user.setOpen(true);", ["Use"]),
        ("int code;", "int number;", "Kind.ONE.getCode();", ["Use"]),
        ("boolean isOpen;", "boolean open;", "user.setOpen(user.isOpen());", []),
        ("String message;", "String text;", "failure.getMessage();", []),
    ],
)
def test_a_renamed_field_takes_its_accessors_along(change, old, new, code, broken):
    tree = MODEL + USE % code
    found = change(tree, tree.replace(old, new)).check().findings
    assert sorted(one.file for one in found) == [f"a/{name}.java" for name in broken]
    field = old.split()[1].rstrip(";")
    assert all(f"no longer has its field `{field}`" in one.message for one in found)


@pytest.mark.parametrize("new", ["String title;", 'String name = "";'])
def test_impact_reaches_the_callers_of_a_fields_accessor(change, new):
    tree = MODEL + USE % "user.getName();"
    reached = change(tree, tree.replace("String name;", new)).impact().code
    assert "a/Use.java::Use.use" in {one.id for one in reached}


@pytest.mark.parametrize(
    "heading",
    [
        "class Own {}\n@lombok.experimental.ExtensionMethod(Tools.class)",
        "abstract class Own implements org.w3c.dom.events.EventListener {}",
    ],
)
def test_a_method_may_come_from_an_extension_or_a_librarys_listener(change, heading):
    tree = f"=== Use.java\n{heading}\nclass Use {{ void use(Own own) {{ %s }} }}\n"
    assert not change(tree % "", tree % "own.handleEvent(null);").check().findings


def test_a_librarys_listener_may_have_overloads(change):
    tree = """=== Log.java
abstract class Log implements org.w3c.dom.events.EventListener { void handleEvent() {} }
=== Use.java
class Use { void use(Log log) { log.handleEvent(%s); } }
"""
    assert not change(tree % "", tree % "null").check().findings
