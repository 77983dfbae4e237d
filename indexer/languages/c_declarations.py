"""What a C or C++ declaration declares, which only its nested declarators tell."""

import re
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.c_macros import ATTRIBUTE_WORD
from indexer.languages.c_tokens import COMMENT, LITERAL
from indexer.languages.forms import parts
from indexer.languages.reader import Draft, Reader

SPACES = {
    **dict.fromkeys(("function", "method", "macro", "variable", "field"), Space.VALUE | Space.CALL),
    "constructor": Space.APART,  # a call of its name means the class
}
_SOURCE_EXTENSIONS = (".c", ".cc", ".cpp", ".cxx", ".c++")
_PASTES_CODE = re.compile(
    rb'include ?"[^"\n]+\.(?:c|cc|cpp|cxx|c\+\+|inc|def|inl|ipp|tcc|tpp|txx)"', re.IGNORECASE
)
_INLINE_PART = re.compile(r"::\s*inline\s+\w+")
_TYPE_KINDS = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "class_specifier": "class",
    "enum_specifier": "enum",
}
# The grammar takes even these for names where a macro has misled it.
_NEVER_NAMES = frozenset(b"sizeof if void int const struct public".split())
_STATEMENTS = ("declaration", "field_declaration", "type_definition")
_INDIRECT = ("pointer_declarator", "reference_declarator", "array_declarator")
_TEMPLATED = ("template_type", "template_function", "template_method")
_MACRO_NAME = re.compile(r"[A-Z_][A-Z0-9_]+")
_OWNER_AND_NAME = re.compile(r"\([A-Z]\w*, _*[a-z]\w*\)")
_STARS = re.compile(rf"{COMMENT}|([*&])")
# What is left of `Color::red(A, B)` without its name.
_QUALIFIER = re.compile(r"^(?:\w+(?:<[^<>]*>)?::)+(?:\(.*\)$)?|\b(?:\w+::)+(?!\w)")
_STRING = re.compile(LITERAL)


class Declarator(NamedTuple):
    name: Node | None
    function: Node | None  # the declarator with the parameters, when the name is a function's
    owners: list[Node]  # `B`, then `A`, for `A::B::name`


def declarator_of(node: Node | None) -> Declarator:
    function, owners = None, list[Node]()
    while node is not None:
        kind = node.type
        if kind == "qualified_identifier":
            owners[:0] = node.children_by_field_name("scope")
            node = node.child_by_field_name("name")
        elif kind in _TEMPLATED:
            node = node.child_by_field_name("name")
        elif kind.endswith("_declarator") and kind != "structured_binding_declarator":
            if kind == "function_declarator" or kind in _INDIRECT:
                function = None if kind in _INDIRECT else node
            node = node.child_by_field_name("declarator") or _declared_inside(node)
        else:
            break
    return Declarator(None if node is None or node.is_missing else node, function, owners)


def _declared_inside(node: Node) -> Node | None:
    inside = (one for one in reversed(parts(node)) if not one.type.startswith(("attr", "ms_")))
    return None if node.type.startswith("abstract") else next(inside, None)


def refine(reader: Reader, draft: Draft, *, typed: bool) -> bool:
    """`typed` is for C++. No call in C depends on a type, so C keeps none."""
    definition, node = draft.definition, draft.node
    if draft.parent is None and _is_source(reader) and _PASTES_CODE.search(reader.source):
        definition.flags |= Flag.LENT
    if draft.parent is None or definition.kind == "lambda":
        return True
    if definition.kind == "namespace":
        outer = _INLINE_PART.sub("", definition.name)
        definition.name = "".join(outer.split()).replace("::", ".")
        return forms.child_of_type(node, "inline") is None
    if node.type.startswith("preproc"):
        return _macro(reader, draft)
    if node.type == "enumerator":
        return _enumerator(reader, draft)
    if node.type in ("using_declaration", "namespace_alias_definition"):
        return _using(reader, draft)
    parent = node.parent or node
    statement = parent if parent.type in _STATEMENTS and node.type not in _TYPE_KINDS else node
    if typed and statement.parent and statement.parent.type == "template_declaration":
        return False  # the template stands for it, so that its type parameters are in scope
    while statement.type in ("template_declaration", "friend_declaration"):
        statement = parts(statement)[-1]
    if statement.type in _TYPE_KINDS:
        is_kept = _type(reader, draft, statement, typed)
    elif statement.type == "alias_declaration":
        is_kept = _alias(reader, draft, statement, statement.child_by_field_name("name"), typed)
    else:
        own = node if statement is parent else statement.child_by_field_name("declarator")
        is_kept = _declaration(reader, draft, statement, declarator_of(own), typed)
    if not is_kept and typed and definition.kind != "struct":
        # Its parameters still need a definition to belong to.
        definition.name, definition.kind, draft.captures = "", "lambda", {}
        return statement.type != "type_definition"
    return is_kept


