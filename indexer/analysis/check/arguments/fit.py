"""Why a call's arguments do not fit a function's parameters."""

from difflib import get_close_matches

from indexer.languages.call_forms.base import CallForms, Passes, Takes

_MIN_LIKENESS = 0.6


def misfit(
    takes: Takes, passes: Passes, forms: CallForms | None = None, old: Takes | None = None
) -> str | None:
    """The rest of a sentence that starts with the function, or None if they fit."""
    if passes.first_is_receiver is False and not takes.has_receiver:
        return "takes no `self`, so only its path can call it"
    positional = [slot for slot in takes.slots if slot.by_position]
    named = [slot.name for slot in takes.slots if slot.by_name]
    if forms and forms.gathers_names and passes.names and not (named or takes.more_names):
        passes = Passes(passes.positions + 1, (), passes.is_spread)
    filled = positional[: passes.positions]
    for name in passes.names:
        if name not in named and not takes.more_names:
            free = [one for one in named if one not in passes.names]
            close = get_close_matches(name, free, 1, _MIN_LIKENESS)
            hint = f"; did you mean `{close[0]}`?" if close else ""
            return f"takes no argument named `{name}`{hint}"
        if any(slot.by_name and slot.name == name for slot in filled):
            return f"gets `{name}` both by position and by name"
    if passes.positions > len(positional) and not takes.more_positions:
        how = " by position" if len(positional) < len(takes.slots) else ""
        return f"takes {counted(len(positional))}{how}, not {passes.positions}"
    lacking = [
        slot.name
        for slot in (
            *positional[passes.positions :],
            *(s for s in takes.slots if not s.by_position),
        )
        if slot.is_required and not (slot.by_name and slot.name in passes.names)
    ]
    if not lacking or passes.is_spread:
        return _unfit_results(takes.results, passes.results)
    # A parameter that is put in front leaves the last one empty, but is the one that lacks.
    known = {*passes.names, *(slot.name for slot in (old or takes).slots)}
    added = [slot.name for slot in takes.slots if slot.is_required and slot.name not in known]
    lacking = added if len(added) == len(lacking) else lacking
    if all(lacking):
        return "also needs " + ", ".join(f"`{name}`" for name in lacking)
    return f"needs {counted(passes.positions + len(lacking))}, not {passes.positions}"


def _unfit_results(given: int | None, taken: int | None) -> str | None:
    if given is None or taken in (None, given):
        return None
    return f"returns {counted(given, 'value')}, not {taken}"


def counted(number: int, noun: str = "argument") -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
