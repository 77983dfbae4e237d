"""Ruby: open classes, mixins, class methods, and calls with no parentheses."""

from dataclasses import replace
from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.languages import erb_source, forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages import ruby_definitions as definitions
from indexer.languages import ruby_expressions as expressions
from indexer.languages import ruby_yields as yields
from indexer.languages.base import Language, Syntax
from indexer.languages.layout import ModuleFinder, join, nearest
from indexer.languages.reader import Captures, Reader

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


def _require(reader: Reader, node: Node, captures: Captures) -> None:
    path = reader.text(node)
    specifier = f"./{path}" if reader.text(captures["how"][0]) == "require_relative" else path
    reader.add_site("import", path, node, partial(reader.emit, Op.MODULE, specifier))


def _super_site(reader: Reader, node: Node, captures: Captures) -> None:
    reader.add_site("call", "super", node, partial(expressions.overridden, reader, node))


def _setter(reader: Reader, node: Node, captures: Captures) -> None:
    """`owner.name += 1` calls `name=` as well as `name`."""
    name, owner = f"{reader.text(node)}=", captures["receiver"][0]
    reader.add_site(
        "call", name, node, lambda: expressions.method_of(reader, reader.value(owner), name, node)
    )


def _any_receiver(reader: Reader, node: Node, captures: Captures) -> None:
    """`&:name` calls the method on whatever the block is given."""
    name = reader.text(node)[1:]
    call = node.parent and node.parent.parent and node.parent.parent.parent

    def target() -> int:
        given = forms.wrap(reader, Op.OF_TREE, yields.first_given(reader, call))
        return forms.member(reader, given, name, Space.CALL)

    reader.add_site("call", name, node, target)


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
    access=yields.with_implicit_parameters,
    values={
        "call": expressions.call_result,
        "self": expressions.self_,
        "super": expressions.super_call,
        "binary": expressions.binary,
        "case": expressions.case,
        "element_reference": expressions.index,
        "array": expressions.array,
        "hash": forms.Literal("Hash"),
        "regex": forms.Literal("Regexp"),
        "simple_symbol": forms.Literal("Symbol"),
        "rescue_modifier": forms.either("body", "handler"),
        "assignment": forms.either("right"),
        "operator_assignment": expressions.updated,
        **dict.fromkeys(("nil", "return", "false"), forms.nothing),
        **dict.fromkeys(("argument_list", "right_assignment_list"), expressions.returned),
        **dict.fromkeys(("instance_variable", "class_variable"), expressions.field),
        **dict.fromkeys(("string", "heredoc_beginning", "chained_string"), forms.Literal("String")),
        **dict.fromkeys(("string_array", "symbol_array", "range"), forms.Literal("Array")),
        **dict.fromkeys(("integer", "float"), forms.Literal("Integer")),
        **dict.fromkeys(
            ("body_statement", "block_body", "begin", "then", "else", "parenthesized_statements"),
            expressions.last_statement,
        ),
        **dict.fromkeys(
            ("if", "unless", "elsif", "conditional", "when", "if_modifier", "unless_modifier"),
            expressions.branches,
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
    blocks=frozenset(
        {"body_statement", "block_body", "then", "else", "do", "if_modifier", "unless_modifier"}
    ),
    branches=frozenset({"operator_assignment", "binary", "conditional"}),
    exits=frozenset({"return", "next", "break"}),
    envelopes=frozenset({"argument_list", "call"}),
    hooks={
        "mixin": definitions.add_mixin,
        "result": blocks.add_result,
        "case": expressions.note_case,
        "yield": yields.add_yield,
        "subject": blocks.bind_subject,
        "variable": blocks.note_variable,
        "pattern": blocks.note_pattern,
        "named_captures": blocks.note_named_captures,
        "field": definitions.assign_field,
        "require": _require,
        "super": _super_site,
        "setter": _setter,
        "any_receiver": _any_receiver,
        "callback": _callback,
    },
    refine=definitions.refine,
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
    defaults_see_parameters=True,
    assignment_declares=True,
    closures_assign=True,
    implicit_self=True,
    shared_namespaces=True,
    class_objects=True,
    dynamic=True,
    infers_results=True,
    operators={"index": ("[]",), "element": ("__element__",)},
    variadic="Array",
    keywords="Hash",
    top_type="Object",
    marker_types=frozenset({"Concern"}),
    missing_member_hooks=("method_missing",),
)

ERB = replace(RUBY, name="erb", syntax=replace(_SYNTAX, prepare=erb_source.prepare))
