"""What a name means: from inside a scope or from outside a module, and in which order to look."""

from functools import partial
from typing import TYPE_CHECKING

from indexer.facts import DEFAULT_EXPORT, Space, Wildcard, key
from indexer.kinds import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages import registry
from indexer.languages.base import Language
from indexer.languages.layout import DECLARATIONS
from indexer.link import keys, wildcards
from indexer.link.overloads import with_outer
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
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

_NOT_FOUND = Missing()
# Not found, but a wildcard import from outside the tree may bring it.
_PERHAPS_OUTSIDE = Missing(is_open=True)
# Not found, but the module also offers the members of a value of an unknown type.
_PERHAPS_ANYTHING = Missing(UNKNOWN, is_open=True)
_ERASED = ("interface", "type")


class Names:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._project = resolver.project
        self._sight = resolver.sight
        self._namespaces = resolver.namespaces
        self._wildcards = resolver.wildcards

    def outside(self, language: Language, name: str, space: int = Space.ANY) -> Value:
        """A name from outside the tree, with its shape if the prelude has one."""
        prelude = self._project.prelude(language)
        if prelude and (found := _of_arity(prelude.children(prelude.file, name, Space.ANY), space)):
            return self._resolver.force(self._resolver.of_symbols(found))
        further = language.further_prelude
        return self.outside(registry.load(further), name) if further else Outside(name)

    def standard(self, language: Language, name: str, space: int = Space.ANY) -> Value:
        """A name of the language's own, which is in the tree when that is the standard library."""
        namespace = language.implicit_namespace
        if namespace and (own := _of_arity(self._project.listed(language, namespace, name), space)):
            return self._resolver.of_symbols(own[:1])
        return self.outside(language, name, space)

    def module(self, importer: Unit, specifier: str) -> Value:
        language = importer.language
        path = self._project.probe(language, importer.path, specifier)
        finder = self._project.finder(language)
        if adopter := finder.adopter(registry.usual_spelling(importer.path), specifier):
            parent = self.module(importer, adopter)
            if type(parent) is Module and self.declarations_of(importer, parent.symbol):
                return parent
        if finder.census and self._project.probe(language, importer.path, finder.census):
            probe = partial(self._project.probe, language, importer.path)
            others = map(probe, finder.for_platforms(importer.path, specifier))
            if paths := [one for one in (path, *others) if one and one != importer.path]:
                return union([self._module_at(language, one) for one in paths])
        if path is not None:
            return self._module_at(language, path)
        if finder.is_local(specifier):
            return _NOT_FOUND
        guess = finder.guess(specifier)
        path = guess and self._project.probe(language, importer.path, guess)
        if path and path != importer.path:
            return union([self._module_at(language, path), FOREIGN])
        doubt = finder.doubt(specifier)
        is_doubtful = doubt and self._project.probe(language, importer.path, doubt)
        return FOREIGN if is_doubtful else Outside(specifier, is_module=True)

    def declarations_of(self, module: Unit, parent: Symbol) -> list[Symbol]:
        """The parent's `mod` lines that lead to a file."""
        members = parent.unit.members(parent)
        modules = [one for one in members if one.kind == "import" and one.flags & Flag.DECLARATION]
        self._memo.keys.update(one.key for one in modules)
        return [one for one in modules if self._resolver.value_of(one) == Module(module.file)]

    def variants(self, importer: Unit, specifier: str) -> list[Unit]:
        """The files that a specifier means, where it means another on each platform."""
        language = importer.language
        found = self._project.probe(language, importer.path, specifier)
        paths = self._project.finder(language).variants(found or "").values()
        modules = (self._module_at(language, path) for path in paths)
        return [module.symbol.unit for module in modules if type(module) is Module]

    def _module_at(self, language: Language, path: str) -> Value:
        if path.endswith("/"):
            return Namespace(path)
        unit = self._project.unit(path)
        self._memo.keys.add(unit.file.key if unit else key(keys.WHOLE_FILE, key(path)))
        return Module(unit.file) if unit and unit.language.family == language.family else FOREIGN

    def _submodule(self, language: Language, path: str, name: str) -> Value | None:
        specifier = self._project.finder(language).child(registry.usual_spelling(path), name)
        found = specifier and self._project.probe(language, path, specifier)
        return self._module_at(language, found) if found else None

    # From inside.

    def lookup(self, scope: Symbol, name: str, space: int) -> Value:
        return self._memo.get((scope, name, space), NOTHING, self._lookup, scope, name, space)

    def behind_variants(
        self, enums: tuple[Value, ...], scope: Symbol, name: str, space: int
    ) -> Value:
        """A name in a block that imports the variants of these enums."""
        for enum in enums:
            variant = self._resolver.members.declared(scope.unit, enum, name, space)
            if type(variant) is not Missing:
                return variant
        return self.lookup(scope, name, space)

    def _lookup(self, scope: Symbol, name: str, space: int) -> Value:
        unit, language = scope.unit, scope.unit.language
        is_open = False
        around: Symbol | None = scope
        if language.class_objects and space != Space.CALL:
            around = self._lexical_holder(scope, name, space) or scope
        while around:
            found: Value = _NOT_FOUND
            if around.kind in MODULE_KINDS:
                found = self._inside(around, name, space)
            elif around.kind in TYPE_KINDS and language.implicit_self:
                found = self._resolver.members.in_scope(around, name, space)
                if isinstance(found, Missing) and around.kind == "extension":
                    sees_outer = language.includes or (
                        language.associated_types and space & Space.TYPE
                    )
                    found = (sees_outer and self._around_target(around, name, space)) or found
            has_receiver = around.kind in TYPE_KINDS or around.definition.bases
            if has_receiver and language.respell and space != Space.TYPE:
                found = self._resolver.extensions.in_scope(around, name, space, found)
            if not isinstance(found, Missing):
                if language.outer_overloads and space == Space.CALL:
                    return with_outer(found, self._outside_of(around, name))
                return found
            if found.owner is None and not found.is_open and self._is_imported(around, name, space):
                return found  # the import is broken; no outer name stands in for it
            is_open |= found.is_open
            is_closed = language.closed_modules and around.kind == "module" and space != Space.APART
            if language.class_objects and (outer := self._beside_compact_name(around, name, space)):
                return outer
            around = None if is_closed else around.parent
        return self._anywhere(unit, name, space, is_open)

    def _lexical_holder(self, scope: Symbol, name: str, space: int) -> Symbol | None:
        """The constants of the types around a place come before those that any of them inherits."""
        around = scope
        while around.parent and around.kind != "extension":
            if around.kind in TYPE_KINDS:
                whole = self._resolver.hierarchy.canonical(around)
                found = self._resolver.members.holders.find(whole, name, space, False)
                if found and found[0][0].symbol is whole:
                    return around
            around = around.parent
        return None

    def _beside_compact_name(self, scope: Symbol, name: str, space: int) -> Value | None:
        """`class A::B` is not written inside `A`, whose constants only an autoloader may try."""
        owner = scope.parent
        if not (scope.kind in TYPE_KINDS and owner and owner.kind == "extension" and owner.parent):
            return None
        found = self.lookup(owner.parent, name, space)
        return found if type(found) is Static else None

    def _outside_of(self, scope: Symbol, name: str) -> Value:
        """The functions that a scope's own hide: after a file's imports come its package's."""
        if scope.parent:
            return self.lookup(scope.parent, name, Space.CALL)
        package = self._namespaces.find(scope.unit, scope.definition.namespace, name, Space.CALL)
        starred = self._from_wildcards(scope, name, Space.CALL, Flag.EXPORT_ONLY)
        return with_outer(package, starred) if type(package) is Function else starred

    def _around_target(self, extension: Symbol, name: str, space: int) -> Value | None:
        """The body of `a::B::f` also sees the types and namespaces that its name goes through."""
        target = self._resolver.hierarchy.named_by(extension)
        namespace = target.name if isinstance(target, Namespace) else ""
        target = target.of if isinstance(target, Static) else target
        around = target.symbol.parent if isinstance(target, Instance) else None
        while around and around.kind in TYPE_KINDS:
            found = self._resolver.members.in_scope(around, name, space)
            if not isinstance(found, Missing):
                return found
            around = around.parent
        namespace = around.definition.namespace if around else namespace
        while namespace:
            found = self._namespaces.find(extension.unit, namespace, name, space)
            if not isinstance(found, Missing):
                return found
            namespace = namespace.rpartition(".")[0]
        return None

    def _is_imported(self, scope: Symbol, name: str, space: int) -> bool:
        children = scope.unit.children(scope, name, space)
        if space in (Space.TYPE, Space.APART):
            return False
        return any(not one.flags & Flag.EXPORT_ONLY for one in children)

    def _anywhere(self, unit: Unit, name: str, space: int, is_open: bool) -> Value:
        """A name that no scope of the file has."""
        language = unit.language
        if not unit.is_prelude and name not in language.builtins:
            found = self._namespaces.find(unit, "", name, space)
            if not isinstance(found, Missing):
                return found
            for importer in (
                self._namespaces.importers_for(unit) if language.nested_namespaces else ()
            ):
                named = self._project.children(importer.file, name, space)
                if aliases := [one for one in named if one.flags & Flag.GLOBAL]:
                    return self._resolver.of_symbols(aliases)
                found = self._from_wildcards(importer.file, name, space, Flag.PRIVATE)
                if not isinstance(found, Missing):
                    return found
                is_open |= found.is_open
            if imported := self._imported_by_manifest(unit, name, space):
                return imported
            # Importing a package's module also gives the package that name.
            if language.sequential and (child := self._submodule(language, unit.path, name)):
                return child
            if space != Space.CALL and (root := self._root_module(unit, name)):
                return root
        return self._not_of_tree(unit, name, space, is_open)

    def _not_of_tree(self, unit: Unit, name: str, space: int, is_open: bool) -> Value:
        language = unit.language
        if language.variable_prefix and name.startswith(language.variable_prefix):
            return UNKNOWN
        found = (self.outside if unit.is_prelude else self.standard)(language, name, space)
        is_loose = space == Space.ANY and language.explicit_exports and isinstance(found, Outside)
        if is_loose and self._project.declaring(language, keys.CALLABLES, name):
            return UNKNOWN  # a comment may mean the tree's own `Request` without importing it
        if type(found) is Outside and self._sight.may_be_strangers(unit, name):
            return FOREIGN
        is_call = space == Space.CALL and name not in language.builtins
        if is_call and is_open and language.includes and isinstance(found, Outside):
            return UNKNOWN  # or it is the tree's, through a macro or an argument's namespace
        if language.closed_modules and space == Space.VALUE and isinstance(found, Outside):
            return found if name in language.builtins else UNKNOWN  # a macro may declare it
        is_type = space == Space.TYPE or (language.shared_namespaces and space != Space.CALL)
        if isinstance(found, Outside) and not (is_open or is_type or name in language.builtins):
            return found if language.closed_modules and space != Space.CALL else _NOT_FOUND
        return found

    def _root_module(self, unit: Unit, name: str) -> Module | None:
        """One that needs no import, under its own name or one that the top module gives it."""
        finder = self._project.finder(unit.language)
        if not (specifier := finder.root(name)):
            return None
        found = self.module(unit, specifier)
        if type(found) is not Module and type(top := self.module(unit, finder.top)) is Module:
            named = self._project.children(top.symbol, name, Space.TYPE)
            if aliases := [one for one in named if one.flags & Flag.PRELUDE]:
                found = options_of(self._resolver.of_symbols(aliases))[0]
        return found if type(found) is Module else None

    def _imported_by_manifest(self, unit: Unit, name: str, space: int) -> Value | None:
        specifier = self._project.finder(unit.language).preamble
        listed = specifier and self._project.probe(unit.language, unit.path, specifier)
        found = (self._namespaces.find(unit, one, name, space) for one in (listed or "").split())
        return next((one for one in found if not isinstance(one, (Missing, Namespace))), None)

    def _inside(self, container: Symbol, name: str, space: int) -> Value:
        unit, language = container.unit, container.unit.language
        own = self._project.children(container, name, space)
        own = [symbol for symbol in own if not symbol.flags & Flag.EXPORT_ONLY]
        is_shared = language.shared_namespaces and container.kind != "module"
        # A prototype or an overload has company in other files.
        if own and not (is_shared and all(map(_may_be_elsewhere, own))):
            found = _in_space(self._resolver.of_symbols(own), space)
            if found is not NOTHING:
                return found
        namespace = container.definition.namespace
        self._memo.keys.add(unit.file.key)
        while is_shared:
            found = self._namespaces.find(unit, namespace, name, space, own)
            if not isinstance(found, Missing):
                return found
            namespace = namespace.rpartition(".")[0]
            is_shared = language.nested_namespaces and bool(namespace)
        if not language.closed_modules:
            return self._from_wildcards(container, name, space, Flag.EXPORT_ONLY)
        # One block's `use Value::*` leaves `Some`, and what other globs bring, to the rest.
        found = self._from_wildcards(container, name, space, Flag.EXPORT_ONLY | Flag.LOCAL)
        if found != _NOT_FOUND or self._is_standard(language, name):
            return found
        return self._from_wildcards(container, name, space, Flag.EXPORT_ONLY)

    # From outside.

    def exported(self, module: Symbol, name: str, space: int, skipped: int = Flag.PRIVATE) -> Value:
        """`skipped` has the flags of the wildcards that do not count."""
        query = "exported", module, name, space, skipped
        return self._memo.get(query, NOTHING, self._exported, module, name, space, skipped)

    def _exported(self, module: Symbol, name: str, space: int, skipped: int) -> Value:
        own = self._project.children(module, name, space)
        own = [symbol for symbol in own if not symbol.flags & Flag.PRIVATE]
        found = _in_space(self._resolver.of_symbols(own), space)
        if found is not NOTHING:
            return found
        if name == DEFAULT_EXPORT:
            return _NOT_FOUND
        found = self._from_wildcards(module, name, space, skipped)
        if type(found) is Missing and module.flags & Flag.DYNAMIC:
            return self._declared(module, name, space) or found
        if type(found) is Missing and space & Space.TYPE:
            return self._declared_type(module, name) or found
        return found

    def declaration_file(self, module: Symbol) -> str | None:
        language = module.unit.language
        if module.kind != "file" or not (language.declaration_files or module.flags & Flag.DYNAMIC):
            return None
        return self._project.probe(language, module.unit.path, DECLARATIONS)

    def _declared(self, module: Symbol, name: str, space: int) -> Value | None:
        beside = self.declaration_file(module)
        declarations = self._module_at(module.unit.language, beside) if beside else None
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
        if module.kind == "file" and (child := self._submodule(language, unit.path, name)):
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
        return self.outside(language, name) if found == _PERHAPS_OUTSIDE else _NOT_FOUND

    def _from_wildcards(self, container: Symbol, name: str, space: int, skipped: int) -> Value:
        unit = container.unit
        self._memo.keys.add(unit.file.key)
        result: Value = _NOT_FOUND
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

    def _is_standard(self, language: Language, name: str) -> bool:
        prelude = self._project.prelude(language)
        return prelude is not None and name in prelude.file.inside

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
            return self._resolver.of_symbols(own) if own else _NOT_FOUND
        self._memo.keys.add(module.unit.file.key)
        listed = module.unit.interface.wildcard_names
        if listed is not None and name in listed:
            return self.in_module(module, name, space)
        if listed is not None and "*" not in listed:
            return _NOT_FOUND
        if language.private_prefix and name.startswith(language.private_prefix):
            return _NOT_FOUND
        return self.exported(module, name, space, wildcards.skipped(importer, wildcard))

    # Shared namespaces.

    def in_namespace(self, user: Unit, namespace: str, name: str, space: int) -> Value:
        found = self._namespaces.find(user, namespace, name, space)
        if not isinstance(found, Missing):
            return found
        if namespace.endswith("/"):
            # A bare folder may be only one portion of a package that is installed elsewhere.
            absent = found if user.language.shared_namespaces else Outside(name)
            return self._submodule(user.language, namespace, name) or absent
        return (
            self.qualified(user, name, space)
            if namespace
            else self.outside(user.language, name, space)
        )

    def qualified(self, user: Unit, name: str, space: int) -> Value:
        """A name that its namespace lacks, unless a macro opens that namespace around it."""
        language = user.language
        outside = self.outside(language, name, space)
        if not language.includes or type(outside) is not Outside:
            return outside
        if not self._project.listed(language, keys.ENCLOSED, name):
            return outside
        found = self._namespaces.find(user, "", name, space)
        return outside if isinstance(found, Missing) else union([found, UNKNOWN])


def _of_arity(symbols: list[Symbol], space: int) -> list[Symbol]:
    """Of standard types that differ in their number of type parameters, those that are meant."""
    if len(symbols) > 1 and any(Space.is_generic(one.definition.spaces) for one in symbols):
        return [one for one in symbols if one.definition.spaces & space]
    return symbols


def _in_space(value: Value, space: int) -> Value:
    """An import counts in every space, but what it brings may not: a module is no function."""
    if type(value) is Union:
        options = [one for one in value.options if not _is_other_half(one, value, space)]
        return union([_in_space(option, space) for option in options or value.options])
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


def _may_be_elsewhere(symbol: Symbol) -> bool:
    if symbol.kind == "namespace" or symbol.flags & (Flag.DECLARATION | Flag.FALLBACK):
        return True
    return symbol.kind in FUNCTION_KINDS and symbol.unit.language.overloads
