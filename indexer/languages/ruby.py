"""Ruby: open classes, mixins, class methods, and calls with no parentheses."""

import re
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.base import Language, Syntax
from indexer.languages.forms import parts
from indexer.languages.layout import ModuleFinder, join, nearest
from indexer.languages.reader import Captures, Draft, Reader

_ASSIGNED = re.compile(rb"[ \t]*=(?![=~>])")
_BLOCKS = ("block", "do_block")
_LOAD_FOLDERS = ("lib", "test", "spec", "app")


class RubyFinder(ModuleFinder):
    def find(self, importer: str, specifier: str) -> str | None:
        file = specifier.removesuffix(".rb") + ".rb"
        if specifier.startswith("."):
            path = join(importer, "..", file)
            return path if path in self.layout.paths else None
        endings = tuple(f"/{folder}/{file}" for folder in _LOAD_FOLDERS)
        named = self.layout.named(file.rpartition("/")[2])
        return nearest((p for p in named if p == file or f"/{p}".endswith(endings)), importer)

    def is_local(self, specifier: str) -> bool:
        return False  # it may be a compiled extension


def _type_around(reader: Reader, at: Node) -> Draft | None:
    draft: Draft | None = reader.enclosing(at)
    while draft and draft.definition.kind not in TYPE_KINDS:
        draft = draft.parent
    return draft


def _self(reader: Reader, at: Node) -> int:
    """In a class's own statements it is the class; their blocks mostly run on an instance."""
    this, draft = reader.this(at), reader.enclosing(at)
    if draft.definition.kind not in TYPE_KINDS:
        return this
    node = at.parent
    while node and node != draft.node and node.type not in _BLOCKS:
        node = node.parent
    return this if node and node.type in _BLOCKS else forms.wrap(reader, Op.STATIC, this)


def _method(reader: Reader, owner: int | None, name: str, at: Node) -> int:
    if owner is None:
        owner = _self(reader, at)
        if not owner:
            return reader.name(name, at, Space.CALL)
    if name == "new":
        return owner and forms.wrap(reader, Op.STATIC, forms.instance(reader, owner))
    return forms.member(reader, owner, name, Space.CALL)


def _is_set(reader: Reader, token: Node) -> bool:
    if reader.source.startswith(b",", token.end_byte):
        listed = token.parent and token.parent.parent
        return listed is not None and listed.type == "left_assignment_list"
    return bool(_ASSIGNED.match(reader.source, token.end_byte))


def _access(reader: Reader, owner: int | None, name: str, token: Node, space: int) -> int | None:
    if token.type == "constant":
        is_method = space == Space.CALL and token.parent and token.parent.type == "call"
        if is_method:
            return _method(reader, owner, name, token)
        if owner is None:
            return reader.name(name, token, Space.TYPE)
        return forms.member(reader, owner, name, Space.TYPE)
    if owner is not None:
        return _method(reader, owner, f"{name}=" if _is_set(reader, token) else name, token)
    local = reader.name(name, token)
    if reader.expression(local)[:2] == (Op.NAME, name):
        method = _method(reader, None, name, token)
        if space == Space.CALL:
            return method if reader.this(token) else reader.name(name, token, Space.ANY)
        result = forms.call_of(reader, method, ())
        return result if reader.this(token) else reader.emit(Op.FIRST_KNOWN, "", 0, (local, result))
    if space != Space.CALL:
        return local
    is_call = reader.source.startswith(b"(", token.end_byte)
    return _method(reader, None, name, token) if is_call else Op.UNKNOWN


def _call(reader: Reader, node: Node) -> int:
    get = node.child_by_field_name
    method, receiver = get("method"), get("receiver")
    name = reader.text(method) if method else "call"
    if name == "class" and receiver:
        return forms.wrap(reader, Op.STATIC, reader.value(receiver))
    if name == "raise" or method is None:
        return Op.NOTHING if method else Op.UNKNOWN
    if name == "super":
        return _super(reader, method)
    block = get("block")
    arguments = [block] if block else parts(get("arguments"))
    return forms.call_of(reader, reader.callee(node), arguments)


def _overridden(reader: Reader, at: Node) -> int:
    draft: Draft | None = reader.enclosing(at)
    while draft and not draft.definition.name:
        draft = draft.parent
    if draft is None:
        return Op.UNKNOWN
    return forms.member(reader, forms.super_(reader, at), draft.definition.name, Space.CALL)


def _super(reader: Reader, node: Node) -> int:
    return forms.call_of(reader, _overridden(reader, node), ())


def _field(reader: Reader, node: Node) -> int:
    return forms.member(reader, reader.this(node), reader.text(node))


def _last_statement(reader: Reader, node: Node) -> int:
    statements = [one for one in parts(node) if one.type not in ("rescue", "ensure")]
    return reader.value(statements[-1]) if statements else Op.NOTHING


def _branches(reader: Reader, node: Node) -> int:
    branches = map(node.child_by_field_name, ("consequence", "alternative", "body"))
    return reader.union(reader.value(branch) for branch in branches if branch)


