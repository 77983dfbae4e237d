"""The ways in which a name that the resolver does not find can be there all the same."""

import posixpath
import re
from functools import cache, cached_property

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import Version, name_pattern, whole_name
from indexer.analysis.check.absences import Absence, types_around
from indexer.analysis.check.guards import OPEN_AT_RUN_TIME, is_guarded
from indexer.analysis.check.patches import Patches
from indexer.analysis.check.read_doubts import may_be_readable
from indexer.analysis.check.receivers import may_be_of_other_type
from indexer.analysis.check.removals import is_default_export
from indexer.analysis.check.script_modules import ScriptModules, is_asset
from indexer.analysis.check.supertypes import is_enumerator
from indexer.analysis.check.unindexed import Unindexed
from indexer.analysis.inheritance import Inheritance
from indexer.facts import Space
from indexer.kinds import TYPE_KINDS, Flag
from indexer.languages.layout import join
from indexer.languages.ruby_library import CORE_TYPES
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import NOTHING, Instance, Module, Namespace, Outside
from indexer.scan.git import outside_sparse_checkout

# The families in which the tree shows every name that a bare call, a module or a type can offer.
# In the others, globals, macros or extensions from outside add to them.
_CLOSED_SCOPES = ("python", "go")
_CLOSED_MODULES = ("python", "javascript", "go", "rust")
_CLOSED_TYPES = ("python", "javascript", "go", "jvm")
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
_FILLS_MODULE = {
    "python": re.compile(
        r"\b(?:globals|locals|vars)\(\)\s*(?:\[|\.update|\.setdefault|[),\n])|\bexec[ (]"
        r"|\bsys\.modules\[(?:__name__|.*\] *=)|\b__path__\s*(?:\+?=|\.append|\.extend)"
        r"|\ndel sys\.modules\["
    ),
    "javascript": re.compile(
        r"\bmodule\.exports\s*=(?!\s*\{[^.]*\})|\bexports\[|\(\s*(?:module\.)?exports\b"
        r"|\bexport\s*=|\bdeclare (?:module|global)\b"
    ),
    "rust": re.compile(r"^(?!macro_rules)[\w:]+!\s*[({]", re.MULTILINE),
}
_EXPORT_STATEMENT = re.compile(r"^export\b(?!\s*=)", re.MULTILINE)
_FILLS_TYPE = re.compile(
    r"\bsetattr\((?:self|cls)\b|\b__setattr__\(self|\b(?:self|cls)\.__dict__\s*(?:\[|=|\.update)"
    r"|\bvars\(self\)|\b(?:locals|vars)\(\)\[|\bdef __new__\b|\bclass \w+\(cls,"
    r"|\b(?:assign|extend|defineProperty|defineProperties)\(\s*this\b|\bthis\[.*\]\s*=[^=]"
    r"|\bnew Proxy\b|^\s*\[\w+: string\]",
    re.MULTILINE,
)
# What a class, or an interface with a call signature, has without saying so.
_OF_FUNCTIONS = ("call", "apply", "bind")
# Of a record's components, only a variadic one is no symbol.
_GENERATES_JAVA = re.compile(r"\blombok\.|\brecord \w+\s*[(<][^{]*\.\.\.")
# The family, what shows in the type's file, and the names.
_GENERATED_MEMBERS = (
    ("jvm", "lombok.", re.compile(r"(?:get|set|is|with)[A-Z]\w*|builder|toBuilder")),
    ("jvm", "@Accessors", re.compile(r"\w+")),
    ("jvm", "data class ", re.compile(r"copy|component\d+")),
    ("swift", "struct ", re.compile(r"init")),
    ("swift", "CaseIterable", re.compile(r"allCases")),
    ("csharp", "[ObservableProperty", re.compile(r"[A-Z]\w*")),
)
_CHANGES_CLASS = re.compile(r"\.__class__\s*=[^=]|\bsetPrototypeOf\((?!this)")
_MIXIN = re.compile(r"mix-?in|^abstract|^base|base$", re.IGNORECASE)
_ASSERTION = re.compile(r"assert[A-Z]")


