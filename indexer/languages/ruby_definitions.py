"""Ruby's definitions: types, methods on either side, and those that a call makes."""

from functools import partial

from tree_sitter import Node

from indexer.facts import Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages import ruby_blocks as blocks
from indexer.languages import ruby_docs as docs
from indexer.languages import ruby_yields as yields
from indexer.languages.forms import parts
from indexer.languages.reader import Captures, Draft, Reader
from indexer.languages.ruby_associations import associated, delegate, singular
from indexer.languages.ruby_expressions import CONSTANTS, field_name

_ELEMENT = "Element"
_EVALS = ("class_eval", "class_exec", "module_eval")
_NO_CALLS = Space.VALUE  # no call looks there
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")
# The variable through which such a template writes. Its methods are the output's keys.
_BUILDERS = {"builder": "xml", "jbuilder": "json"}
_HOOKS = ("included", "extended", "prepended")


def refine(reader: Reader, draft: Draft) -> bool:
    definition, node, captures = draft.definition, draft.node, draft.captures
    if definition.kind == "file" or draft.parent is None:
        if builder := _BUILDERS.get(reader.path.rpartition(".")[2].lower()):
            output = partial(forms.builtin, reader, "IO")
            draft.on_ready = partial(reader.declare, builder, node, output, 0)
        return True
    if "maker" in captures:
        return _refine_generated(reader, draft, draft.parent)
    if definition.kind == "field":
        return _refine_alias(reader, draft, draft.parent)
    if definition.kind == "lambda" and not blocks.refine_block(reader, draft, draft.parent):
        return False
    if "made" in captures:
        return _refine_anonymous(reader, draft, draft.parent)
    if "body" in captures and definition.kind not in TYPE_KINDS:
        draft.results.append(captures["body"][0])
    captures.setdefault("body", [node.children[-1]])
    definition.flags &= ~Flag.DECLARATION
    if definition.kind in TYPE_KINDS:
        _refine_type(reader, draft, draft.parent)
    elif definition.kind == "lambda":
        draft.value = partial(_complete_block, reader, draft)
    else:
        _refine_method(reader, draft)
        _place_method(reader, draft, draft.parent)
        draft.value = partial(_result, reader, draft)
    return True


def _complete_block(reader: Reader, draft: Draft) -> int:
    """Its result is never asked for, since no standard method is known to return it."""
    draft.definition.expected = yields.expectation(reader, draft)
    return Op.UNKNOWN


def _result(reader: Reader, draft: Draft) -> int:
    if not (reader.path or draft.results) and draft.definition.name == "__element__":  # Array's
        return reader.emit(Op.TYPE_VARIABLE, _ELEMENT, 0, (Op.UNKNOWN,))
    returned = forms.returned_by(reader, draft) if draft.results else Op.UNKNOWN
    return _or_documented(reader, returned, draft.node)


def _or_documented(reader: Reader, inferred: int, at: Node) -> int:
    documented = docs.result_type(reader, at)
    return forms.with_fallback(reader, inferred, documented) if documented else inferred


def _refine_type(reader: Reader, draft: Draft, parent: Draft) -> None:
    definition = draft.definition
    definition.flags |= Flag.PARTIAL | Flag.DYNAMIC
    if definition.name == "Array":  # also where the tree reopens it
        definition.type_parameters = (_ELEMENT,)
    outer = blocks.outside_blocks(parent)
    if outer is not parent and (outer.definition.kind in TYPE_KINDS or not outer.parent):
        draft.parent = outer  # a block has no constants of its own
        definition.flags &= ~Flag.LOCAL
    if definition.name == "ClassMethods" and parent.definition.kind == "trait":
        parent.bases.append(
            lambda: _for_class(
                reader, forms.instance(reader, reader.emit(Op.DEFINITION, "", draft.index))
            )
        )
    for listed in draft.captures.get("fields", ()):
        draft.on_ready = partial(_add_struct_fields, reader, draft, listed)


