"""The names by which Java calls the accessors that Kotlin and Lombok give a field."""

import re

_ACCESSOR = re.compile(r"(get|set|is)([A-Z].*)")


def fields_of(accessor: str) -> tuple[str, ...]:
    """Those that it may be for, the likeliest first. `isOpen` has `isOpen` and `setOpen`."""
    if not (found := _ACCESSOR.match(accessor)):
        return ()
    verb, rest = found.groups()
    usual = rest[0].lower() + rest[1:], rest
    return usual if verb == "get" else (*usual, f"is{rest}")


def accessors_of(field: str) -> set[str]:
    stems = field[:1].upper() + field[1:], field.removeprefix("is")
    names = (verb + stem for verb in ("get", "set", "is") for stem in stems)
    return {one for one in names if field in fields_of(one)}


def may_have_accessors(path: str, text: str) -> bool:
    """Of a file in Java or Kotlin."""
    return "lombok." in text or not path.lower().endswith(".java")
