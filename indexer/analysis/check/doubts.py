"""Whether a name that the resolver does not find can be there all the same."""

import re

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version
from indexer.analysis.check.absences import Absence
from indexer.analysis.check.guards import (
    CLOSED_MODULES,
    CLOSED_SCOPES,
    CLOSED_TYPES,
    OPEN_AT_RUN_TIME,
    is_guarded,
)
from indexer.analysis.check.hidden import Hidden
from indexer.analysis.check.meanings import (
    is_typescript,
    is_universal,
    starred_types,
    types_around,
)
from indexer.analysis.check.module_doubts import ModuleDoubts
from indexer.analysis.check.patches import Patches
from indexer.analysis.check.read_doubts import may_be_readable
from indexer.analysis.check.receivers import may_be_of_other_type
from indexer.analysis.check.rust_doubts import may_be_unseen
from indexer.analysis.check.type_doubts import TypeDoubts, is_quoted
from indexer.analysis.check.unimported import Unimported
from indexer.facts import Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages import forms
from indexer.languages.layout import ancestors, join
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import Instance, Module, Namespace

_AUTO_IMPORTS = re.compile(r'"(?:nuxt|unplugin-auto-import)"\s*:')
_AUTO_TAGS = '"unplugin-vue-components"'
_STATE = re.compile(rb"(?:props|inject|data) ?[:(]")
# Its types need no import.
_REACT_VALUE = re.compile(
    r"\bReact\b(?!\.[A-Z])|React\.(?:Fragment|Children|(?:Pure)?Component|StrictMode|Suspense)\b"
)
# Those that projects used to define or import for themselves.
_STANDARD_TYPE = re.compile(
    r"Awaited|NoInfer|Omit|Pick|Exclude|Extract|NonNullable|(?:Constructor)?Parameters|InstanceType"
    r"|(?:Request|Response|Headers|Body)Init|RequestInfo|(?:Async)?Disposable|ErrorOptions"
)
_PYTHON_2_NAMES = frozenset(
    [
        "StandardError",
        "apply",
        "basestring",
        "buffer",
        "cmp",
        "execfile",
        "file",
        "intern",
        "long",
        "raw_input",
        "reduce",
        "reload",
        "unichr",
        "unicode",
        "xrange",
        "reveal_type",
        "get_ipython",
        "display",
        "_",
    ]
)