def _refine_anonymous(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """`Class.new(Base) { … }`, unless a constant gives it a name."""
    listed = draft.node.child_by_field_name("arguments")
    body = draft.node.child_by_field_name("block") or (listed and listed.children[-1])
    if body is None or parent.node == draft.node.parent:
        return False
    draft.captures["body"] = [body]
    draft.definition.flags |= Flag.DYNAMIC
    if listed:
        draft.on_ready = partial(_add_struct_fields, reader, draft, listed)
    return True


def _add_struct_fields(reader: Reader, draft: Draft, listed: Node) -> None:
    """`Struct.new(:a, :b)` names the fields, and `Class.new(Base)` the superclass."""
    for argument in parts(listed):
        if argument.type in (*CONSTANTS, "identifier"):
            draft.bases.append(partial(reader.type, argument))
        elif argument.type == "simple_symbol":
            reader.add_member(draft, reader.text(argument)[1:], argument, lambda: Op.UNKNOWN)


def _refine_method(reader: Reader, draft: Draft) -> None:
    definition = draft.definition
    if definition.kind == "function":
        if draft.node.parent and draft.node.parent.type in ("body_statement", "block_body"):
            definition.flags |= Flag.PRIVATE  # a helper of the block around it
        if draft.parent and blocks.is_in_group(draft.parent):
            blocks.keep_apart(draft)
    elif _is_on_class(draft):
        definition.flags |= Flag.CLASS_METHOD
        definition.spaces = Space.APART
    elif definition.name == "initialize":
        definition.kind = "constructor"


def _place_method(reader: Reader, draft: Draft, parent: Draft) -> None:
    """Give a `def` to its owner, where that is not the type around it."""
    definition, name = draft.definition, reader.text(draft.captures["name"][0])
    if other := _other_object(reader, draft):
        draft.notes["object"] = [other]
        definition.flags |= Flag.CLASS_METHOD if _is_on_class(draft) else 0
        definition.spaces = _NO_CALLS
        definition.name, draft.on_ready = name, None
        if other.type in CONSTANTS:
            draft.on_ready = lambda: _lend(reader, draft, reader.extension(other), name)
    elif mixin := _mixin_behind(reader, parent):
        draft.on_ready = partial(_lend, reader, draft, mixin, name)
    else:
        parent.notes.setdefault(f"def {definition.spaces} {name}", []).append(draft.node)


def _lend(reader: Reader, method: Draft, owner: Draft, name: str) -> None:
    reader.add_member(
        owner, name, method.node, partial(reader.emit, Op.DEFINITION, "", method.index)
    )


def _other_object(reader: Reader, draft: Draft) -> Node | None:
    """`Other` in `def Other.name`, `class << Other` and `Other.class_eval { def name … }`."""
    named, holder = draft.node.child_by_field_name("object"), draft.node.parent
    holder = holder and holder.parent
    if holder and not named:
        if holder.type == "singleton_class":
            named = holder.child_by_field_name("value")
        elif holder.parent and blocks.taker(reader, holder) in _EVALS:
            named = holder.parent.child_by_field_name("receiver")
            named = named if named and named.type in CONSTANTS else None
    if named is None or named.type == "self":
        return None
    around = draft.nearest(TYPE_KINDS)
    is_own = around and around.definition.name == reader.text(named).rpartition(":")[2]
    return None if is_own else named


def _mixin_behind(reader: Reader, block: Draft) -> Draft | None:
    """The module whose `included` hook runs this block in the class that includes it."""
    hook = blocks.outside_blocks(block)
    is_run = blocks.taker(reader, block.node) in _EVALS
    return hook.nearest(TYPE_KINDS) if is_run and hook.definition.name in _HOOKS else None


def _is_on_class(draft: Draft) -> bool:
    return draft.node.type == "singleton_method" or _is_in_class_side(draft.node)


def _is_in_class_side(node: Node) -> bool:
    """Whether it stands in `class << self`, or in a concern's `class_methods` block."""
    for around in forms.ancestors(node):
        if around.type in ("singleton_class", "class", "module"):
            return around.type == "singleton_class"
        method = around.child_by_field_name("method") if around.type == "call" else None
        if method and method.text == b"class_methods":
            return True
    return False


def _refine_generated(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """A method that a call such as `attr_reader :name` makes."""
    definition, node = draft.definition, draft.node
    maker = reader.text(draft.captures["maker"][0])
    name = definition.name = definition.name[1:]
    if mixin := _mixin_behind(reader, parent):
        parent = draft.parent = mixin
        definition.flags &= ~Flag.LOCAL
    is_helper = maker in ("let", "let!", "subject", "subject!")
    is_misplaced = parent.definition.kind not in TYPE_KINDS and not is_helper
    is_holder = maker == "def_delegators" and node.prev_named_sibling is None
    if name.startswith("@") or is_misplaced or is_holder:
        return False
    definition.flags &= ~Flag.DECLARATION
    if parent.definition.kind not in TYPE_KINDS:
        definition.kind = "function"
    _refine_method(reader, draft)
    if node.parent and (is_helper or maker in ("scope", "define_method", *_ASSOCIATIONS)):
        draft.extent = node.parent.parent
    if maker in _ASSOCIATIONS:
        draft.on_ready = partial(_lend, reader, draft, parent, f"{name}=")
    if maker == "scope":
        definition.spaces = Space.APART
        draft.value = lambda: forms.wrap(reader, Op.STATIC, reader.this(node))
    elif maker in ("belongs_to", "has_one"):
        draft.value = partial(associated, reader, node, name)
    elif maker.endswith("_many"):
        model = partial(associated, reader, node, singular(name))
        draft.value = lambda: forms.wrap(reader, Op.STATIC, model())
    elif is_helper or maker == "define_method":
        definition.flags |= Flag.PRIVATE if is_helper else 0
        block = node.parent and node.parent.next_named_sibling
        draft.results += block.children_by_field_name("body") if block else []
    elif "attr" in maker:
        _refine_attribute(reader, draft, parent, maker)
    else:
        delegate(reader, draft, maker)
    return True


def _refine_attribute(reader: Reader, draft: Draft, parent: Draft, maker: str) -> None:
    definition, name = draft.definition, draft.definition.name
    draft.value = partial(_attribute, reader, draft, parent, name)
    if not maker.startswith("attr"):
        definition.spaces = Space.CALL | Space.APART
    if maker.endswith("writer"):
        definition.name += "="
    elif not maker.endswith("reader"):
        draft.on_ready = partial(_lend, reader, draft, parent, f"{name}=")


def _attribute(reader: Reader, draft: Draft, parent: Draft, name: str) -> int:
    definition = draft.definition
    if _is_redefined(definition.name, draft, parent):
        definition.spaces = _NO_CALLS
    held = f"::@{name}" if definition.flags & Flag.CLASS_METHOD else f"@{name}"
    return _or_documented(reader, forms.member(reader, reader.this(draft.node), held), draft.node)


def _refine_alias(reader: Reader, draft: Draft, parent: Draft) -> bool:
    """Another name for a method, on that method's side. It is no symbol."""
    definition, old = draft.definition, reader.text(draft.captures["old"][0]).lstrip(":")
    definition.name = definition.name.lstrip(":")
    definition.flags |= Flag.HIDDEN
    definition.spaces = Space.APART if _is_on_class(draft) else Space.CALL

    def original() -> int:  # an alias keeps the method of its own time
        receiver = forms.super_ if _is_redefined(old, draft, parent) else forms.this
        return forms.member(reader, receiver(reader, draft.node), old, definition.spaces)

    draft.value = original
    if definition.spaces == Space.CALL:  # on a class, `original` misses what the class extends
        named = draft.captures["old"][0]
        draft.on_ready = partial(reader.add_site, "reference", old, named, original)
    return parent.definition.kind in TYPE_KINDS


def _is_redefined(name: str, draft: Draft, parent: Draft) -> bool:
    """Whether a later `def` replaces the method on this one's side."""
    later = parent.notes.get(f"def {draft.definition.spaces} {name}", ())
    return any(one.start_byte > draft.node.start_byte for one in later)


def add_mixin(reader: Reader, node: Node, captures: Captures) -> None:
    """The last statement's first module is searched first, and all before the superclass."""
    around = reader.enclosing(node)
    owner = around.nearest(TYPE_KINDS)
    if receivers := captures.get("receiver"):
        if receivers[0].type != "identifier":
            owner = reader.extension(receivers[0])
        elif around.definition.name not in _HOOKS:
            return
    elif owner is None or blocks.is_in_group(around):
        reader.add_wildcard(node, partial(reader.type, node), flags=Flag.PRIVATE)
        return
    if owner is None:
        return
    how = captures["how"][0]
    before = owner.notes.setdefault(f"mixins {how.id}", [])
    runner = blocks.outside_blocks(around).definition
    if reader.text(how) == "extend":  # in an instance's method, it extends that instance
        is_for_class = receivers or runner.kind in TYPE_KINDS or runner.flags & Flag.CLASS_METHOD
    else:
        is_for_class = runner.kind in TYPE_KINDS and _is_in_class_side(node)
    if is_for_class:
        owner.bases.insert(len(before), lambda: _for_class(reader, reader.type(node)))
    else:
        owner.bases.insert(len(before), partial(reader.type, node))
    before.append(node)


def _for_class(reader: Reader, mixin: int) -> int:
    """A base that serves the class as an object is given as a class."""
    return forms.wrap(reader, Op.STATIC, mixin)


def assign_field(reader: Reader, node: Node, captures: Captures) -> None:
    around, name, value = reader.enclosing(node), captures["name"][0], captures["value"][0]
    if blocks.is_in_group(around):
        blocks.bind_group_field(reader, name, value)
    elif owner := around.nearest(TYPE_KINDS):
        held = field_name(reader, name, reader.text(name))
        reader.add_member(owner, held, name, partial(reader.value, value))
