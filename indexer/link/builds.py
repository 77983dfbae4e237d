"""Which variants a use means, where a tree has them for several platforms or features."""

from functools import cached_property

from indexer.facts import Use
from indexer.kinds import FUNCTION_KINDS, Flag
from indexer.languages.c_platforms import is_for_other_platform
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import Module, Outside, Union, Value, options_of


class UsualBuild:
    """The build for 64-bit Linux, as one file sees it."""

    def __init__(self, resolver: Resolver, user: Unit) -> None:
        self._resolver = resolver
        self._user = user

    def among(self, use: Use, value: Value, targets: list[Symbol]) -> tuple[list[Symbol], bool]:
        """The targets that this build has, and whether they are certain."""
        has_choice = type(value) is Union and bool(self._user.language.parent_module)
        usual = [
            one
            for one in targets
            if not (one.flags & Flag.UNSELECTED or (has_choice and self._leaves_out(one.unit)))
        ]
        if any(map(_replaces_fallback, usual)):
            usual = [one for one in usual if not one.flags & Flag.FALLBACK]
        if len(usual) == len(targets) or use.is_unselected or self._leaves_out_user:
            return targets, True
        if usual:
            return usual, True
        language = self._user.language
        if not language.syntax.regions:
            return targets, not any(type(one) is Outside for one in options_of(value))
        # Such a macro, renaming or extension mostly stands in for what the usual system has.
        is_stand_in = any(
            one.kind == "macro" or one.name != use.name or _extends(one) for one in targets
        )
        return [] if is_stand_in or use.name in language.builtins else targets, False

    @cached_property
    def _leaves_out_user(self) -> bool:
        user = self._user
        if user.language.includes:
            return is_for_other_platform(user.path)
        return bool(user.language.parent_module) and self._leaves_out(user)

    def _leaves_out(self, unit: Unit) -> bool:
        return self._resolver.memo.get(
            ("left out", unit), False, self._is_declared_for_others, unit
        )

    def _is_declared_for_others(self, unit: Unit) -> bool:
        """Whether a condition on the declaration of its module, or of one around it, fails."""
        resolver = self._resolver
        parent = resolver.modules.named(unit, unit.language.parent_module)
        if type(parent) is not Module:
            return False
        own = resolver.modules.declarations_of(unit, parent.symbol)
        is_out = all(one.flags & Flag.UNSELECTED for one in own)
        return bool(own) and (is_out or self._leaves_out(parent.symbol.unit))


def _replaces_fallback(symbol: Symbol) -> bool:
    is_firm_macro = symbol.kind == "macro" and not symbol.flags & Flag.FALLBACK
    return is_firm_macro and not is_for_other_platform(symbol.unit.path)


def _extends(symbol: Symbol) -> bool:
    return symbol.kind in FUNCTION_KINDS and bool(symbol.definition.bases)
