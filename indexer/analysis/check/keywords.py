"""The Python model whose field a keyword argument names, where a library writes the constructor."""

import re
from collections.abc import Callable

from tree_sitter import Node

from indexer.analysis.check.typed_keys import Callee
from indexer.facts import Space
from indexer.languages.call_forms.base import text_of
from indexer.link.resolver import Resolver
from indexer.link.units import Unit
from indexer.link.values import UNKNOWN, Instance, Static, Value

_CONSTRUCTORS = ("__init__", "__new__")
_QUERY = re.compile(r"(\w+)\.objects\.(?:(?:\w+_or_)?create|get|filter|exclude)")
# These take nothing but their fields, and the others also what their library derives from those.
_STRICT_MODELS = frozenset({"BaseModel", "TypedDict"})
_MODELS = _STRICT_MODELS | {"BaseSettings", "DeclarativeBase", "Model", "SQLModel", "Struct"}
_TAKES_EXTRA = r"""\bextra["']?\s*[=:]\s*(?:["']|Extra\.)allow"""
_TAKES_ANY = (
    rf"""{_TAKES_EXTRA}|alias|Alias|model_config *= *\w+\n|\bpre=True|["'](?:before|wrap)["']"""
)


def model_of_keyword(
    resolver: Resolver,
    user: Unit,
    key: Node,
    callee: Callee,
    read: Callable[[str], str],
    *,
    is_new: bool,
) -> Value:
    """It takes more to say that a new keyword is made up than that an old one is gone."""
    argument = key.parent
    if not (argument and argument.type == "keyword_argument" and argument.children[0] == key):
        return UNKNOWN
    call = argument.parent and argument.parent.parent
    if not (named := call and call.child_by_field_name("function")):
        return UNKNOWN
    if query := _QUERY.fullmatch(text_of(named)):
        made = resolver.names.lookup(user.file, query[1], Space.VALUE)
    else:
        named = named.child_by_field_name("attribute") or named
        made = callee(text_of(named), named.start_point[0] + 1)
    if not (isinstance(made, Static) and isinstance(made.of, Instance)):
        return UNKNOWN
    model, name = made.of, text_of(key)
    lineage = resolver.hierarchy.lineage(model.symbol)
    bases = {one.rpartition(".")[2] for one in lineage.outside} - {"Generic", "ABC"}
    if not bases or not bases <= (_STRICT_MODELS if is_new else _MODELS):
        return UNKNOWN
    own = [one.symbol for one in lineage.types if not one.symbol.unit.is_prelude]
    accepting = _TAKES_ANY if is_new else rf"""["']{re.escape(name)}["']|{_TAKES_EXTRA}"""
    has_own_rules = any(
        any(name in one.inside for name in _CONSTRUCTORS)
        or re.search(accepting, read(one.unit.path))
        for one in own
    )
    return UNKNOWN if has_own_rules else model
