"""What a name means in a scope, and in which order to look."""

from typing import TYPE_CHECKING

from indexer.facts import Space
from indexer.kinds import FUNCTION_KINDS, MODULE_KINDS, TYPE_KINDS, Flag
from indexer.languages import registry
from indexer.languages.base import Language
from indexer.link import keys
from indexer.link.exports import in_space
from indexer.link.overloads import with_outer
from indexer.link.units import Symbol, Unit
from indexer.link.values import (
    FOREIGN,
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
    Value,
    options_of,
    union,
)

if TYPE_CHECKING:
    from indexer.link.resolver import Resolver


class Names:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._memo = resolver.memo
        self._project = resolver.project
        self._sight = resolver.sight
        self._namespaces = resolver.namespaces
        self._modules = resolver.modules
        self._exports = resolver.exports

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
            found: Value = NOT_FOUND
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
        starred = self._exports.from_wildcards(scope, name, Space.CALL, Flag.EXPORT_ONLY)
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
                found = self._exports.from_wildcards(importer.file, name, space, Flag.PRIVATE)
                if not isinstance(found, Missing):
                    return found
                is_open |= found.is_open
            if imported := self._imported_by_manifest(unit, name, space):
                return imported
            # Importing a package's module also gives the package that name.
            if language.sequential and (
                child := self._modules.submodule(language, unit.path, name)
            ):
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
            return found if language.closed_modules and space != Space.CALL else NOT_FOUND
        return found

    def _root_module(self, unit: Unit, name: str) -> Module | None:
        """One that needs no import, under its own name or one that the top module gives it."""
        finder = self._project.finder(unit.language)
        if not (specifier := finder.root(name)):
            return None
        found = self._modules.named(unit, specifier)
        if (
            type(found) is not Module
            and type(top := self._modules.named(unit, finder.top)) is Module
        ):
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
            found = in_space(self._resolver.of_symbols(own), space)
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
            return self._exports.from_wildcards(container, name, space, Flag.EXPORT_ONLY)
        # One block's `use Value::*` leaves `Some`, and what other globs bring, to the rest.
        found = self._exports.from_wildcards(container, name, space, Flag.EXPORT_ONLY | Flag.LOCAL)
        if found != NOT_FOUND or self._is_standard(language, name):
            return found
        return self._exports.from_wildcards(container, name, space, Flag.EXPORT_ONLY)

    def _is_standard(self, language: Language, name: str) -> bool:
        prelude = self._project.prelude(language)
        return prelude is not None and name in prelude.file.inside

    def in_namespace(self, user: Unit, namespace: str, name: str, space: int) -> Value:
        found = self._namespaces.find(user, namespace, name, space)
        if not isinstance(found, Missing):
            return found
        if namespace.endswith("/"):
            # A bare folder may be only one portion of a package that is installed elsewhere.
            absent = found if user.language.shared_namespaces else Outside(name)
            return self._modules.submodule(user.language, namespace, name) or absent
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


def _may_be_elsewhere(symbol: Symbol) -> bool:
    if symbol.kind == "namespace" or symbol.flags & (Flag.DECLARATION | Flag.FALLBACK):
        return True
    return symbol.kind in FUNCTION_KINDS and symbol.unit.language.overloads
