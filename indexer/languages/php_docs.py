"""What PHP's doc comments add to its declarations."""

import re
from collections.abc import Iterable
from functools import partial

from tree_sitter import Node

from indexer.facts import Op
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS
from indexer.languages import forms
from indexer.languages.php_names import inherited
from indexer.languages.php_tags import Tag, leading_type, tags
from indexer.languages.php_types import (
    ITERABLE,
    LISTS,
    VAGUE,
    array_of,
    comment_above,
    from_text,
    tags_above,
    template_bound,
)
from indexer.languages.reader import Draft, Reader

# Declared types that name no class and no elements.
_OPEN = ITERABLE | VAGUE | {"string", "Closure"}
_METHOD_NAME = re.compile(r"\s+(\w+)\s*\(")


def describe(reader: Reader, draft: Draft) -> None:
    """Give a definition what its doc comment says of it."""
    definition, node = draft.definition, draft.node
    if definition.name:
        templates = tags_above(reader, node, "template")
        definition.type_parameters = tuple(dict.fromkeys(tag.type for tag in templates))
    if definition.kind in TYPE_KINDS:
        for alias in tags_above(reader, node, "type"):
            draft.notes[f"type {alias.type}"] = [node]
        draft.on_ready = partial(_describe_class, reader, draft)
    elif definition.kind in FUNCTION_KINDS and definition.name:
        result = draft.captures.get("result")
        if not result or _bare(reader, result[0]) in _OPEN - {"string"}:
            draft.value = partial(_result, reader, draft)


def _describe_class(reader: Reader, draft: Draft) -> None:
    node, body = draft.node, draft.captures["body"][0]
    if names := draft.definition.type_parameters:
        bounds = tuple(template_bound(reader, name, node) for name in names)
        draft.definition.expected = reader.emit(Op.TUPLE, "", 0, bounds)
    for tag in tags_above(reader, node, "property"):
        if tag.variable:
            value = partial(from_text, reader, tag.type, body)
            reader.add_member(draft, tag.variable[1:], body, value)
    # An interface or a trait with no `__call` only lists methods that its classes define.
    if node.type == "class_declaration" or "__call" in reader.text(body):
        for tag in tags_above(reader, node, "method"):
            is_static = tag.type == "static" and not _METHOD_NAME.match(tag.rest)
            result, rest = leading_type(tag.rest.strip()) if is_static else tag
            if name := _METHOD_NAME.match(rest):
                reader.bind(name[1], body, partial(_magic_method, reader, name[1], result, body))


def _magic_method(reader: Reader, name: str, result: str, body: Node) -> int:
    """It has a result but no definition, unless the tag only repeats an inherited method."""
    signature = forms.signature(reader, from_text(reader, result, body), ())
    return forms.with_fallback(reader, inherited(reader, name, body), signature)


def _result(reader: Reader, function: Draft) -> int:
    """For want of a declared class: the tag, what the body returns, or what it overrides."""
    node, owner = function.node, function.parent
    written = function.captures.get("result")
    own = declared(reader, written[0]) if written else _documented(reader, node)
    if any(tag.type not in _OPEN for tag in tags_above(reader, node, "return")):
        return own
    if function.yields:
        yielded = map(reader.value, function.yields[: forms.MAX_RESULTS])
        own = array_of(reader, reader.union(yielded))
    elif function.results and (not written or _bare(reader, written[0]) in LISTS):
        own = forms.returned_by(reader, function)
    # With none of these signs, the overridden result may be only that of another body.
    is_bound = written or "@inheritdoc" in comment_above(reader, node).lower()
    if not (owner and owner.bases and is_bound):
        return own
    overridden = inherited(reader, function.definition.name, node.children[-1])
    return forms.with_fallback(reader, own, forms.wrap(reader, Op.CALL, overridden))


def _bare(reader: Reader, type_: Node) -> str:
    return reader.text(type_).lstrip("?\\")


