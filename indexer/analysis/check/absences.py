"""The places where one file uses a name that the resolver does not find."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from indexer.analysis.change.version import Version
from indexer.analysis.check.literal_keys import KEY_SHAPES, type_of_key
from indexer.analysis.check.meanings import (
    is_known_to_lack,
    is_left_to_glob,
    is_left_to_libraries,
    is_left_to_packages,
    is_member_in,
    is_stand_in,
    is_typescript,
    is_undefined,
    is_universal,
    lacks_mod_line,
    meant_by,
    member_holder,
)
from indexer.analysis.check.shadows import shadowed_lines
from indexer.analysis.check.tokens import appearances
from indexer.extract.file import Extracted
from indexer.facts import DEFAULT_EXPORT, Body, Expression, Op, Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.link import keys
from indexer.link.memo import TooDeepError
from indexer.link.resolver import Frame, Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    UNFILLED,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Outside,
    Static,
    Super,
    TypeVariable,
    Value,
    options_of,
)

Use = Literal["call", "import", "mention"]
_USES: dict[str, Use] = {"import": "import", "reference": "mention"}


class Absence(NamedTuple):
    """A member has an `owner` and a bare name a `scope`. With neither, `name` is a module's."""

    user: Unit
    line: int
    use: Use
    name: str
    spelling: str = ""  # the name and what it is taken from, as the file's code has them
    owner: Value | None = None
    scope: Symbol | None = None
    is_on_self: bool = False
    # How the member was looked for: a field and a method, or a class and its instances, may differ.
    space: int = Space.ANY
    is_static: bool = False
    is_open: bool = False  # a supertype outside the tree may have it
    is_super: bool = False  # `owner` is the parent of the type that asks
    has_other_parents: bool = False
    is_renamed: bool = False  # the change gave it another name, so what is left of it is stale

    @property
    def is_module(self) -> bool:
        return self.owner is None and self.scope is None

    def may_be_new(self, lines: set[int]) -> bool:
        """Whether a change that wrote these lines can have made it up."""
        if self.is_open or self.has_other_parents:
            return False
        # Renaming a variable leaves its other uses on the old lines.
        is_variable = self.scope is not None and self.user.language.name == "python"
        return self.line in lines or (is_variable and bool(lines))


