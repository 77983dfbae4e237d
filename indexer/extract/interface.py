"""Completes each definition with its values and types, once every name is bound."""

from bisect import bisect_right

from msgspec.structs import replace
from tree_sitter import Node

from indexer.extract.bindings import BindingReader
from indexer.extract.exits import EVERYWHERE
from indexer.extract.scopes import MAX_REACHING, Binding, reaching
from indexer.facts import DEFAULT_EXPORT, MAY_BE_STALE, Op, Parameter, Space, Wildcard
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages import forms
from indexer.languages.reader import RESULT, Captures, Draft

_ALIAS_OPS = frozenset({Op.NAME, Op.MEMBER, Op.DEFINITION, Op.MODULE})
# From a lambda: its argument wrapper, the argument list, a wrapper of that, the call.
_STEPS_TO_CALL = 4


def settle_visibility(reader: BindingReader) -> None:
    """Decide which definitions other code can see. This comes before they are named."""
    language = reader.language
    for scope in reader.scopes.all:
        for bindings in scope.names.values():
            if len(bindings) > 1:
                drafts = [binding.draft for binding in bindings if binding.draft]
                if not language.overloads:
                    _hide_overload_signatures(drafts)
                if language.sequential and scope.is_container:
                    _mark_replaced(reader, bindings, scope.end)
    exported = sorted(reader.exported)
    for draft in reader.drafts[1:]:
        definition, outer = draft.definition, (draft.parent or reader.file).definition
        if definition.kind == "namespace":
            own = "".join(definition.name.split())  # it may be wrapped at a dot
            definition.namespace = ".".join(filter(None, (outer.namespace, own)))
        if language.explicit_exports and outer.kind == "file":
            before = bisect_right(exported, (draft.node.start_byte, EVERYWHERE))
            if before and draft.node.start_byte < exported[before - 1][1]:
                definition.flags |= Flag.EXPORT
            if not definition.flags & (Flag.EXPORT | Flag.EXPORT_ONLY):
                definition.flags |= Flag.PRIVATE
            if outer.flags & Flag.GLOBAL and not language.shared_namespaces:
                definition.flags |= Flag.GLOBAL  # a script's names are shared
        if definition.kind == "variable" and draft.parent and draft.parent.is_ambient:
            definition.flags |= Flag.GLOBAL | Flag.DECLARATION


def _hide_overload_signatures(drafts: list[Draft]) -> None:
    functions = [d.definition for d in drafts if d.definition.kind in FUNCTION_KINDS]
    if any(not function.flags & Flag.DECLARATION for function in functions):
        for function in functions:
            if function.flags & Flag.DECLARATION:
                function.flags |= Flag.HIDDEN


def _mark_replaced(reader: BindingReader, bindings: list[Binding], end: int) -> None:
    """A later `def` or `class` replaces what came before; `name = wrap(name)` does not."""
    candidates = [
        binding
        for binding in bindings
        if binding.draft and binding.draft.definition.kind not in ("variable", "field")
    ]
    position = min(end, len(reader.source) + 1)  # past a block that the file ends in
    live = {binding.draft for binding in reaching(candidates, position, Space.ANY, reader.syntax)}
    for draft in (binding.draft for binding in bindings if live and binding.draft):
        definition = draft.definition
        is_kept = definition.flags & Flag.DECLARATION or definition.kind == "property"
        if draft not in live and not is_kept:
            definition.flags |= Flag.SHADOWED