def _name(reader: Reader, draft: Draft, kind: str, name: Node) -> None:
    definition = draft.definition
    definition.name = reader.text(name)
    if name.type.startswith("operator"):
        text = (
            definition.name.partition("(")[0] if name.type == "operator_cast" else definition.name
        )
        definition.name = re.sub(r" (?!\w)", "", " ".join(text.split()))
    definition.kind, definition.spaces = kind, SPACES.get(kind, Space.ANY)
    definition.flags &= ~Flag.DECLARATION
    draft.name_node = name


def _is_source(reader: Reader) -> bool:
    return reader.path.lower().endswith(_SOURCE_EXTENSIONS)


def _keep_to_file(reader: Reader, draft: Draft) -> None:
    """What a header defines belongs to every file that includes it."""
    if _is_source(reader) and draft.parent and draft.parent.definition.kind in MODULE_KINDS:
        draft.definition.flags |= Flag.PRIVATE | (draft.parent.definition.flags & Flag.LENT)


def _macro(reader: Reader, draft: Draft) -> bool:
    while draft.parent and draft.parent.parent:
        draft.parent = draft.parent.parent  # a macro knows no scopes
    definition, get = draft.definition, draft.node.child_by_field_name
    definition.flags = 0
    _keep_to_file(reader, draft)
    if parameters := get("parameters"):
        draft.signature = definition.name + reader.text(parameters).replace("\\", "")
    elif value := get("value"):
        # Another name for a function or a namespace. One that really has the name comes first.
        definition.flags |= Flag.HIDDEN | Flag.ALIAS | Flag.DECLARATION
        first, *rest = reader.text(value).strip().split("::")
        space = Space.TYPE if rest else Space.CALL
        definition.spaces |= space
        draft.value = lambda: forms.dotted(reader, reader.name(first, value, space), rest)
    return True


def _enumerator(reader: Reader, draft: Draft) -> bool:
    enum = draft.parent
    if enum is None or enum.definition.kind != "enum":
        return False
    draft.definition.flags |= Flag.HIDDEN | Flag.TYPED
    draft.value = lambda: forms.instance(reader, reader.emit(Op.DEFINITION, "", enum.index))
    if not forms.child_of_type(enum.node, "class", "struct"):
        draft.parent = enum.parent
        _keep_to_file(reader, draft)
    return True


def _using(reader: Reader, draft: Draft) -> bool:
    target = parts(draft.node)[-1]
    name = draft.node.child_by_field_name("name") or declarator_of(target).name
    in_type = draft.parent is not None and draft.parent.definition.kind in TYPE_KINDS
    if (
        name is None
        or in_type
        or forms.child_of_type(draft.node, "namespace") == draft.node.child(1)
    ):
        return False
    definition = draft.definition
    definition.name, definition.spaces = reader.text(name), Space.ANY
    definition.flags |= Flag.HIDDEN | Flag.ALIAS
    draft.value = partial(reader.value, target, Space.ANY)
    _keep_to_file(reader, draft)
    return True


def _type(reader: Reader, draft: Draft, node: Node, typed: bool) -> bool:
    written, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    name, _, owners = declarator_of(written)
    if name is None and node.parent and node.parent.type == "type_definition":
        name = declarator_of(node.parent.child_by_field_name("declarator")).name
    if body is None or name is None:
        return False
    _name(reader, draft, _TYPE_KINDS[node.type], name)
    draft.captures = {"body": [body], "owner": owners} if owners else {"body": [body]}
    if written is None:
        draft.signature = draft.definition.name
    elif written.type == "template_type":
        draft.definition.spaces = 0  # a specialisation: the name means the general template
    if not typed:
        draft.definition.flags |= Flag.DYNAMIC  # its fields are not read
        draft.definition.spaces = Space.TYPE
    _keep_to_file(reader, draft)
    if typed and draft.definition.flags & Flag.PRIVATE and not _in_unnamed_namespace(node):
        draft.definition.flags |= Flag.LENT  # a header may have declared it, to hold a pointer
    return True