def _case(reader: Reader, node: Node) -> int:
    branches = [one for one in parts(node) if one.type in ("when", "else")]
    return reader.union(map(reader.value, branches[: forms.SAMPLED_ELEMENTS]))


def _binary(reader: Reader, node: Node) -> int:
    sign, left, right = map(node.child_by_field_name, ("operator", "left", "right"))
    if sign and sign.type in ("||", "or"):
        return reader.union((reader.value(left), reader.value(right)))
    return reader.value(right) if sign and sign.type in ("&&", "and") else Op.UNKNOWN


def _returned(reader: Reader, node: Node) -> int:
    values = parts(node)
    return reader.value(values[0]) if len(values) == 1 else forms.tuple_of_values(reader, node)


# Definitions and hooks.


def _refine(reader: Reader, draft: Draft) -> bool:
    definition, node, captures = draft.definition, draft.node, draft.captures
    if definition.kind == "file" or draft.parent is None:
        return True
    if "maker" in captures:
        return _refine_generated(reader, draft, draft.parent)
    if "body" in captures and definition.kind not in TYPE_KINDS:
        draft.results.append(captures["body"][0])
    captures.setdefault("body", [node.children[-1]])
    definition.flags &= ~Flag.DECLARATION
    if definition.kind in TYPE_KINDS:
        _refine_type(reader, draft, draft.parent)
    elif definition.kind != "lambda":
        _refine_method(reader, draft)
    return True


def _refine_type(reader: Reader, draft: Draft, parent: Draft) -> None:
    definition = draft.definition
    definition.flags |= Flag.PARTIAL | Flag.DYNAMIC
    if definition.name == "ClassMethods" and parent.definition.kind == "trait":
        parent.bases.append(
            lambda: forms.instance(reader, reader.emit(Op.DEFINITION, "", draft.index))
        )
    for listed in draft.captures.get("fields", ()):
        draft.on_ready = partial(_add_struct_fields, reader, draft, listed)


def _add_struct_fields(reader: Reader, draft: Draft, listed: Node) -> None:
    """`Struct.new(:a, :b)` names the fields, and `Class.new(Base)` the superclass."""
    for argument in parts(listed):
        if argument.type in ("constant", "scope_resolution"):
            draft.bases.append(partial(reader.type, argument))
        elif argument.type == "simple_symbol":
            reader.add_member(draft, reader.text(argument)[1:], argument, lambda: Op.UNKNOWN)


def _refine_method(reader: Reader, draft: Draft) -> None:
    definition = draft.definition
    if definition.kind == "function":
        if draft.node.parent and draft.node.parent.type in ("body_statement", "block_body"):
            definition.flags |= Flag.PRIVATE  # a helper of the block around it
    elif draft.node.type == "singleton_method" or _is_in_singleton(draft):
        definition.flags |= Flag.CLASS_METHOD
        definition.spaces = Space.APART
    elif definition.name == "initialize":
        definition.kind = "constructor"


def _is_in_singleton(draft: Draft) -> bool:
    node = draft.node.parent
    while node and node.type not in ("singleton_class", "class", "module"):
        node = node.parent
    return node is not None and node.type == "singleton_class"


