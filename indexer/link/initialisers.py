"""What a call of a type targets, where extensions and protocols add initialisers."""

from indexer.facts import Op, Space, Use
from indexer.link import keys
from indexer.link.arguments import Arguments
from indexer.link.resolver import Frame, Resolver
from indexer.link.values import (
    OUTSIDE,
    UNKNOWN,
    Function,
    Instance,
    Option,
    Outside,
    Static,
    Value,
    upper_bound,
)


def initialised(resolver: Resolver, frame: Frame, use: Use, callee: Value) -> Value:
    """A type of the tree is the target itself. For any other, its initialisers are."""
    if type(callee) not in (Static, Outside):
        return callee
    made = resolver.instance(callee)
    known = upper_bound(made)
    if type(known) is Instance and known.symbol.id and known.symbol.kind != "interface":
        if frame.expressions[use.target][0] != Op.IMPLIED or use.arguments is None:
            return callee
        # Labels that it does not take show that `.init` stands for another type.
        passed, own = Arguments(resolver, frame, use.arguments), _inits(resolver, frame, made)
        is_other = own and all(passed.passed_to(one) is None for one in own)
        return UNKNOWN if is_other else callee
    options = _inits(resolver, frame, made)
    # An extension may name the type by an alias, as the call does.
    if type(made) is Instance and made.symbol.name != use.name:
        for added in resolver.project.listed(frame.unit.language, keys.IN_PART + use.name, "init"):
            if added.parent and resolver.hierarchy.extended(added.parent) == made:
                options += (Option(added, (), added.parent),)
    return Function(options) if options else OUTSIDE if type(callee) is Static else callee


def _inits(resolver: Resolver, frame: Frame, made: Value) -> tuple[Option, ...]:
    found = resolver.members.get(frame.unit, made, "init", Space.CALL)
    return found.options if type(found) is Function else ()