def _alias(reader: Reader, draft: Draft, statement: Node, name: Node | None, typed: bool) -> bool:
    target = statement.child_by_field_name("type")
    if name is None or target is None:
        return False
    if target.type in _TYPE_KINDS:
        tag = target.child_by_field_name("name")
        tag = tag or declarator_of(statement.child_by_field_name("declarator")).name
        if tag and reader.text(tag) == reader.text(name):
            return False  # the struct has this name already
    _name(reader, draft, "type", name)
    draft.captures = {"type": [target]} if typed or target.type != "primitive_type" else {}
    if not typed:
        draft.definition.spaces = Space.TYPE
    _keep_to_file(reader, draft)
    return True


def _declaration(
    reader: Reader, draft: Draft, statement: Node, declarator: Declarator, typed: bool
) -> bool:
    name, function, owners = declarator
    if statement.type == "type_definition":
        return _alias(reader, draft, statement, name, typed)
    if name is None or draft.parent is None or name.text in _NEVER_NAMES:
        return False
    definition, declared = draft.definition, statement.child_by_field_name("type")
    storage = [reader.text(n) for n in statement.children if n.type == "storage_class_specifier"]
    if typed and statement.parent and statement.parent.type == "friend_declaration":
        if statement.type != "function_definition":
            return False
        draft.parent = draft.parent.parent or draft.parent  # a friend is no member
    in_type = bool(owners) or draft.parent.definition.kind in TYPE_KINDS
    body = statement.child_by_field_name("body") or forms.child_of_type(statement, "try_statement")
    draft.captures = {"owner": owners} if owners else {}
    is_local = bool(definition.flags & Flag.LOCAL)
    if name.type == "operator_cast":
        function = name
    if (
        function
        and is_local
        and not body
        and (storage or not declared or declared.type == "primitive_type")
    ):
        return False  # a true prototype inside a function
    if body and is_local and statement.start_point[1]:
        return False  # a macro that takes a block, such as a loop
    if function and (body or not (is_local or (owners and _is_initialiser(function)))):
        is_special = declared is None and not name.type.startswith(("operator", "destructor"))
        kind = "function" if not in_type else "constructor" if is_special else "method"
        _name(reader, draft, kind, name)
        _function(reader, draft, statement, function, body, typed)
        if is_special and not body and _is_macro_call(draft):
            return False
    elif ("extern" in storage and not typed) or (not is_local and _is_attribute(reader, draft)):
        return False
    elif draft.node.type == "parenthesized_declarator":
        return False  # `static MACRO(name);`, which may declare anything
    else:
        _name(reader, draft, "field" if in_type else "variable", name)
        _variable(reader, draft, declared, typed)
    is_private = "static" in storage or definition.flags & Flag.DECLARATION
    if "static" in storage and (in_type or function):
        definition.flags |= Flag.STATIC
    is_static_member = in_type and "static" in storage
    if not is_static_member and (is_private or (typed and _in_unnamed_namespace(statement))):
        _keep_to_file(reader, draft)
    return True


def _is_attribute(reader: Reader, draft: Draft) -> bool:
    """As in `struct header { … } __packed;`, which declares no variable."""
    declared = (draft.node.parent or draft.node).child_by_field_name("type")
    if declared is None or not all(map(declared.child_by_field_name, ("name", "body"))):
        return False
    return bool(ATTRIBUTE_WORD.fullmatch(reader.text(draft.node)))


def _is_initialiser(function: Node) -> bool:
    """No method is declared outside its class, so `Color Color::red(A, B);` defines a field."""
    statement, listed = function.parent, forms.parts(function.child_by_field_name("parameters"))
    if statement is None or statement.type != "declaration" or statement.parent is None:
        return False
    is_bare = all([part.type for part in one.children] == ["type_identifier"] for one in listed)
    return bool(listed) and is_bare and statement.parent.type != "template_declaration"


def _is_macro_call(draft: Draft) -> bool:
    """`NAME(...);` with no type before it is a constructor only inside the class NAME."""
    return draft.parent is None or draft.parent.definition.name != draft.definition.name


def _in_unnamed_namespace(statement: Node) -> bool:
    block = statement.parent and statement.parent.parent
    is_namespace = block is not None and block.type == "namespace_definition"
    return is_namespace and block is not None and block.child_by_field_name("name") is None


def _variable(reader: Reader, draft: Draft, declared: Node | None, typed: bool) -> None:
    definition, value = draft.definition, draft.node.child_by_field_name("value")
    draft.signature = definition.name
    shape = draft.node.child_by_field_name("declarator") if value else draft.node
    if shape and declared and not declared.child_by_field_name("body"):
        is_whole = shape.type != "template_declaration"
        around = reader.text(shape).replace(definition.name, "", 1) if is_whole else ""
        around = _QUALIFIER.sub("", around) if "owner" in draft.captures else around
        draft.signature += f": {reader.text(declared)} {_STRING.sub('…', around)}"
    if definition.flags & Flag.LOCAL:
        definition.flags |= Flag.HIDDEN
    if typed:
        definition.flags |= Flag.TYPED
        draft.value = lambda: reader.type(declared) or reader.value(value)