def _refine_generated(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """A method that a call such as `attr_reader :name` makes."""
    definition, node = draft.definition, draft.node
    maker = reader.text(draft.captures["maker"][0])
    name = definition.name = definition.name[1:]
    if name.startswith("@") or (parent.definition.kind not in TYPE_KINDS and "let" not in maker):
        return False
    definition.flags &= ~Flag.DECLARATION
    if parent.definition.kind not in TYPE_KINDS:
        definition.kind = "function"
    _refine_method(reader, draft)
    if maker == "scope":
        definition.spaces = Space.APART
        draft.value = lambda: forms.wrap(reader, Op.STATIC, reader.this(node))
    elif maker in ("belongs_to", "has_one"):
        model = name.title().replace("_", "")
        draft.value = lambda: forms.instance(reader, reader.name(model, node, Space.TYPE))
    elif "let" in maker:
        definition.flags |= Flag.PRIVATE
    elif "attr" in maker:
        draft.value = lambda: forms.member(reader, reader.this(node), f"@{name}")
        if not maker.startswith("attr"):
            definition.spaces = Space.CALL | Space.APART
        if maker.endswith("writer"):
            definition.name += "="
        elif not maker.endswith("reader"):
            itself = lambda: reader.emit(Op.DEFINITION, "", draft.index)  # noqa: E731
            draft.on_ready = partial(reader.add_member, parent, f"{name}=", node, itself)
    return True


def _mixin(reader: Reader, node: Node, captures: Captures) -> None:
    """The module that comes last is searched first, and all before the superclass."""
    if owner := _type_around(reader, node):
        owner.bases.insert(0, partial(reader.type, node))


def _alias(reader: Reader, node: Node, captures: Captures) -> None:
    new, old = (reader.text(captures[which][0]).lstrip(":") for which in ("name", "value"))
    if owner := _type_around(reader, node):
        spaces = Space.CALL | Space.APART
        reader.add_member(
            owner, new, node, lambda: forms.member(reader, reader.this(node), old, spaces)
        )


def _assign_field(reader: Reader, node: Node, captures: Captures) -> None:
    if owner := _type_around(reader, node):
        name = captures["name"][0]
        reader.add_member(
            owner, reader.text(name), name, partial(reader.value, captures["value"][0])
        )


def _require(reader: Reader, node: Node, captures: Captures) -> None:
    path = reader.text(node)
    specifier = f"./{path}" if reader.text(captures["how"][0]) == "require_relative" else path
    reader.add_site("import", path, node, partial(reader.emit, Op.MODULE, specifier))


def _super_site(reader: Reader, node: Node, captures: Captures) -> None:
    reader.add_site("call", "super", node, partial(_overridden, reader, node))


def _setter(reader: Reader, node: Node, captures: Captures) -> None:
    """`owner.name += 1` calls `name=` as well as `name`."""
    name, owner = f"{reader.text(node)}=", captures["receiver"][0]
    reader.add_site("call", name, node, lambda: _method(reader, reader.value(owner), name, node))


def _any_receiver(reader: Reader, node: Node, captures: Captures) -> None:
    """`&:name` calls the method on whatever the block is given."""
    name = reader.text(node)[1:]
    reader.add_site("call", name, node, partial(forms.member, reader, Op.UNKNOWN, name, Space.CALL))


def _callback(reader: Reader, node: Node, captures: Captures) -> None:
    """A symbol that names a method to be called."""
    name = reader.text(node)[1:]
    call = node.parent and node.parent.parent
    receiver = call and call.child_by_field_name("receiver")

    def target() -> int:
        owner = reader.value(receiver) if receiver else reader.this(node)
        return forms.member(reader, owner, name, Space.CALL)

    reader.add_site("call", name, node, target)


_SYNTAX = Syntax(
    names=frozenset({"identifier", "constant", "hash_key_symbol"}),
    members={
        "call": forms.fields("receiver", "method"),
        "scope_resolution": forms.fields("scope", "name"),
    },
    access=_access,
    values={
        "call": _call,
        "self": _self,
        "super": _super,
        "binary": _binary,
        "case": _case,
        "element_reference": forms.operator("index", "object"),
        "array": forms.Literal("Array"),
        "hash": forms.Literal("Hash"),
        "regex": forms.Literal("Regexp"),
        "simple_symbol": forms.Literal("Symbol"),
        "assignment": forms.either("right"),
        "operator_assignment": forms.either("right"),
        **dict.fromkeys(("nil", "return", "false"), forms.nothing),
        **dict.fromkeys(("argument_list", "right_assignment_list"), _returned),
        **dict.fromkeys(("instance_variable", "class_variable"), _field),
        **dict.fromkeys(("string", "heredoc_beginning", "chained_string"), forms.Literal("String")),
        **dict.fromkeys(("string_array", "symbol_array", "range"), forms.Literal("Array")),
        **dict.fromkeys(("integer", "float"), forms.Literal("Integer")),
        **dict.fromkeys(
            ("body_statement", "block_body", "begin", "then", "else", "parenthesized_statements"),
            _last_statement,
        ),
        **dict.fromkeys(
            ("if", "unless", "elsif", "conditional", "when", "if_modifier", "unless_modifier"),
            _branches,
        ),
    },
    types={"exceptions": forms.union_of_types},
    patterns={
        **dict.fromkeys(
            ("left_assignment_list", "destructured_parameter", "destructured_left_assignment"),
            forms.by_position,
        ),
        "rest_assignment": forms.inner(0, forms.unknown_part),
    },
    calls=frozenset({"call"}),
    blocks=frozenset(
        {"body_statement", "block_body", "then", "else", "do", "if_modifier", "unless_modifier"}
    ),
    exits=frozenset({"return", "next", "break"}),
    envelopes=frozenset({"argument_list", "call"}),
    hooks={
        "mixin": _mixin,
        "alias": _alias,
        "field": _assign_field,
        "require": _require,
        "super": _super_site,
        "setter": _setter,
        "any_receiver": _any_receiver,
        "callback": _callback,
    },
    refine=_refine,
)

RUBY = Language(
    name="ruby",
    family="ruby",
    grammar="ruby",
    queries=("ruby",),
    prelude="ruby",
    syntax=_SYNTAX,
    finder=RubyFinder,
    spaces={
        "function": Space.CALL,
        "method": Space.CALL,
        "variable": Space.VALUE | Space.TYPE,
        **dict.fromkeys(("class", "trait"), Space.TYPE),
    },
    assignment_declares=True,
    closures_assign=True,
    implicit_self=True,
    shared_namespaces=True,
    class_objects=True,
    dynamic=True,
    infers_results=True,
    operators={"index": ("[]",)},
    variadic="Array",
    keywords="Hash",
    top_type="Object",
    missing_member_hooks=("method_missing",),
)