def _first_type(reader: Reader, found: Iterable[Tag], at: Node, bound: int = Op.UNKNOWN) -> int:
    return next(filter(None, (from_text(reader, tag.type, at, bound) for tag in found)), Op.UNKNOWN)


def _documented(reader: Reader, declaration: Node | None, bound: int = Op.UNKNOWN) -> int:
    """The type that a doc comment gives a parameter, a property or a function's result."""
    if declaration is None:
        return Op.UNKNOWN
    if declaration.type.endswith("_parameter"):
        name = reader.text(declaration.child_by_field_name("name") or declaration)
        listed = tags_above(reader, declaration.parent and declaration.parent.parent, "param")
        found = [tag for tag in listed if tag.variable == name]
        if declaration.type == "property_promotion_parameter":
            found += tags_above(reader, declaration, "var")
    elif declaration.type.startswith("property_"):
        whole = declaration.parent if declaration.type == "property_element" else declaration
        found = tags_above(reader, whole, "var")
    else:
        found = tags_above(reader, declaration, "return")
    return _first_type(reader, found, declaration.children[-1], bound)


def declared(reader: Reader, node: Node) -> int:
    """A type in the code. A doc comment can name a subtype, or say what an array holds."""
    own, holder = from_text(reader, reader.text(node), node), node.parent
    if _bare(reader, node) in _OPEN:
        return _documented(reader, holder) or _undocumented(reader, node, own)
    documented = _documented(reader, holder, own)
    if documented in (own, Op.UNKNOWN, Op.NOTHING):
        return own
    op, _, _, operands = reader.expression(documented)
    options = operands if op == Op.UNION else (documented,)
    arrays = [one for one in options if reader.expression(one)[1] == "Traversable"]
    # Tested against the declared type, so that a stale comment does no harm.
    return reader.union((reader.emit(Op.NARROW, "", 0, (documented, own)), *arrays))


def _undocumented(reader: Reader, type_: Node, own: int) -> int:
    holder, function = type_.parent or type_, reader.enclosing(type_)
    if holder.type == "property_declaration":
        return Op.UNKNOWN  # so it has the type of the values that it is given
    may_override = (
        function.definition.kind == "method" and function.parent and function.parent.bases
    )
    if (
        holder.type != "simple_parameter"
        or not may_override
        or _bare(reader, type_) not in ITERABLE
    ):
        return own
    listed = forms.parts(holder.parent)
    overridden = inherited(reader, function.definition.name, type_)
    call = reader.emit(Op.CALL, "", 0, (overridden, *[Op.UNKNOWN] * len(listed)))
    return forms.with_fallback(
        reader, own, reader.emit(Op.EXPECTED, "", listed.index(holder), (call,))
    )


def undeclared(reader: Reader, name: Node) -> int:
    holder = name.parent
    if (found := _documented(reader, holder)) or not holder or holder.type != "simple_parameter":
        return found
    function = reader.enclosing(name)
    names = [captures["name"][0] for captures in function.parameters]
    if name not in names:
        return Op.UNKNOWN
    itself = reader.emit(Op.DEFINITION, "", function.index)
    return reader.emit(Op.PARAMETER, "", names.index(name), (itself,))


def supertype(reader: Reader, name: Node) -> int:
    """A parent, an interface or a trait, with the type arguments that a tag gives it."""
    clause, wanted = name.parent or name, reader.text(name).rpartition("\\")[2]
    declaration = clause if clause.type == "use_declaration" else clause.parent
    for tag in tags_above(reader, declaration, "extends"):
        if tag.type.partition("<")[0].rpartition("\\")[2] == wanted:
            arguments = tag.type.partition("<")[2]
            if arguments and (found := from_text(reader, f"{reader.text(name)}<{arguments}", name)):
                return found
    return reader.type(name)


def variable_type(reader: Reader, comment: Node, *names: str) -> int:
    """What `/** @var Type $name */` says of one of these variables."""
    found = tags(reader.text(comment)).get("var", [])
    return _first_type(reader, (tag for tag in found if tag.variable in names), comment)
