"""Ruby's expressions: what `self` is, and whether a bare word is a variable or a call."""

import re
from bisect import bisect_right
from itertools import dropwhile, takewhile

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages import ruby_docs as docs
from indexer.languages.forms import ancestors, parts
from indexer.languages.reader import Captures, Reader

_SCOPE = re.compile(rb"scope[ (][:\"']|default_scope\b|(has_\w*(?:many|one)|belongs_to)[ (]:")
_ASSIGNED = re.compile(rb"[ \t]*=(?![=~>])")
_CLASS_NAME = re.compile(r"(?:\w*::)*[A-Z][A-Z\d]*[a-z]\w*")  # a constant in capitals is a value
CONSTANTS = ("constant", "scope_resolution")
_TEMPLATES = (".erb", ".builder", ".jbuilder")
_BLOCKS = ("block", "do_block")


def array(reader: Reader, node: Node) -> int:
    """Only the prelude's are sure to stay as they are written."""
    return forms.builtin(reader, "Array", *map(reader.value, () if reader.path else parts(node)))


def self_(reader: Reader, at: Node) -> int:
    """In a class's own statements it is the class; blocks given to it mostly run on an instance."""
    this, draft = reader.this(at), reader.enclosing(at)
    if blocks.is_in_group(draft):
        return Op.UNKNOWN
    if not this and reader.path.lower().endswith(_TEMPLATES):
        return forms.builtin(reader, "Template__")
    outer = blocks.outside_blocks(draft)
    if "object" in outer.notes:
        named = outer.notes["object"][0]
        read = reader.value if outer.definition.flags & Flag.CLASS_METHOD else reader.type
        return read(named) if named.type in CONSTANTS else Op.UNKNOWN
    if outer.definition.kind not in TYPE_KINDS:
        if reader.expression(this)[0] == Op.STATIC and any(
            blocks.taker(reader, one.node) == "define_method" for one in draft.outwards()
        ):
            return reader.expression(this)[3][0]
        return this
    return _self_in_body(reader, at, outer.node, this)


def _self_in_body(reader: Reader, at: Node, body: Node, instance: int) -> int:
    """The class, but in a block that one of its macros takes, mostly an instance."""
    outwards = takewhile(lambda node: node != body, ancestors(at))
    around = list(dropwhile(lambda node: not _is_macros_block(node), outwards))
    for count, node in enumerate(around):
        if macro := node.type == "call" and _SCOPE.match(reader.source, node.start_byte):
            if not macro[1]:  # a model's scope runs on a relation, which stands for its class
                return forms.wrap(reader, Op.STATIC, instance)
            # An association's runs on some other model, unlike an option such as `default:`.
            is_option = any(one.type == "pair" for one in around[:count])
            return instance if is_option else reader.emit(Op.OF_TREE, "", 0, (Op.UNKNOWN,))
    return instance if around else forms.wrap(reader, Op.STATIC, instance)


def _is_macros_block(node: Node) -> bool:
    call = node.parent if node.type in _BLOCKS else None
    return bool(call and not call.child_by_field_name("receiver"))


def method_of(reader: Reader, owner: int | None, name: str, at: Node) -> int:
    if owner is None:
        owner = self_(reader, at)
        if not owner:
            return blocks.group_method(reader, name, at) or reader.name(name, at, Space.CALL)
    if name != "new":
        return forms.member(reader, owner, name, Space.CALL)
    if not owner or _is_mixin_itself(reader, owner, at):
        return Op.UNKNOWN
    return forms.wrap(reader, Op.STATIC, forms.instance(reader, owner))


def _is_mixin_itself(reader: Reader, value: int, at: Node) -> bool:
    """A module makes no instances: there `self` stands for some class that uses it."""
    op, _, _, operands = reader.expression(value)
    if op in (Op.STATIC, Op.SUPER):
        return _is_mixin_itself(reader, operands[0], at)
    around = reader.enclosing(at).nearest(TYPE_KINDS) if op == Op.SELF else None
    return around is not None and around.definition.kind == "trait"


def _is_set(reader: Reader, token: Node) -> bool:
    if reader.source.startswith(b",", token.end_byte):
        listed = token.parent and token.parent.parent
        return listed is not None and listed.type == "left_assignment_list"
    return bool(_ASSIGNED.match(reader.source, token.end_byte))


def access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if token.type == "constant":
        is_method = space == Space.CALL and token.parent and token.parent.type == "call"
        if is_method:
            return method_of(reader, owner, name, token)
        if owner is None and reader.source.endswith(b"::", 0, token.start_byte):
            return top_constant(reader, name)
        if owner is None:
            return reader.name(name, token, Space.TYPE)
        return forms.member(reader, owner, name, Space.TYPE)
    if owner is not None:
        return method_of(reader, owner, f"{name}=" if _is_set(reader, token) else name, token)
    local = reader.name(name, token)
    if not blocks.is_variable(reader, name, token, local):
        method = method_of(reader, None, name, token)
        return method if space == Space.CALL else forms.call_of(reader, method, ())
    if space != Space.CALL:
        return _narrowed(reader, _typed(reader, local, name, token), name, token)
    is_call = reader.source.startswith(b"(", token.end_byte)
    return method_of(reader, None, name, token) if is_call else Op.UNKNOWN


def top_constant(reader: Reader, name: str) -> int:
    """`::Name`, which no module around it can hide."""
    return reader.emit(Op.NAME, name, Space.TYPE, (reader.emit(Op.DEFINITION),))