def complete(reader: BindingReader) -> list[Wildcard]:
    literals = {one.held_by: one for one in reader.by_node.values() if one.held_by}
    for draft in reader.drafts:
        definition = draft.definition
        if draft in reader.assignments:
            _complete_variable(reader, draft)
            if literals and draft.name_node in literals and _is_constant(draft):
                definition.expected = reader.definition(literals[draft.name_node])
        elif draft.value:
            definition.value = draft.value()
        elif definition.kind in FUNCTION_KINDS:
            definition.value = _result(reader, draft)
            if documented := draft.documented.get(RESULT):
                definition.value = _with_documented(reader, draft, documented)
        elif "type" in draft.captures:
            definition.value = reader.type(draft.captures["type"][0])
        if draft.parameters:
            definition.parameters = tuple(_parameter(reader, one) for one in draft.parameters)
            if draft.documented:
                definition.parameters = tuple(
                    replace(one, type=draft.documented.get(str(position), one.type))
                    for position, one in enumerate(definition.parameters)
                )
        if draft.bases:
            bases = (base() for base in draft.bases)
            definition.bases = tuple(base for base in bases if base != Op.NOTHING)
        if definition.kind == "extension":
            definition.name = _original_name(reader, draft)
    return [
        Wildcard(container.index, source(), flags) for container, source, flags in reader.wildcards
    ]


def _complete_variable(reader: BindingReader, draft: Draft) -> None:
    definition, bindings = draft.definition, reader.assignments[draft]
    for binding in bindings:
        if binding.typed and binding.value():
            definition.value = binding.value()
            definition.flags |= Flag.TYPED | _documented_alias(reader, definition.value)
            return
    untyped = [b for b in bindings if not b.typed] or bindings  # a vague type adds nothing
    definition.value = reader.union(map(Binding.value, untyped[:MAX_REACHING]))
    op, _, number, operands = reader.pool[definition.value]
    ops = [reader.pool[operand][0] for operand in operands] if op == Op.UNION else [op]
    if _ALIAS_OPS.issuperset(ops) and not (
        op == Op.DEFINITION and _names_lambda(reader, draft, number)
    ):
        definition.flags |= Flag.ALIAS
    definition.flags |= _documented_alias(reader, definition.value)


def _is_constant(variable: Draft) -> bool:
    declaration = variable.node.parent
    return declaration is not None and forms.child_of_type(declaration, "const") is not None


def _documented_alias(reader: BindingReader, value: int) -> int:
    """A variable that is another name for a function stays one under a comment's type."""
    op, _, _, operands = reader.pool[value]
    if op != Op.DOCUMENTED:
        return 0
    op, _, number, _ = reader.pool[operands[1]]
    is_lambda = op == Op.DEFINITION and reader.drafts[number].definition.kind == "lambda"
    return Flag.ALIAS if op in _ALIAS_OPS and not is_lambda else 0


def _names_lambda(reader: BindingReader, variable: Draft, held: int) -> bool:
    """A lambda is no symbol, so its calls target the variable, if no function has that name."""
    namesakes = reader.scopes.root.names.get(variable.definition.name, ())
    is_lambda = reader.drafts[held].definition.kind == "lambda"
    return is_lambda and all(binding.draft is variable for binding in namesakes)


def _parameter(reader: BindingReader, captures: Captures) -> Parameter:
    declared = reader.type(captures["type"][0]) if "type" in captures else Op.UNKNOWN
    if "rest_type" in captures:
        declared = forms.operate(reader, "element", reader.type(captures["rest_type"][0]))
    label = captures.get("label") or captures.get("name")
    return Parameter(
        reader.text(label[0]) if label else "",
        declared,
        optional="default" in captures or "optional" in captures,
        variadic="variadic" in captures or "keywords" in captures,
    )


def _result(reader: BindingReader, draft: Draft) -> int:
    language, definition = reader.language, draft.definition
    if "result" in draft.captures:
        definition.flags |= Flag.TYPED
        result = reader.type(draft.captures["result"][0])
        if draft.yields_into:
            return forms.builtin(
                reader, draft.yields_into, forms.operate(reader, "element", result)
            )
        if language.declares_future or draft.yields:
            return result
    elif definition.flags & Flag.DECLARATION or not (
        language.infers_results or definition.kind == "lambda"
    ):
        return Op.UNKNOWN
    elif draft.yields:
        element = reader.union(_yielded(reader, one) for one in draft.yields[:MAX_REACHING])
        return forms.builtin(reader, draft.yields_into or language.generator, element)
    elif draft.results:
        result = forms.returned_by(reader, draft)
    else:
        return Op.UNKNOWN  # most often a method that subclasses fill in
    if definition.flags & Flag.ASYNC and language.future:
        return forms.builtin(reader, language.future, forms.operate(reader, "await", result))
    return result


