"""The names by which Java calls the accessors that Kotlin and Lombok give a field."""

import re

from indexer.kinds import Flag

_ACCESSOR = re.compile(r"(get|set|is)([A-Z].*)")


def fields_of(accessor: str) -> tuple[str, ...]:
    """Those that it may be for, the likeliest first. `isOpen` has `isOpen` and `setOpen`."""
    if not (found := _ACCESSOR.match(accessor)):
        return ()
    verb, rest = found.groups()
    usual = rest[0].lower() + rest[1:], rest
    return usual if verb == "get" else (*usual, f"is{rest}")


def flag_of(accessor: str) -> int:
    """The flag that a field with this accessor has."""
    return Flag.SETTER if accessor.startswith("set") else Flag.GETTER


def accessors_of(field: str, flags: int) -> list[str]:
    stems = {field[:1].upper() + field[1:], field.removeprefix("is")}
    names = (verb + stem for verb in ("get", "set", "is") for stem in stems)
    return sorted(one for one in names if flags & flag_of(one) and field in fields_of(one))