class Doubts:
    def __init__(self, tree: Tree, resolver: Resolver) -> None:
        self._tree = tree
        self._resolver = resolver
        self._hidden = Hidden(tree)
        self.types = TypeDoubts(tree, resolver, self._hidden)
        self._modules = ModuleDoubts(tree, resolver, self._hidden)
        self._patches = Patches(tree)
        self._unimported = Unimported(tree)

    def about(self, absence: Absence, user: Version, *, was_there: bool) -> bool:
        """Whether there is reason to stay silent. It takes more if the change removed the name."""
        owner, family = absence.owner, absence.user.language.family
        if not was_there and self._is_misread(absence, user):
            return True
        if was_there and family == "javascript" and _is_still_given(absence, user):
            return True
        if was_there and absence.user.language.name == "vue" and _is_state(absence, user):
            return True
        is_own_of_ruby = family == "ruby" and absence.is_on_self
        if is_own_of_ruby and is_universal(self._resolver, absence.user, absence.name):
            return True
        if absence.is_module:
            doubted = self._modules.may_exist(absence, was_there)
        elif isinstance(owner, Instance):
            doubted = not (was_there or family in CLOSED_TYPES) or self.types.may_have(
                absence, owner.symbol, was_there
            )
        elif isinstance(owner, (Module, Namespace)):
            doubted = not (was_there or family in CLOSED_MODULES) or self._modules.may_have(
                absence, owner, was_there
            )
        else:
            doubted = self._scope_may_have(absence, was_there)
        if (
            doubted
            or is_guarded(absence, user, was_there=was_there)
            or (was_there and self._hidden.is_in_broken_block(absence.name))
            or (family == "c" and self._hidden.is_constant(absence.name))
            or (family == "c" and self._hidden.is_macro_field(absence.name))
            or (family == "c" and self._may_be_in_unseen_namespace(absence))
            or (
                absence.use == "import" and not was_there and self._modules.may_be_left_out(absence)
            )
        ):
            return True
        is_member = absence.owner is not None and family in OPEN_AT_RUN_TIME
        if family == "javascript" and isinstance(owner, Module):  # no one can add to an ES module
            is_member = self._modules.may_be_its_own_default(owner.symbol.unit)
        if was_there and isinstance(owner, Instance):
            # In TypeScript an assignment declares no member. After a rename it is a leftover too.
            is_member &= not (absence.is_renamed or _are_typed(absence.user, owner.symbol.unit))
        return is_member and self._patches.may_set(absence, was_there=was_there)

    def is_patched(self, family: str, name: str) -> bool:
        return bool(self._patches.setting(family, name))

    def _may_be_in_unseen_namespace(self, absence: Absence) -> bool:
        """A macro may open the one that the tokens name."""
        is_of_tokens = isinstance(absence.owner, Namespace) and not absence.spelling
        return is_of_tokens and any(o.family == "c" for o in self._tree.graph.named(absence.name))

    def _is_misread(self, absence: Absence, version: Version) -> bool:
        """Whether a name that the change writes only seems to be absent."""
        owner, user = absence.owner, absence.user
        if user.language.name == "rust" and may_be_unseen(self._tree, absence):
            return True
        holders = [user.file] if absence.scope else []
        if isinstance(owner, Module):
            is_python = user.language.name == "python"
            if is_python and self._modules.may_mean_library(user, owner.symbol.unit):
                return True
            holders = [owner.symbol]
        elif isinstance(owner, Instance):
            holders = self.types.parts(owner.symbol)
        # A variable that is another name for something absent is there itself. So is the file's
        # own import, which is judged where it stands.
        named = (one for h in holders for one in h.unit.children(h, absence.name, Space.ANY))
        if any(absence.scope if one.kind == "import" else one.flags & Flag.ALIAS for one in named):
            return True
        if isinstance(owner, Instance) and may_be_of_other_type(absence, version, self._tree.graph):
            return True
        if user.language.family == "javascript" and isinstance(owner, Instance):
            by_string = rf"""\[["']{re.escape(absence.name)}["']\]"""  # a way round the types
            if re.search(by_string, self._tree.read(user.path)):
                return True
        return absence.use == "mention" and may_be_readable(absence, self._tree)

    def _scope_may_have(self, absence: Absence, was_there: bool) -> bool:
        user, name = absence.user, absence.name
        if was_there and user.language.name == "vue" and self._may_come_from_option(absence):
            return True
        if was_there and self._may_be_imported_unseen(absence):
            return True
        if was_there:
            around = types_around(self._resolver, absence.scope)
            parts = [part for one in around for part in self.types.parts(one)]
            parts += [user.file] if user.language.name == "rust" else []
            return self._hidden.is_in_type(parts, name) or self._hidden.is_anywhere(absence)
        if user.language.name == "java":
            return self._java_scope_may_have(absence)
        if user.language.family == "javascript" and self._unimported.lacks_import(absence):
            return self._hidden.is_anywhere(absence) or self.is_patched("javascript", name)
        if user.language.name == "rust" and self._unimported.lacks_use(absence):
            return self._modules.is_filled(user) or self._hidden.is_in_file(user, name)
        if user.language.family not in CLOSED_SCOPES or self._hidden.is_anywhere(absence):
            return True
        if user.language.family != "python":
            return False
        if name in _PYTHON_2_NAMES or self._modules.is_filled(user):
            return True
        return self._patches.may_set(absence, was_there=False)  # as in `builtins.name = value`

    def _may_be_imported_unseen(self, absence: Absence) -> bool:
        """By a framework, a C# project's file, or a static wildcard from a library's subclass."""
        tree, user, resolver = self._tree, absence.user, self._resolver
        if user.language.family == "javascript":
            return self._is_supplied_by_framework(absence)
        if user.language.name == "csharp":
            spaces = (
                s for one in tree.graph.named(absence.name) for s in tree.graph.namespaces(one.row)
            )
            usings = [f'<Using Include="{space}"' for space in spaces]
            projects = (p for p in tree.files if p.lower().endswith((".csproj", ".props")))
            return any(using in tree.read(path) for path in projects for using in usings)
        classes = (one for one in starred_types(resolver, user) if one.kind == "class")
        return any(resolver.hierarchy.lineage(one).outside for one in classes)

    def _is_supplied_by_framework(self, absence: Absence) -> bool:
        """Nuxt and its like import the tree's exports, and an app may register a component."""
        tree, name, user = self._tree, absence.name, absence.user
        named = (one for one in tree.graph.named(name) if one.file != user.path)
        offered = [one for one in named if one.qualified == name and not one.flags & Flag.PRIVATE]
        is_tag = user.language.name == "vue" and any(one.is_component for one in offered)
        packages = (join(one, "package.json") for one in ancestors(user.path))
        texts = [tree.read(one) for one in packages if one in tree.files] if offered else []
        if any(_AUTO_IMPORTS.search(one) or (is_tag and _AUTO_TAGS in one) for one in texts):
            return True
        registers = re.compile(rf"\.component\([^()]*\b{re.escape(name)}\b")
        return is_tag and any(registers.search(tree.read(o)) for o in tree.of_family("javascript"))

    def _may_come_from_option(self, absence: Absence) -> bool:
        """A template also sees what a mixin or `setup` has, and what a key or a string names."""
        script = "\n".join(self._tree.version(absence.user.path).parsed_lines)
        offering = rf"\b(?:mixins|extends|{re.escape(absence.name)}):|\bsetup\s*[(:]"
        is_offered = is_quoted(script, absence.name) or re.search(offering, script)
        text = self._tree.read(absence.user.path)
        if "defineProps" in text:  # their type may be imported
            is_named = re.search(rf"\b{re.escape(absence.name)}\??:", script)
            if is_named or is_offered or re.search(r"defineProps<\w", text):
                return True
        return "export default" in text and bool(is_offered)

    def _java_scope_may_have(self, absence: Absence) -> bool:
        """A bare call is one of a method of the types around it, or of a static import."""
        around = absence.scope
        if not absence.name[0].islower() or "import static" in self._tree.read(absence.user.path):
            return True
        while around and around.parent:
            if around.kind in TYPE_KINDS and self.types.may_have(absence, around, False):
                return True
            around = around.parent
        return False


