"""The ways in which a name can be read, where a call of it would be a sure mistake."""

import re

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import name_pattern
from indexer.analysis.check.absences import Absence
from indexer.languages.go_imports import usual_name
from indexer.link.units import Symbol
from indexer.link.values import Instance

# A tool runs such a file with names of its own.
_CONFIGURATION = re.compile(r"conf(?:ig)?\.py$")
# Its one instance only keeps a field's place.
_SENTINEL = re.compile(r"(?i)missing|unset|sentinel|undefined|not_?(?:set|given)")
# A special or a mangled name, or one that only Windows has.
_UNSEEN_ATTRIBUTE = re.compile(r"__|_[A-Z]\w*__|winerror$")
_NAMED_AS_PACKAGE = re.compile(r"\b(\w++) [*\[\].]*+\1\.")
_GO_IMPORT = re.compile(r'^(?:import)?[ \t]*(?:\. )?"([^"\n]+)"[ \t]*(?:$|/)', re.MULTILINE)


def may_be_readable(absence: Absence, tree: Tree) -> bool:
    user, name, owner, scope = absence.user, absence.name, absence.owner, absence.scope
    made = owner.symbol if isinstance(owner, Instance) else None
    match user.language.name:
        case "python":
            if scope:
                is_given = scope.kind == "file" and _CONFIGURATION.search(user.path)
                # Python 2's `except Error, name:`
                caught = rf"\bexcept .*, *{name_pattern(name)} *:"
                is_bound = is_given or re.search(caught, tree.read(user.path))
                return name.startswith("__") or bool(is_bound)
            is_faked = made and user.entry.role == "test" and user.named(name)
            is_sentinel = made and _SENTINEL.search(made.name)
            return bool(_UNSEEN_ATTRIBUTE.match(name) or is_faked or is_sentinel)
        case "go":
            text = tree.read(user.path)
            if scope:
                return _has_unnamed_import(text)
            # In a signature with no body, `lease lease.ID` seems to read the parameter.
            above = "\n".join(text.split("\n")[: absence.line])
            return bool(_NAMED_AS_PACKAGE.search(above, above.rfind("{") + 1))
        case "java":  # Kotlin's compiler writes fields such as `INSTANCE`
            if not (made and made.unit.language is user.language) or name in ("this", "super"):
                return True
            # Two wildcard imports may each seem to bring a type of this name.
            return _has_namesake(tree, made, name)
        case "typescript" | "tsx":
            is_function = absence.is_static or (made and made.kind == "interface")
            if is_function and name in ("name", "length", "prototype"):
                return True
            if name == "children" and user.language.name == "tsx":  # React's wrappers add it
                return True
            # `declare module` may add to the type, and a method may narrow `this`.
            return made is not None and (
                _has_namesake(tree, made, name) or " this is " in tree.read(made.unit.path)
            )
    # In JavaScript, to read what may be absent is a way to test for it.
    return True


def _has_namesake(tree: Tree, made: Symbol, member: str) -> bool:
    """Whether another type of the same name has the member."""
    ending = f".{made.name}.{member}"
    return any(f".{one.qualified}".endswith(ending) for one in tree.graph.named(member))


def _has_unnamed_import(text: str) -> bool:
    """Go allows no unused import, so one that seems so has another name than its path tells."""
    names = map(usual_name, _GO_IMPORT.findall(text))
    return any(not re.search(rf"(?<!/){name_pattern(one)}\.\w", text) for one in names)
