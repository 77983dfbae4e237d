"""The members that Lombok may write into a Java type."""

import re

from indexer.link.units import Symbol

_ACCESSOR = re.compile(r"(?:get|set|is|with)(\w+?)(?:By)?")
# lombok.config may have it drop a prefix, such as the `m` of `mName`.
_UNPREFIXED = r"(?:is|[a-z]?_*|[a-z]{{2,3}}(?:_+|(?-i:(?=[A-Z])))){}(?:by)?"
_WHATEVER_THE_FIELDS = re.compile(
    r"builder|toBuilder|canEqual|(?i:log|logger)|Fields|\w+Builder(?:Impl)?|\$.*"
)
_ANY_NAME = re.compile(r"@(?:[\w.]+\.)?(?:Delegate|Helper)\b|\bprefix\s*=")
# Where a class declares one of these itself, Lombok fills it.
_COMPLETED_TYPE = re.compile(r"\w*Builder(?:Impl)?|Fields")


def may_write(part: Symbol, text: str, name: str) -> bool:
    """`text` is that of the type's file. An annotation may give a member's name in a string."""
    if part.unit.language.name != "java" or "lombok." not in text:
        return False
    if _WHATEVER_THE_FIELDS.fullmatch(name) or _ANY_NAME.search(text) or f'"{name}"' in text:
        return True
    is_nested = part.parent is not None and part.parent.kind != "file"
    if is_nested and (_COMPLETED_TYPE.fullmatch(part.name) or f'"{part.name}"' in text):
        return True
    accessor = _ACCESSOR.fullmatch(name)
    spellings = "|".join(map(re.escape, (name, accessor[1]) if accessor else (name,)))
    is_its_field = re.compile(_UNPREFIXED.format(f"(?:{spellings})"), re.IGNORECASE).fullmatch
    kinds = ("field", "method") if f"record {part.name}" in text else ("field",)
    return any(is_its_field(one.name) for one in part.unit.members(part) if one.kind in kinds)


def may_extend(text: str) -> bool:
    """Whether a file's calls may mean static methods, which take the receiver first."""
    return "lombok." in text and "ExtensionMethod(" in text