def _is_still_given(absence: Absence, user: Version) -> bool:
    """By a literal that only passes the value on, or by the standard or React's types."""
    owner, name = absence.owner, absence.name
    if isinstance(owner, Instance):
        is_passed_on = owner.symbol.kind == "object" and name in owner.symbol.inside
        alias = owner.symbol.parent.name if owner.symbol.parent else ""
        wrapped = f"PropsWithChildren<{owner.symbol.name or alias}"
        return is_passed_on or (name == "children" and wrapped in user.text)
    if absence.scope and is_typescript(absence.user) and _STANDARD_TYPE.fullmatch(name):
        return True
    is_react = name == "React" and absence.scope and is_typescript(absence.user)
    return bool(is_react) and not _REACT_VALUE.search(user.lines[absence.line - 1])


def _is_state(absence: Absence, component: Version) -> bool:
    """Whether `this.name` is now a key of the props or the data, which are no members."""
    holder = absence.owner.symbol if isinstance(absence.owner, Instance) else None
    if not (holder and holder.kind == "object" and holder.unit is absence.user):
        return False
    pairs = (one.node.parent for one in component.tokens if one.text == absence.name)
    around = (o for pair in pairs if pair and pair.type == "pair" for o in forms.ancestors(pair))
    return any(_STATE.match(one.text or b"") for one in around)


def _are_typed(*units: Unit) -> bool:
    return all(map(is_typescript, units))