def _yielded(reader: BindingReader, node: Node) -> int:
    is_delegated = node.prev_sibling is not None and node.prev_sibling.type == "*"
    value = reader.value(node)
    return forms.operate(reader, "element", value) if is_delegated else value


def _with_documented(reader: BindingReader, draft: Draft, documented: int) -> int:
    """Comments often give what a generator yields or a promise holds, in place of the result."""
    inferred = draft.definition.value
    if draft.yields:
        return forms.with_fallback(reader, inferred, documented)
    if draft.definition.flags & Flag.ASYNC:
        awaited = (forms.operate(reader, "await", one) for one in (documented, inferred))
        held = reader.emit(Op.DOCUMENTED, "", MAY_BE_STALE, tuple(awaited))
        return forms.builtin(reader, reader.language.future, held)
    return reader.emit(Op.DOCUMENTED, "", MAY_BE_STALE, (documented, inferred))


def _original_name(reader: BindingReader, draft: Draft) -> str:
    """The name of an extension's target where it is defined, with an alias undone."""
    name = draft.definition.name
    for binding in reader.scopes.around(draft.node).names.get(name, ()):
        if binding.draft and binding.draft.definition.kind == "import":
            op, imported, _, _ = reader.pool[binding.value()]
            if op == Op.MEMBER and imported != DEFAULT_EXPORT:
                return imported
        elif (
            binding.draft
            and binding.draft.definition.kind == "type"
            and binding.draft.definition.spaces
        ):
            aliased = reader.type(next(iter(binding.draft.captures.get("type", ())), None))
            op, _, _, operands = reader.pool[aliased]
            return (op == Op.TYPE and reader.pool[operands[0]][1]) or name
    return name


def add_expectations(reader: BindingReader) -> None:
    """Tell each function with untyped parameters what type its place expects of it."""
    if expectation := reader.syntax.expectation:
        for draft in reader.by_node.values():
            draft.definition.expected = draft.definition.expected or expectation(reader, draft)
        return
    for draft in _callbacks(reader):
        node = draft.node
        if declared := reader.expected.get(node.id):
            draft.definition.expected = reader.type(declared)
        elif draft.parent and node in draft.parent.results and "result" in draft.parent.captures:
            draft.definition.expected = draft.parent.definition.value
        elif call := _call_around(reader, node):
            draft.definition.expected = _expected_argument(reader, draft, reader.value(call))
        if not draft.definition.expected and (wanted_by := reader.syntax.wanted_by):
            draft.definition.expected = wanted_by(reader, node)


def _callbacks(reader: BindingReader) -> list[Draft]:
    """The functions that can be written in an expression and have an untyped parameter."""
    return [
        draft
        for draft in reader.drafts
        if draft.parameters
        and (draft.name_node is None or draft.name_node.end_byte <= draft.node.start_byte)
        and any("type" not in captures for captures in draft.parameters)
    ]


def _call_around(reader: BindingReader, node: Node) -> Node | None:
    outer: Node | None = node
    for _ in range(_STEPS_TO_CALL):
        outer = outer and outer.parent
        if outer and outer.type in reader.syntax.calls:
            return outer
    return None


def _expected_argument(reader: BindingReader, draft: Draft, call: int) -> int:
    op, _, _, operands = reader.pool[call]
    wanted = reader.definition(draft)
    if op == Op.CALL:
        for position, argument in enumerate(operands[1:]):
            argument_op, _, _, inside = reader.pool[argument]
            if wanted == (inside[0] if argument_op == Op.KEYWORD else argument):
                return reader.emit(Op.EXPECTED, "", position, (call,))
    return Op.UNKNOWN