def _typed(reader: Reader, value: int, name: str, at: Node) -> int:
    """A parameter has the type in its method's comment."""
    op, _, position, operands = reader.expression(value)
    if op == Op.UNION:
        return reader.union([_typed(reader, one, name, at) for one in operands])
    if op == Op.EXCLUDE:
        return reader.emit(op, "", 0, (_typed(reader, operands[0], name, at), operands[1]))
    if op != Op.PARAMETER:
        return value
    number = reader.expression(operands[0])[2]
    function = next((d for d in reader.enclosing(at).outwards() if d.index == number), None)
    if function is None or reader.text(function.parameters[position]["name"][0]) != name:
        return value
    is_method = function.definition.kind != "lambda"
    return (is_method and docs.parameter_type(reader, function.node, name)) or value


def note_case(reader: Reader, node: Node, captures: Captures) -> None:
    around = blocks.outside_blocks(reader.enclosing(node))
    around.notes.setdefault(f"case {reader.text(captures['subject'][0])}", []).append(node)


def _narrowed(reader: Reader, value: int, name: str, at: Node) -> int:
    """Under `case name; when Type`, unless the branch has assigned to it."""
    around = blocks.outside_blocks(reader.enclosing(at))
    cases, position = around.notes.get(f"case {name}", []), at.start_byte
    for whole in reversed(cases[: bisect_right(cases, position, key=lambda one: one.start_byte)]):
        if position < whole.end_byte:
            tested = _tested_classes(reader, whole.child_with_descendant(at), at)
            if tested and reader.value(whole.child_by_field_name("value")) == value:
                return reader.emit(Op.NARROW, "", 0, (value, tested))
    return value


def _tested_classes(reader: Reader, branch: Node | None, at: Node) -> int:
    patterns = branch.children_by_field_name("pattern") if branch else []
    if not patterns or at.start_byte < patterns[-1].end_byte:
        return Op.UNKNOWN
    if not all(_CLASS_NAME.fullmatch(reader.text(one)) for one in patterns):
        return Op.UNKNOWN
    return reader.union(reader.type(one.named_child(0)) for one in patterns)


def index(reader: Reader, node: Node) -> int:
    whole, *keys = parts(node)
    if len(keys) == 1 and keys[0].type != "range":
        return forms.operate(reader, "index", reader.value(whole))
    return Op.UNKNOWN  # a slice


def call_result(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    method, receiver = get("method"), get("receiver")
    name = reader.text(method) if method else "call"
    if name == "class" and receiver:
        made = forms.wrap(reader, Op.STATIC, reader.value(receiver))
        # The class of a module's `self` has what lies behind the module, not the module's own.
        return forms.wrap(reader, Op.SUPER, made) if _is_mixin_itself(reader, made, node) else made
    if name == "raise" or method is None:
        return Op.NOTHING if method else Op.UNKNOWN
    if name in ("first", "last", "pop", "shift") and parts(get("arguments")):
        return Op.UNKNOWN  # several elements
    if name == "super":
        return super_call(reader, method)
    result = forms.call_of(reader, reader.callee(node), parts(get("arguments")))
    is_reloaded = name == "reload" and receiver  # a record returns itself
    return forms.with_fallback(reader, result, reader.value(receiver)) if is_reloaded else result


def overridden(reader: Reader, at: Node) -> int:
    draft = next((one for one in reader.enclosing(at).outwards() if one.definition.name), None)
    if draft is None:
        return Op.UNKNOWN
    return forms.member(reader, forms.super_(reader, at), draft.definition.name, Space.CALL)


def super_call(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, overridden(reader, node), ())


def field_name(reader: Reader, node: Node, name: str) -> str:
    """A class's own `@name` is not that of its instances."""
    is_apart = reader.expression(self_(reader, node))[0] == Op.STATIC and name[1] != "@"
    return f"::{name}" if is_apart else name


def field(reader: Reader, node: Node) -> int:
    name = reader.text(node)
    if blocks.is_in_group(reader.enclosing(node)):
        bound = reader.name(name, node)
        return Op.UNKNOWN if reader.expression(bound)[0] == Op.NAME else bound
    return forms.member(reader, reader.this(node), field_name(reader, node, name))


def last_statement(reader: Reader, node: Node) -> int:
    statements = [one for one in parts(node) if one.type not in ("rescue", "ensure")]
    return reader.value(statements[-1]) if statements else Op.NOTHING


def branches(reader: Reader, node: Node) -> int:
    branches = map(node.child_by_field_name, ("consequence", "alternative", "body"))
    return reader.union(reader.value(branch) for branch in branches if branch)


def case(reader: Reader, node: Node) -> int:
    branches = [one for one in parts(node) if one.type in ("when", "else")]
    return forms.sampled(reader, map(reader.value, branches))


def binary(reader: Reader, node: Node) -> int:
    sign, left, right = map(node.child_by_field_name, ("operator", "left", "right"))
    if sign and sign.type in ("||", "or"):
        return reader.union((reader.value(left), reader.value(right)))
    return reader.value(right) if sign and sign.type in ("&&", "and") else Op.UNKNOWN


def updated(reader: Reader, node: Node) -> int:
    """`options[:key] ||= default` may keep a caller's value. An object's own cache has no other."""
    left, right = map(node.child_by_field_name, ("left", "right"))
    whole = left.named_child(0) if left and left.type == "element_reference" else None
    is_lent = whole is not None and whole.type in ("identifier", "call")
    return reader.union(map(reader.value, (left, right) if is_lent else (right,)))


def returned(reader: Reader, node: Node) -> int:
    values = parts(node)
    return reader.value(values[0]) if len(values) == 1 else forms.tuple_of_values(reader, node)
