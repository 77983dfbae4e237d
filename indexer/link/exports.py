"""What a module offers to others: its own names, and those that its wildcard imports bring."""

from typing import TYPE_CHECKING

from indexer.facts import DEFAULT_EXPORT, Space, Wildcard
from indexer.kinds import Flag
from indexer.languages.layout import DECLARATIONS
from indexer.link import wildcards
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    NOT_FOUND,
    NOTHING,
    UNKNOWN,
    Function,
    Instance,
    Missing,
    Module,
    Namespace,
    Outside,
    Static,
    Union,
    Value,
    Variable,
    options_of,
    symbol_of,
    union,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver

# Not found, but a wildcard import from outside the tree may bring it.
_PERHAPS_OUTSIDE = Missing(is_open=True)
# Not found, but the module also offers the members of a value of an unknown type.
_PERHAPS_ANYTHING = Missing(UNKNOWN, is_open=True)
_ERASED = ("interface", "type")


class Exports:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._project = resolver.project
        self._modules = resolver.modules
        self._namespaces = resolver.namespaces
        self._wildcards = resolver.wildcards

    def exported(self, module: Symbol, name: str, space: int, skipped: int = Flag.PRIVATE) -> Value:
        """`skipped` has the flags of the wildcards that do not count."""
        query = "exported", module, name, space, skipped
        return self._memo.get(query, NOTHING, self._exported, module, name, space, skipped)

    def _exported(self, module: Symbol, name: str, space: int, skipped: int) -> Value:
        own = self._project.children(module, name, space)
        own = [symbol for symbol in own if not symbol.flags & Flag.PRIVATE]
        found = in_space(self._resolver.of_symbols(own), space)
        if found is not NOTHING:
            return found
        if name == DEFAULT_EXPORT:
            return NOT_FOUND
        found = self.from_wildcards(module, name, space, skipped)
        if type(found) is Missing and module.flags & Flag.DYNAMIC:
            return self._declared(module, name, space) or found
        if type(found) is Missing and space & Space.TYPE:
            return self._declared_type(module, name) or found
        return found

    def default_of(self, module: Module, *, is_held: bool = False) -> Value:
        """What a module stands for when it is called or extended, which is never a module again.

        With `is_held`, a variable gives way to its value.
        """
        query = "default", module, is_held
        return self._memo.get(query, UNKNOWN, self._default_of, module, is_held)

    def _default_of(self, module: Module, is_held: bool) -> Value:
        value = self.exported(module.symbol, DEFAULT_EXPORT, Space.ANY)
        if type(value) is Missing:
            return UNKNOWN
        options = options_of(self._resolver.force(value) if is_held else value)
        return union(
            [self.default_of(o, is_held=is_held) if type(o) is Module else o for o in options]
        )

    def declaration_file(self, module: Symbol) -> str | None:
        language = module.unit.language
        if module.kind != "file" or not (language.declaration_files or module.flags & Flag.DYNAMIC):
            return None
        return self._project.probe(language, module.unit.path, DECLARATIONS)

    def _declared(self, module: Symbol, name: str, space: int) -> Value | None:
        beside = self.declaration_file(module)
        declarations = self._modules.at(module.unit.language, beside) if beside else None
        if type(declarations) is not Module:
            return None
        found = self.exported(declarations.symbol, name, space)
        return None if type(found) is Missing or found is NOTHING else found

    def _declared_type(self, module: Symbol, name: str) -> Value | None:
        """One that only the declaration file beside the module has. What exists at run time does
        not count: its declaration may have outlived it."""
        found = self._declared(module, name, Space.TYPE) or NOTHING
        named = (one.of if type(one) is Static else None for one in options_of(found))
        is_type = all(type(one) is Instance and one.symbol.kind in _ERASED for one in named)
        return found if is_type and found is not NOTHING else None

    def in_module(self, module: Symbol, name: str, space: int) -> Value:
        unit, language = module.unit, module.unit.language
        found = self.exported(module, name, space)
        if found is not NOTHING and not isinstance(found, Missing):
            return found
        if module.kind == "file" and (child := self._modules.submodule(language, unit.path, name)):
            return child
        if language.closed_modules and space & Space.APART:  # a macro belongs to no module
            macro = self._namespaces.find(unit, "", name, Space.APART)
            if type(macro) is not Missing:
                return macro
        if name == DEFAULT_EXPORT and language.explicit_exports:
            return Module(module)  # a CommonJS module is its own default export
        if found is NOTHING:
            return found
        hooks = language.missing_member_hooks
        has_hook = any(self._project.children(module, hook, Space.ANY) for hook in hooks)
        if has_hook or found == _PERHAPS_ANYTHING:
            return UNKNOWN
        return (
            self._resolver.names.outside(language, name) if found == _PERHAPS_OUTSIDE else NOT_FOUND
        )

    def from_wildcards(self, container: Symbol, name: str, space: int, skipped: int) -> Value:
        unit = container.unit
        self._memo.keys.add(unit.file.key)
        result: Value = NOT_FOUND
        in_branches: list[Value] = []
        for number in self._wildcards.for_name(unit, name):
            wildcard = unit.interface.wildcards[number]
            if wildcard.container != container.position or wildcard.flags & skipped:
                continue
            for option in options_of(self._wildcards.source(unit, number)):
                if type(option) is Module:
                    found = self._from_module(unit, option.symbol, name, space, wildcard)
                else:
                    found = self._from_source(unit, option, name, space)
                if isinstance(found, Missing):
                    if found.is_open and result != _PERHAPS_ANYTHING:
                        result = found if found == _PERHAPS_ANYTHING else _PERHAPS_OUTSIDE
                elif found is not NOTHING:
                    in_branches.append(found)
                    if not wildcard.flags & Flag.BRANCHED:
                        return union(in_branches)
        return union(in_branches) if in_branches else result

    def _from_source(self, unit: Unit, source: Value, name: str, space: int) -> Value:
        if isinstance(source, Namespace):
            found = self._namespaces.find(unit, source.name, name, space)
            is_outside = isinstance(found, Missing) and not self._namespaces.exists(
                unit, source.name
            )
            return _PERHAPS_OUTSIDE if is_outside else found
        if source is NOTHING:
            return source
        found = self._resolver.members.declared(unit, source, name, space)
        # The prelude does not say which library has a name, so the tree's own goes first.
        symbol = symbol_of(found) if type(source) is Outside and source.is_module else None
        return _PERHAPS_OUTSIDE if symbol and symbol.unit.is_prelude else found

    def _from_module(
        self, importer: Unit, module: Symbol, name: str, space: int, wildcard: Wildcard
    ) -> Value:
        language = importer.language
        if language.shared_namespaces:  # all but its private names have been looked at already
            may_have = language.includes and module.unit.has_private
            own = self._project.children(module, name, space) if may_have else []
            return self._resolver.of_symbols(own) if own else NOT_FOUND
        self._memo.keys.add(module.unit.file.key)
        listed = module.unit.interface.wildcard_names
        if listed is not None and name in listed:
            return self.in_module(module, name, space)
        if listed is not None and "*" not in listed:
            return NOT_FOUND
        if language.private_prefix and name.startswith(language.private_prefix):
            return NOT_FOUND
        return self.exported(module, name, space, wildcards.skipped(importer, wildcard))


def in_space(value: Value, space: int) -> Value:
    """An import counts in every space, but what it brings may not: a module is no function."""
    if type(value) is Union:
        options = [one for one in value.options if not _is_other_half(one, value, space)]
        return union([in_space(option, space) for option in options or value.options])
    if type(value) is Function:
        kept = tuple(one for one in value.options if one.symbol.definition.spaces & space)
        return Function(kept) if kept else NOTHING
    named = value.of if type(value) is Static and space == Space.CALL else None
    if type(named) is Instance and named.symbol.kind == "interface":  # or it is its factory's name
        return value if named.symbol.definition.spaces & space else NOTHING
    is_other = type(value) is Module and not value.symbol.definition.spaces & space
    return NOTHING if is_other else value


def _is_other_half(option: Value, both: Union, space: int) -> bool:
    """A type and a constant may share a name, and one import brings the two."""
    symbol = symbol_of(option)
    if symbol is None or not symbol.unit.language.explicit_exports:
        return False
    if space == Space.TYPE and type(option) in (Instance, Variable):
        return any(type(one) is Static for one in both.options)
    return symbol.kind in _ERASED and type(option) is Static and not space & Space.TYPE
