"""The Python model whose field a keyword argument names, where a library writes the constructor."""

import re

from tree_sitter import Node

from indexer.analysis.change.tree import Tree
from indexer.analysis.check.type_doubts import is_quoted
from indexer.analysis.check.typed_keys import Callee
from indexer.facts import Space
from indexer.languages.call_forms.base import text_of
from indexer.link.resolver import Resolver
from indexer.link.units import Symbol, Unit
from indexer.link.values import UNKNOWN, Instance, Static, Value

_CONSTRUCTORS = ("__init__", "__new__")
_QUERY = re.compile(r"(\w+)\.objects\.(?:(?:\w+_or_)?create|get|filter|exclude)")
# These take nothing but their fields, and the others also what their library derives from those.
_STRICT_MODELS = frozenset({"BaseModel", "TypedDict"})
_MODELS = _STRICT_MODELS | {"BaseSettings", "DeclarativeBase", "Model", "SQLModel", "Struct"}
# Settings that allow other names, or that come from elsewhere.
_OPEN_SETTINGS = re.compile(
    r"""\bextra["']?\s*[=:]\s*(?:["']|Extra\.)allow|alias_generator|class Config\(\w"""
    r"|\bmodel_config\b[^=\n]*= *+(?!(?:\w+\.)?\w*ConfigDict\([^*)]*\)|\{[^*}]*\})"
)
_LENIENT = re.compile(
    r"""[aA]lias|\bextra["']?\s*[=:]\s*(?:["']|Extra\.)ignore|\bpre=True|["'](?:before|wrap)["']"""
)
_NAMES_BY_STRING = re.compile(r"alias|backref|related_(?:query_)?name|TypedDict\(")


class Keywords:
    def __init__(self, tree: Tree, resolver: Resolver, user: Unit, callee: Callee) -> None:
        self._tree, self._resolver, self._user, self._callee = tree, resolver, user, callee

    def owner(self, key: Node, *, is_new: bool) -> Value:
        """A model that lacks the field. It takes more to say so of a keyword that is new."""
        made, name = self._called_with(key), text_of(key)
        if not (isinstance(made, Static) and isinstance(made.of, Instance)):
            return UNKNOWN
        lineage = self._resolver.hierarchy.lineage(made.of.symbol)
        bases = {one.rpartition(".")[2] for one in lineage.outside} - {"Generic", "ABC"}
        if not bases or not bases <= (_STRICT_MODELS if is_new else _MODELS):
            return UNKNOWN
        own = [one.symbol for one in lineage.types if not one.symbol.unit.is_prelude]
        # Django gives each model a key, and each relation a column and a name at its other end.
        if "Model" in bases and (name in ("id", "pk") or self._tree.graph.named(name.capitalize())):
            return UNKNOWN
        fields = {name, name.removesuffix("_id") if "Model" in bases else name}
        is_taken = any(
            any(field in one.inside for field in fields) or self._has_own_rules(one, name, is_new)
            for one in own
        )
        return UNKNOWN if is_taken or self._is_given_elsewhere(name) else made.of

    def _called_with(self, key: Node) -> Value:
        argument = key.parent
        if not (argument and argument.type == "keyword_argument" and argument.children[0] == key):
            return UNKNOWN
        call = argument.parent and argument.parent.parent
        if not (named := call and call.child_by_field_name("function")):
            return UNKNOWN
        if query := _QUERY.fullmatch(text_of(named)):
            return self._resolver.names.lookup(self._user.file, query[1], Space.VALUE)
        named = named.child_by_field_name("attribute") or named
        return self._callee(text_of(named), named.start_point[0] + 1)

    def _has_own_rules(self, model: Symbol, name: str, is_new: bool) -> bool:
        text = self._tree.read(model.unit.path)
        is_lenient = _LENIENT.search(text) if is_new else is_quoted(text, name)
        has_constructor = any(one in model.inside for one in _CONSTRUCTORS)
        return bool(has_constructor or is_lenient or _OPEN_SETTINGS.search(text))

    def _is_given_elsewhere(self, name: str) -> bool:
        texts = map(self._tree.read, self._tree.of_family("python"))
        return any(is_quoted(text, name) and _NAMES_BY_STRING.search(text) for text in texts)