class Doubts:
    def __init__(self, tree: Tree, resolver: Resolver) -> None:
        self._tree = tree
        self._resolver = resolver
        self._is_constant = cache(self._find_constant)
        self._is_filled = cache(self._find_filled)
        self._macro_text = cache(self._find_macro_text)
        self._patches = Patches(tree)
        self._scripts = ScriptModules(tree)
        self._unindexed = Unindexed(tree)

    def about(self, absence: Absence, user: Version, *, was_there: bool) -> bool:
        """Whether there is reason to stay silent. It takes more if the change removed the name."""
        owner, family = absence.owner, absence.user.language.family
        if not was_there and self._is_misread(absence, user):
            return True
        if absence.is_module:
            doubted = self._module_may_exist(absence, was_there)
        elif isinstance(owner, Instance):
            doubted = not (was_there or family in _CLOSED_TYPES) or self._type_may_have(
                absence, owner.symbol, was_there
            )
        elif isinstance(owner, (Module, Namespace)):
            doubted = not (was_there or family in _CLOSED_MODULES) or self._module_may_have(
                absence, owner, was_there
            )
        else:
            doubted = self._scope_may_have(absence, was_there)
        if (
            doubted
            or is_guarded(absence, user)
            or (family == "c" and self._is_constant(absence.name))
            or (absence.use == "import" and not was_there and self._may_be_left_out(absence))
        ):
            return True
        is_member = absence.owner is not None and family in OPEN_AT_RUN_TIME
        if family == "javascript" and isinstance(owner, Module):  # no one can add to an ES module
            is_member = self._may_be_its_own_default(owner.symbol.unit)
        if (
            was_there
            and isinstance(owner, Instance)
            and _are_typed(absence.user, owner.symbol.unit)
        ):
            return False  # an assignment declares no member there
        return is_member and self._patches.may_set(absence, was_there=was_there)

    def parts(self, symbol: Symbol) -> list[Symbol]:
        """The definitions that give a type its members."""
        hierarchy = self._resolver.hierarchy
        types = hierarchy.lineage(symbol).types
        return [part for one in types for part in hierarchy.parts(one.symbol)]

    def relatives(self, symbol: Symbol, *, is_super: bool) -> tuple[set[Symbol], bool]:
        """The types that may answer in place of this one, and whether an outside one may.

        They are its subtypes and their other parents; for a call through `super`, only the latter.
        """
        below, lineage = self._subtypes(symbol), self._resolver.hierarchy.lineage
        line = {symbol, *(below if is_super else ()), *(o.symbol for o in lineage(symbol).types)}
        others = {one.symbol for sub in below for one in lineage(sub).types} - line
        outside = {base for sub in below for base in lineage(sub).outside}
        return others, not outside.issubset(lineage(symbol).outside)

    def is_patched(self, family: str, name: str) -> bool:
        return bool(self._patches.setting(family, name))

    def _is_misread(self, absence: Absence, version: Version) -> bool:
        """Whether a name that the change writes only seems to be absent."""
        owner, user = absence.owner, absence.user
        holders = [user.file] if absence.scope else []
        if isinstance(owner, Module):
            if owner.symbol is user.file and user.language.name == "python":
                return True  # an import of the file's own name means a library
            holders = [owner.symbol]
        elif isinstance(owner, Instance):
            holders = self.parts(owner.symbol)
        # A variable that is another name for something absent is there itself.
        named = (one for h in holders for one in h.unit.children(h, absence.name, Space.ANY))
        if any(one.flags & Flag.ALIAS and one.kind != "import" for one in named):
            return True
        if isinstance(owner, Instance) and may_be_of_other_type(absence, version):
            return True
        if user.language.family == "javascript" and isinstance(owner, Instance):
            by_string = rf"""\[["']{re.escape(absence.name)}["']\]"""  # a way round the types
            if re.search(by_string, self._tree.read(user.path)):
                return True
        return absence.use == "mention" and may_be_readable(absence, self._tree)

    def _may_be_left_out(self, absence: Absence) -> bool:
        name = re.sub(r"\.[cm]?[jt]sx?$", "", absence.name)
        return re.split(r"[./:]", name)[-1] in self._names_left_out

    @cached_property
    def _names_left_out(self) -> set[str]:
        """Of the files and folders that a sparse checkout does not have."""
        paths = outside_sparse_checkout(self._tree.root)
        return {name for path in paths for name in re.split(r"[./]", path)}

    def _hides(self, unit: Unit, name: str) -> bool:
        """Whether a syntax error, or a Rust macro among the items, may hide the definition."""
        file = self._tree.files.get(unit.path)
        if file and unit.language.name == "rust":
            uncalled = rf"(?:fn|struct) {name_pattern(name)}|{name_pattern(name)}(?!\()"
            if re.search(uncalled, self._macro_text(unit.path)):
                return True
        return bool(file and file.error_line) and _has_word(self._tree.read(unit.path), name)

    def _is_hidden_in(self, parts: list[Symbol], name: str) -> bool:
        """C++ declares every member in its class, whatever other files hold the bodies."""
        whole = (
            one for one in parts if not (one.kind == "extension" and one.unit.language.includes)
        )
        return any(self._hides(one.unit, name) for one in whole)

    def _find_macro_text(self, path: str) -> str:
        items = self._tree.version(path).root.children
        calls = [one for one in items if one.type in ("macro_invocation", "expression_statement")]
        rules = [one for one in items if one.type == "macro_definition"] if calls else []
        return b"\n".join(one.text or b"" for one in calls + rules).decode(errors="replace")

    def _find_constant(self, name: str) -> bool:
        """In C and C++, neither an enumerator nor a `#define` with no parameters is a symbol."""
        defining = re.compile(rf"(?:#\s*define\s+|\benum\b[^;{{]*\{{[^}}]*\b){re.escape(name)}\b")
        holders = self._tree.holding({name}, self._tree.of_family("c"))
        return any(defining.search(self._tree.read(path)) for path, _ in holders)

    # Types.

    def _type_may_have(self, absence: Absence, symbol: Symbol, was_there: bool) -> bool:
        name, parts = absence.name, self.parts(symbol)
        if self._is_hidden_in(parts, name) or any(map(self._has_unknown_base, parts)):
            return True
        family = symbol.unit.language.family
        if family == "ruby" and symbol.name in CORE_TYPES:
            return True
        is_plain = symbol.kind in ("class", "struct", "interface") and not symbol.flags & Flag.LOCAL
        is_plain |= absence.is_static and is_enumerator(self._resolver, symbol, name)
        if family == "jvm":  # in Kotlin, an extension from outside can add to any type
            is_plain &= absence.user.language.name == "java"
        if any(self._generates(part, name) for part in parts):
            return True
        if not was_there and (not is_plain or any(map(self._is_dynamic, parts))):
            return True
        if family not in OPEN_AT_RUN_TIME:
            return False
        # Kept in a class, a descriptor reads as whatever it returns.
        if not absence.is_on_self and any("__get__" in part.inside for part in parts):
            return True
        if not was_there and _CHANGES_CLASS.search(self._tree.read(absence.user.path)):
            return True
        is_function = symbol.kind == "interface" or (absence.is_static and family == "javascript")
        if name in _OF_FUNCTIONS and is_function:
            return True
        if any(_is_quoted(self._text(part), name) for part in parts):
            return True
        is_of_metaclass = name == "register" and absence.is_static and not was_there
        if is_of_metaclass and any("ABC" in self._text(part) for part in parts):
            return True
        below = self._subtypes(symbol)
        if absence.is_on_self and not (was_there or below) and self._is_mixin(symbol, name):
            return True
        members = self._resolver.members
        if absence.is_super:  # only another parent of some subtype can answer
            others, is_open = self.relatives(symbol, is_super=True)
            return is_open or any(members.has(one, name) for one in others)
        is_mixed_in = absence.is_on_self and not was_there
        return any(members.has(one, name) or (is_mixed_in and self._is_open(one)) for one in below)

    def _is_mixin(self, symbol: Symbol, wanted: str) -> bool:
        """Its name or its doc says so, or it asserts like a test case that it is not."""
        stored = self._tree.graph.symbols([symbol.id])
        is_told = _MIXIN.search(symbol.name) or any("mixin" in one.doc.lower() for one in stored)
        return bool(is_told or _ASSERTION.match(wanted))

    def _is_open(self, symbol: Symbol) -> bool:
        lineage = self._resolver.hierarchy.lineage(symbol)
        is_filled = any(map(self._is_dynamic, self.parts(symbol)))
        return bool(lineage.outside) or lineage.is_dynamic or is_filled

    def _generates(self, part: Symbol, name: str) -> bool:
        """Whether the compiler or a generator writes a member of this name for the type."""
        text = self._tree.read(part.unit.path)
        if part.unit.language.name == "kotlin" and _is_kotlin_accessor(text, name):
            return True
        return any(
            family == part.unit.language.family and sign in text and names.fullmatch(name)
            for family, sign, names in _GENERATED_MEMBERS
        )

    def _has_unknown_base(self, part: Symbol) -> bool:
        bases = self._resolver.hierarchy.bases(part)
        return any(not (isinstance(one, (Instance, Outside)) or one is NOTHING) for one in bases)

    def _is_dynamic(self, part: Symbol) -> bool:
        if part.flags & Flag.DYNAMIC or part.kind == "function":
            return True
        if part.unit.language.family == "jvm":
            return bool(_GENERATES_JAVA.search(self._tree.read(part.unit.path)))
        if part.unit.language.family not in OPEN_AT_RUN_TIME:
            return False
        name, text = re.escape(part.name), self._tree.read(part.unit.path)
        outside = rf"\(\s*{name}\.prototype\b|\bsetattr\(\s*{name}\b"
        if "setattr(" in text:  # a function that is given the class may be the one to call it
            outside += rf"|\n\w+\({name}[,)]"
        return bool(_FILLS_TYPE.search(self._text(part)) or re.search(outside, text))

    def _text(self, symbol: Symbol) -> str:
        text = self._tree.read(symbol.unit.path)
        for stored in self._tree.graph.symbols([symbol.id]):
            return "\n".join(text.split("\n")[stored.start_line - 1 : stored.end_line])
        return text

    def _subtypes(self, symbol: Symbol) -> list[Symbol]:
        graph = self._tree.graph
        stored = graph.symbols(Inheritance(graph).subtypes(symbol.id))
        units = ((self._resolver.project.unit(one.file), one) for one in stored)
        return [s for unit, one in units if unit for s in unit.named(one.name) if s.id == one.row]

    # Modules and scopes.

    def _module_may_have(
        self, absence: Absence, owner: Module | Namespace, was_there: bool
    ) -> bool:
        name = absence.name
        if absence.user.language.family == "c" and owner == Namespace("std"):
            return True  # the tree opens it only to specialise the library's templates
        if isinstance(owner, Module):
            is_default = is_default_export(absence.user.language.family, name)
            if is_default and self._may_be_its_own_default(owner.symbol.unit):
                return True
            if self._is_declared_beside(owner.symbol.unit, name):
                return True
            units, folder = [owner.symbol.unit], posixpath.dirname(owner.symbol.unit.path)
            is_package = bool(
                self._resolver.project.finder(units[0].language).child(units[0].path, name)
            )
        else:
            folder, is_package = owner.name[:-1], True
            inside = (path for path in self._tree.files if posixpath.dirname(path) == folder)
            units = list(filter(None, map(self._resolver.project.unit, inside)))
        if any(self._hides(unit, name) for unit in units):
            return True
        if isinstance(owner, Namespace) and self._is_hidden_anywhere(absence):
            return True
        # A folder with no __init__.py may have more parts elsewhere.
        is_spread = isinstance(owner, Namespace) and not was_there
        is_package &= absence.user.language.family == "python"
        if is_package and (is_spread or self._unindexed.may_have_python(join(folder, name))):
            return True
        # A package often fills itself to keep an old name alive.
        return (is_package or not was_there) and any(map(self._is_filled, units))

    def _is_declared_beside(self, script: Unit, name: str) -> bool:
        """A script's types may be in its declaration file."""
        path = re.sub(r"\.([cm]?)js$", r".d.\1ts", script.path)
        declarations = self._resolver.project.unit(path) if path != script.path else None
        named = declarations.named(name) if declarations else []
        return any(one.kind in ("interface", "type") for one in named)

    def _may_be_its_own_default(self, unit: Unit) -> bool:
        """A component may, and so may a CommonJS module."""
        is_script = unit.language.name in ("javascript", "typescript", "tsx")
        return not (is_script and _EXPORT_STATEMENT.search(self._tree.read(unit.path)))

    def _find_filled(self, unit: Unit) -> bool:
        """Whether a module may get names at run time, from macros, or from its wildcards."""
        if unit.path.endswith((".pyi", ".d.ts")) or unit.entry.role == "generated":
            return True
        frame = self._resolver.frame(unit)
        sources = (self._resolver.value(frame, one.source) for one in unit.interface.wildcards)
        units = [unit, *(one.symbol.unit for one in sources if isinstance(one, Module))]
        filling = _FILLS_MODULE.get(unit.language.family)
        return bool(filling and any(filling.search(self._tree.read(one.path)) for one in units))

    def _scope_may_have(self, absence: Absence, was_there: bool) -> bool:
        user, name = absence.user, absence.name
        if was_there and user.language.name == "vue" and self._may_come_from_option(absence):
            return True
        if was_there:
            around = types_around(self._resolver, absence.scope)
            parts = [part for one in around for part in self.parts(one)]
            parts += [user.file] if user.language.name == "rust" else []
            return self._is_hidden_in(parts, name) or self._is_hidden_anywhere(absence)
        if user.language.name == "java":
            return self._java_scope_may_have(absence)
        if user.language.family not in _CLOSED_SCOPES or self._is_hidden_anywhere(absence):
            return True
        if user.language.family != "python":
            return False
        if name in _PYTHON_2_NAMES or self._is_filled(user):
            return True
        return self._patches.may_set(absence, was_there=False)  # as in `builtins.name = value`

    def _may_come_from_option(self, absence: Absence) -> bool:
        """A template also sees what a mixin or `setup` has, and what a key or a string names."""
        script = "\n".join(self._tree.version(absence.user.path).parsed_lines)
        offering = rf"\b(?:mixins|extends|{re.escape(absence.name)}):|\bsetup\s*[(:]"
        is_offered = _is_quoted(script, absence.name) or re.search(offering, script)
        return "export default" in self._tree.read(absence.user.path) and bool(is_offered)

    def _java_scope_may_have(self, absence: Absence) -> bool:
        """A bare call is one of a method of the types around it, or of a static import."""
        around = absence.scope
        if not absence.name[0].islower() or "import static" in self._tree.read(absence.user.path):
            return True
        while around and around.parent:
            if around.kind in TYPE_KINDS and self._type_may_have(absence, around, False):
                return True
            around = around.parent
        return False

    def _is_hidden_anywhere(self, absence: Absence) -> bool:
        """Where a name is shared between files, a definition in any of them would do."""
        user = absence.user
        paths = self._tree.of_family(user.language.family)
        paths = paths if user.language.shared_namespaces else [user.path]
        broken = (self._tree.read(path) for path in paths if self._tree.files[path].error_line)
        defining = re.compile(rf"^\S.*{name_pattern(absence.name)}", re.MULTILINE)
        return any(absence.name in text and defining.search(text) for text in broken)

    def _module_may_exist(self, absence: Absence, was_there: bool) -> bool:
        user, specifier = absence.user, absence.name
        family, project = user.language.family, self._resolver.project
        if family == "python":
            parent, dot, name = specifier.rpartition(".")
            parent += dot if not parent.strip(".") else ""
            package = project.probe(user.language, user.path, parent) if parent else None
            if not (package and package.endswith("__init__.py")):
                return not was_there and not (package is None and self._is_in_package(absence))
            unit = project.unit(package)
            is_filled = not was_there and (unit is None or self._is_filled(unit))
            return is_filled or self._unindexed.may_have_python(join(package, "..", name))
        finder = project.finder(user.language)
        if finder.is_dependency(specifier):
            return True
        places = finder.own_places(user.path, specifier)
        if not (was_there or places or (family in _CLOSED_MODULES and finder.is_local(specifier))):
            return True
        if family == "javascript":
            return self._script_may_exist(absence, places, was_there)
        return any(self._unindexed.may_have_go_package(one, was_there=was_there) for one in places)

    def _script_may_exist(self, absence: Absence, places: list[str], was_there: bool) -> bool:
        specifier = absence.name
        if specifier.startswith("."):
            places = [join(absence.user.path, "..", specifier)]
        if not was_there and (is_asset(specifier) or self._scripts.may_provide(specifier)):
            return True
        return any(map(self._unindexed.may_have_script, places))

    def _is_in_package(self, absence: Absence) -> bool:
        """For `a.b.c`: whether `a.b` is as surely missing."""
        parent = absence.name.rpartition(".")[0]
        return bool(parent.strip(".")) and not self._module_may_exist(
            absence._replace(name=parent), False
        )


def _are_typed(*units: Unit) -> bool:
    return all(one.language.name in ("typescript", "tsx") for one in units)


def _is_kotlin_accessor(text: str, name: str) -> bool:
    """Java's name for a property that the resolver does not tie to it, such as a companion's."""
    rest = re.escape(name[3:])
    is_usual = name.startswith(("get", "set")) and re.search(
        rf"\bva[lr] (?:is)?(?i:{rest})\b", text
    )
    return bool(is_usual) or f'JvmName("{name}")' in text


def _has_word(text: str, word: str) -> bool:
    # PHP declares the property `size` as `$size`.
    return any(whole_name(one).search(text) for one in (word, f"${word}"))


def _is_quoted(text: str, word: str) -> bool:
    return f'"{word}"' in text or f"'{word}'" in text