class FileAbsences:
    def __init__(
        self, resolver: Resolver, version: Version, body: Body, was_there: Callable[[Absence], bool]
    ) -> None:
        unit = resolver.project.unit(version.path)
        assert unit
        self._resolver = resolver
        self._version = version
        self._was_there = was_there
        self._unit = unit
        self._scopes = [scope for opened in unit.blocks.values() for scope in opened]
        self._sites = body.sites()
        self._frame = Frame(unit, unit.interface.expressions + body.expressions)

    @staticmethod
    def spellings(facts: Extracted) -> set[str]:
        pool = facts.interface.expressions + facts.body.expressions
        return {_spelling(pool, use.target) for use in facts.body.uses}

    def find(self, lines: set[int], names: set[str], *, every_import: bool) -> list[Absence]:
        """The absences among the calls and imports on `lines`, and among all uses of `names`."""
        found: list[Absence] = []
        has_new_import = any(site.kind == "import" and line in lines for site, line in self._sites)
        for site, line in self._sites:
            use = _USES.get(site.kind, "call")
            is_named = site.name in names or f"{site.name}=" in names  # or it may be a setter
            is_wanted = line in lines or is_named or (lines and self._is_variable(site.target))
            if is_wanted or (use == "import" and (names or every_import)):
                found += self._at(site.target, line, use)
        found += self._keys(lines, names)
        taken = {(one.line, one.name) for one in found if not one.is_open}
        mentions = (one for name in sorted(names) for one in self._mentions(name, has_new_import))
        return found + [one for one in mentions if (one.line, one.name) not in taken]

    def _is_variable(self, position: int) -> bool:
        is_python = self._unit.language.name == "python"
        return is_python and self._frame.expressions[position][0] == Op.NAME

    def _at(self, position: int, line: int, use: Use) -> Iterator[Absence]:
        with suppress(TooDeepError, RecursionError):
            if absence := self._absence(position, line, use):
                yield absence

    def _absence(self, position: int, line: int, use: Use) -> Absence | None:
        resolver, frame = self._resolver, self._frame
        op, name, space, operands = frame.expressions[position]
        value = resolver.reference(frame, position)
        found = Absence(self._unit, line, use, name, _spelling(frame.expressions, position))
        if op == Op.MODULE:
            path = resolver.project.probe(self._unit.language, self._unit.path, name)
            return found if path is None and use == "import" else None
        if op == Op.MEMBER:
            outer = self._absence(operands[0], line, use) if use == "import" else None
            return outer or self._of_member(found, value, operands[0], space)
        if op != Op.NAME:
            return None
        scope = self._unit.symbol(frame.expressions[operands[0]][2])
        is_absent = isinstance(value, Missing) and not value.is_open
        if self._unit.language.class_objects and isinstance(value, (Missing, Outside)):
            return found._replace(scope=scope, is_open=not is_absent)
        if self._unit.language.name == "go" and isinstance(value, Outside):
            is_absent = is_undefined(resolver, scope, name, trust=True)
        if self._unit.language.name == "java" and space == Space.CALL and not is_absent:
            is_absent = is_left_to_packages(resolver, scope, name, value)
        return found._replace(scope=scope) if is_absent else None

    def _of_member(self, found: Absence, value: Value, holder: int, space: int) -> Absence | None:
        """`value` is what the member resolves to, and `holder` the expression that has it."""
        resolver, frame, use = self._resolver, self._frame, found.use
        receiver = resolver.value(frame, holder)
        if isinstance(receiver, Super):
            return self._of_parent(found._replace(space=space), receiver)
        if is_left_to_glob(resolver, receiver, found.name):
            return found._replace(owner=receiver, is_open=True)
        if lacks_mod_line(resolver, receiver, found.name, value):
            return found._replace(owner=receiver)
        is_shared = use == "mention" and self._unit.language.shared_namespaces
        if (use == "import" or is_shared) and isinstance(value, Outside):
            is_absent = is_left_to_libraries(resolver, self._unit, receiver, found.name)
            return found._replace(owner=receiver) if is_absent else None
        if use == "import" and found.name == DEFAULT_EXPORT and is_stand_in(receiver, value):
            return found._replace(owner=value)
        if not isinstance(value, Missing):
            return None
        if len(options := options_of(receiver)) > 1:
            return self._of_union(found._replace(space=space), options)
        is_unfilled = isinstance(receiver, TypeVariable) and receiver.name == UNFILLED
        owner = None if is_unfilled else member_holder(receiver)
        if owner is None or (value.is_open and not isinstance(owner, Instance)):
            return None
        if self._unit.language.explicit_self and self._is_property_itself(holder):
            return None
        is_static = isinstance(receiver, Static)
        return found._replace(
            owner=owner,
            is_on_self=frame.expressions[holder][0] in (Op.SELF, Op.STATIC),
            space=space,
            is_static=is_static,
            is_open=value.is_open
            and not is_known_to_lack(resolver, owner, found.name, is_static=is_static),
        )

    def _of_union(self, found: Absence, options: tuple[Value, ...]) -> Absence | None:
        """Only a removal is sure: a test that is not followed may have given another type."""
        types = [one for one in options if isinstance(one, Instance) and one.symbol.id]
        if not is_typescript(self._unit) or len(types) < len(options):
            return None
        if any(self._resolver.hierarchy.lineage(one.symbol).is_open for one in types):
            return None
        return next(filter(self._was_there, (found._replace(owner=one) for one in types)), None)

    def _of_parent(self, found: Absence, call: Super) -> Absence | None:
        own = member_holder(call.receiver)
        if not isinstance(own, Instance) or is_universal(self._resolver, self._unit, found.name):
            return None
        lineage = self._resolver.hierarchy.lineage(own.symbol)
        above = [one.symbol for one in lineage.types[1:]]
        if not above or any(self._resolver.members.has(one, found.name) for one in above):
            return None
        of_parent = self._resolver.hierarchy.lineage(above[0])
        if lineage.is_dynamic or lineage.outside != of_parent.outside:
            return None
        return found._replace(
            owner=Instance(above[0]),
            use="mention",
            is_static=isinstance(call.receiver, Static),
            is_open=bool(lineage.outside) or any(one.unit.is_prelude for one in above),
            is_super=True,
            has_other_parents=len(above) > len(of_parent.types),
        )

    def _is_property_itself(self, position: int) -> bool:
        """In `@size.setter` and `Box.size.fget`, no instance turns it into its value."""
        resolver, frame = self._resolver, self._frame
        op, _, _, operands = frame.expressions[position]
        if op == Op.MEMBER and not isinstance(resolver.value(frame, operands[0]), Static):
            return False
        options = options_of(resolver.reference(frame, position))
        return any(
            isinstance(one, Function) and one.options[0].symbol.kind == "property"
            for one in options
        )

    def _mentions(self, name: str, has_new_import: bool) -> Iterator[Absence]:
        """The uses that are no site, such as a constant in a sum or a type in a signature."""
        members = [
            absence
            for position in self._members.get(name, ())
            for absence in self._at(position, 0, "mention")
            if isinstance(absence.owner, (Module, Namespace))
        ]
        with suppress(TooDeepError, RecursionError):
            lost = self._lost(name, has_new_import)
            # Most files that have the word mean another thing by it, and need not be parsed.
            if members or lost or self._may_lack_static(name):
                # Tokens do not show what a variable hides, so they are too loose for a new name.
                yield from filter(self._was_there, self._tokens_of(name, members, lost))

    @cached_property
    def _members(self) -> dict[str, list[int]]:
        """By name, the expressions that take a member."""
        found: dict[str, list[int]] = {}
        for position, (op, name, _, _) in enumerate(self._frame.expressions):
            if op == Op.MEMBER:
                found.setdefault(name, []).append(position)
        return found

    def _may_lack_static(self, name: str) -> bool:
        qualifiers = self._version.qualifiers
        return any(
            self._static_member(one, name, is_type=True)
            or (one[0].isupper() and (one in qualifiers or one == "Self"))
            for one in qualifiers.get(name, ())
        )

    def _keys(self, lines: set[int], names: set[str]) -> Iterator[Absence]:
        """The fields that literals name. Only in Go does the tree show every one."""
        language = self._unit.language.name
        shape, lines = KEY_SHAPES.get(language), lines if language == "go" else set()
        if not shape or (not lines and names.isdisjoint(shape.findall(self._version.text))):
            return
        for token in self._version.tokens:
            if token.line in lines or token.text in names:
                with suppress(TooDeepError, RecursionError):
                    if found := self._of_literal(type_of_key(token.node), token.text):
                        yield found._replace(line=token.line)

    def callee(self, name: str, line: int) -> Value:
        """What the one call or tag of this name on this line means."""
        targets = {site.target for site, at in self._sites if at == line and site.name == name}
        return self._resolver.value(self._frame, targets.pop()) if len(targets) == 1 else UNKNOWN

    def _lost(self, name: str, has_new_import: bool) -> dict[Symbol, Absence]:
        """The scopes that had a bare name and have it no more. A new import may stand in for it."""
        unit, resolver, scopes = self._unit, self._resolver, self._scopes
        if not all(is_undefined(resolver, one, name, trust=has_new_import) for one in scopes):
            return {}
        lacking = (one for one in self._types if not is_member_in(resolver, one, name))
        return {
            scope: absence
            for scope in (*scopes, *lacking)
            if self._was_there(absence := Absence(unit, 0, "mention", name, scope=scope))
        }

    @cached_property
    def _types(self) -> list[Symbol]:
        """Those in which a bare name may be a member."""
        return self._unit.of_kinds(TYPE_KINDS) if self._unit.language.implicit_self else []

    def _scopes_at(self, line: int) -> list[Symbol]:
        """The innermost of the types around a line, or else the file's own scopes."""
        outline = self._version.owners.get(line) if self._types else None
        if outline is None:
            return self._scopes
        named = self._unit.named(outline.name)
        around = next((one for one in named if one.definition.slot == outline.slot), None)
        while around and around.kind not in TYPE_KINDS:
            around = around.parent
        return [around] if around else self._scopes

    def _qualified(self, qualifier: str, *, is_type: bool = False) -> Value | None:
        """The type or the module that dotted names lead to. Before a type, no variable hides it."""
        # Ruby's namespaces are its classes and modules.
        scopes = self._scopes + (self._types[::-1] if self._unit.language.class_objects else [])
        owners = (meant_by(self._resolver, scope, qualifier) for scope in scopes)
        has_namespaces = self._unit.language.includes or (
            is_type and self._unit.language.name == "go"
        )
        kinds = (Static, Module, Namespace) if has_namespaces else (Static, Module)
        return next((one for one in owners if isinstance(one, kinds)), None)

    def _static_member(self, qualifier: str, name: str, *, is_type: bool = False) -> Absence | None:
        """`Type.name` or `module::name`, where what the qualifier names lacks the name."""
        resolver, owner = self._resolver, self._qualified(qualifier, is_type=is_type)
        if owner is None or (plain := member_holder(owner)) is None:
            return None
        if resolver.project.declaring(self._unit.language, keys.EXTENSIONS, name):
            return None  # this may be where that extension function is defined
        if is_left_to_libraries(resolver, self._unit, owner, name):
            return Absence(self._unit, 0, "mention", name, owner=owner)
        found = resolver.members.get(self._unit, owner, name, Space.ANY)
        # An enum's supertype is the language's own, and brings no members of this kind.
        is_enum = isinstance(plain, Instance) and plain.symbol.kind == "enum"
        if not isinstance(found, Missing) or (name == "new" and self._unit.language.class_objects):
            return None
        is_open = found.is_open and not is_enum
        is_judged = isinstance(plain, Instance) and name.isupper()  # by `may_be_inherited`
        absence = Absence(self._unit, 0, "mention", name, owner=plain, is_open=is_open)
        return absence if is_judged or not is_open else None

    def _of_literal(self, written: str, name: str) -> Absence | None:
        is_local = any(one.flags & Flag.LOCAL for one in self._unit.named(written))
        named = self._qualified(written) if written and not is_local else None
        owner = member_holder(named) if named else None
        # The keys of a map are values.
        if not (isinstance(owner, Instance) and owner.symbol.kind == "struct"):
            return None
        if self._unit.language.name == "go":
            return self._static_member(written, name)
        if owner.symbol.unit.children(owner.symbol, name, Space.VALUE):
            return None
        return Absence(self._unit, 0, "mention", name, owner=owner, space=Space.VALUE)

    def _tokens_of(
        self, name: str, members: list[Absence], lost: dict[Symbol, Absence]
    ) -> Iterator[Absence]:
        version, by_spelling = self._version, {absence.spelling: absence for absence in members}
        found = appearances(version, name)
        for token, before, path in found.members:
            member = by_spelling.get(f"{before} {name}")
            if not member and path:
                member = self._static_member(
                    path, name, is_type=token.node.type == "type_identifier"
                )
            if member:
                yield member._replace(line=token.line)
        if not lost:
            return
        bare = found.bare
        if self._unit.language.name == "kotlin":  # the name in `"$name"` is no token
            lines = (line for site, line in self._sites if site.name == name)
            bare += (line for line in lines if f"${name}" in version.lines[line - 1])
        shadows = shadowed_lines(version, self._unit, name, found.binders) if bare else []
        for line in (one for one in bare if not any(one in span for span in shadows)):
            if absence := next(filter(None, map(lost.get, self._scopes_at(line))), None):
                yield absence._replace(line=line)


def once_per_import(absences: list[Absence], version: Version) -> Iterator[Absence]:
    """An import that lists its names on several lines lacks its module just once."""
    last_lines: dict[str, int] = {}
    for one in sorted(absences, key=attrgetter("line")):
        family = one.user.language.family
        if one.is_module and family in ("python", "javascript"):
            last, last_lines[one.name] = last_lines.get(one.name), one.line
            shift = family == "javascript"  # whose statements end with the module
            if last and one.name not in "".join(version.lines[last - shift : one.line - shift]):
                continue
        yield one


def _spelling(pool: list[Expression], position: int) -> str:
    op, name, _, operands = pool[position]
    return f"{pool[operands[0]][1]} {name}" if op == Op.MEMBER else name