def _function(
    reader: Reader, draft: Draft, statement: Node, function: Node, body: Node | None, typed: bool
) -> None:
    definition, declared = draft.definition, statement.child_by_field_name("type")
    if body:
        draft.captures["body"] = [body]
        # Functions do not nest, so one that seems to comes after a syntax error.
        definition.flags &= ~Flag.LOCAL
        while draft.parent and draft.parent.definition.kind == "function":
            draft.parent = draft.parent.parent
    elif statement.type != "function_definition" or typed:
        definition.flags |= Flag.DECLARATION
    is_virtual = definition.kind == "method" and (
        forms.child_of_type(statement, "virtual")
        or forms.child_of_type(function, "virtual_specifier")
    )
    definition.flags |= Flag.VIRTUAL if is_virtual else 0
    parameters = function.child_by_field_name("parameters")
    if initializers := forms.child_of_type(statement, "field_initializer_list"):
        draft.captures["body"] = [initializers]  # the parameters count from here
    if body and parameters and _is_made_by_macro(reader, draft, declared, parameters):
        _name_by_arguments(reader, draft, parameters, typed)
        return
    draft.signature = _signature(reader, draft, statement, function)
    trailing = forms.child_of_type(function, "trailing_return_type")
    if typed and (result := forms.child(0)(trailing) if trailing else declared):
        draft.value = partial(reader.type, result)
        definition.flags |= Flag.TYPED
    elif body and not typed:
        draft.on_ready = partial(_bind_parameters, reader, parameters)


def _signature(reader: Reader, draft: Draft, statement: Node, function: Node) -> str:
    """`name(parameters) -> result`, with the stars that the grammar gives to the name."""
    declared, parameters = (
        statement.child_by_field_name("type"),
        function.child_by_field_name("parameters"),
    )

    def between(start: int, end: int) -> str:
        return reader.source[start:end].decode(errors="replace")

    rest = between(parameters.start_byte, function.end_byte) if parameters else "()"
    signature = draft.definition.name + _STRING.sub("…", rest)
    if declared is None or "->" in rest or declared.child_by_field_name("body"):
        return signature
    constant = forms.child_of_type(statement, "type_qualifier")
    qualifier = "const " if constant and reader.text(constant) == "const" else ""
    stars = "".join(_STARS.findall(between(declared.end_byte, function.start_byte)))
    return f"{signature} -> {qualifier}{reader.text(declared)} {stars}"


def _is_made_by_macro(
    reader: Reader, draft: Draft, declared: Node | None, parameters: Node
) -> bool:
    """`TEST(Suite, name) {`, which reaches the grammar as a function with unnamed parameters."""
    if declared is None or not _MACRO_NAME.fullmatch(draft.definition.name):
        return False
    listed = parts(parameters)
    are_words = all([one.type for one in parts(each)] == ["type_identifier"] for each in listed)
    return are_words and reader.text(declared) == "void" and "owner" not in draft.captures


def _name_by_arguments(reader: Reader, draft: Draft, parameters: Node, typed: bool) -> None:
    macro, words = draft.name_node, [parts(one)[0] for one in parts(parameters)]
    draft.signature = draft.definition.name + reader.text(parameters)
    if words and macro:
        is_member = typed and len(words) == 2  # of a test fixture, whose members it may use
        # C has no classes, but names a method so too: `METHOD(Closure, bind)`.
        is_second = is_member or _OWNER_AND_NAME.fullmatch(reader.text(parameters))
        draft.name_node = words[bool(is_second)]
        draft.definition.name = reader.text(draft.name_node)
        if is_member:
            draft.captures["owner"] = words[:1]
        if typed:
            name = reader.text(macro)
            draft.on_ready = partial(reader.add_mention, "call", name, macro.start_byte)
    draft.definition.spaces = 0


def _bind_parameters(reader: Reader, parameters: Node | None) -> None:
    for parameter in parts(parameters):
        is_bare = parameter.type == "identifier"
        shadow(reader, parameter if is_bare else parameter.child_by_field_name("declarator"))


def shadow(reader: Reader, declarator: Node | None) -> None:
    """Make a local name hide the function of that name."""
    name, function, _ = declarator_of(declarator)
    if name and not function and reader.enclosing(name).definition.kind in ("function", "macro"):
        reader.bind(reader.text(name), name, lambda: Op.UNKNOWN)
