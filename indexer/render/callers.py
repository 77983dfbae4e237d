"""`mapgen callers`, as text and as JSON."""

import re
from collections import Counter
from itertools import groupby

from indexer.analysis.callers import Called, Caller, Callers
from indexer.analysis.limits import DEFAULT_LIMIT
from indexer.kinds import TYPE_KINDS
from indexer.model import CONFIDENCES, Symbol
from indexer.render.budget import as_json, by_folder, fit, folder_lines, is_capped
from indexer.render.text import FOLDED_FOLDERS, count, one_line, with_owner

_CALLER_WIDTH = 32
_CODE_WIDTH = 100
_PATH_WIDTH = 300
# Of several definitions whose callers do not all fit, this many list some; the rest get a line.
_DETAILED = 3
_MAX_LINES = 50
_OF_CPP = (".h", ".hh", ".hpp", ".hxx", ".cc", ".cpp", ".cxx")
# Operators, destructors and the hooks of Python and PHP.
_IMPLICIT = re.compile(r"__\w+__$|__(?:get|set|call|callStatic|invoke|toString)$|operator\b|~")
_NAME_ONE = "Name one as Class.method or path::name; --limit 0 lists all."
_MORE = "More: --in PATH narrows, --tests lists those in tests, --limit 0 lists all."


def heading(symbol: Symbol) -> str:
    path = one_line(symbol.file, _PATH_WIDTH)
    role = "" if symbol.role == "source" else f"  ({symbol.role})"
    if symbol.kind == "file":
        return path + role
    outer = short_name(symbol.id).partition("(")[0].rpartition(".")[0]
    name = with_owner(outer, symbol.name, symbol.signature)
    return f"{path}:{symbol.line}  {one_line(name, 140)}{role}"


def short_name(id_: str) -> str:
    return id_.partition("::")[2] or "(top level)"


def labels(kind: str, via: str | None, confidence: str) -> list[str]:
    """What sets a call apart from a plain, direct and exact one."""
    return [
        *([kind] if kind == "reference" else []),
        *([f"via {one_line(via, 60)}"] if via else []),
        *([confidence] if confidence != "exact" else []),
    ]


def render_callers(answer: Callers, limit: int = DEFAULT_LIMIT) -> str:
    """Unless the limit was raised, the text also keeps to `_MAX_LINES` and the cap on its size."""
    if not is_capped(limit, DEFAULT_LIMIT):
        return _whole(answer)
    rows = sum(len(one.callers) for one in answer.definitions)

    def render(room: int) -> str:
        if (
            rows < room * answer.total
            and (whole := _whole(answer, is_brief=True)).count("\n") < room
        ):
            return whole
        if answer.total == 1:
            return "\n".join([*_one_definition(answer.definitions[0], room - 1), _MORE])
        return "\n".join(_several_definitions(answer, room))

    return fit(render, _MAX_LINES)


def _whole(answer: Callers, *, is_brief: bool = False) -> str:
    """All that the answer lists. `is_brief` only counts the definitions that a filter empties."""
    blocks = []
    listed: set[Caller] = set()
    shown = answer.definitions
    if is_brief and any(one.total for one in shown):
        shown = [one for one in shown if not _is_hidden(one)]
    for called in shown:
        rows = [one for one in called.callers if one not in listed]
        listed.update(one for one in rows if one.confidence == "possible")
        lines = [heading(called), _summary(called), *_rows(rows)]
        if repeated := len(called.callers) - len(rows):
            lines.append(f"and the {count(repeated, 'possible call')} listed above")
        lines += _rest(called, len(called.callers), FOLDED_FOLDERS)
        lines += _text_uses(called, len(called.text_uses))
        blocks.append("\n".join([*lines, *_heirs(called, len(called.subtypes + called.overrides))]))
    text = "\n\n".join(blocks)
    if rest := answer.total - len(shown):
        return f"{text}\n{count(rest, 'more definition')}. {_NAME_ONE}"
    return f"{text}\n{_MORE}" if any(map(_is_cut, answer.definitions)) else text


def _is_hidden(called: Called) -> bool:
    """Whether the filter leaves nothing of it to list."""
    others = called.total_subtypes + called.total_overrides + called.total_text_uses
    return called.is_filtered and not (called.total or others)


def _is_cut(called: Called) -> bool:
    listed = len(called.subtypes) + len(called.overrides) + len(called.text_uses)
    total = called.total_subtypes + called.total_overrides + called.total_text_uses
    return bool(called.left_out) or listed < total


def _one_definition(called: Called, room: int) -> list[str]:
    head = [heading(called), _summary(called)]
    not_tests = sum(one.role != "test" for one in called.callers)
    spare = room - 2 * not_tests - 2 * FOLDED_FOLDERS
    foot = _text_uses(
        called, max(room // 8, spare // 2 if called.subtypes or called.overrides else spare)
    )
    foot += _heirs(called, max(room // (3 if called.subtypes else 8), spare - len(foot)))
    room -= len(head) + len(foot)
    if not called.left_out and len(whole := _rows(called.callers)) <= room:
        return [*head, *whole, *foot]
    # Tests that do not all fit are only counted, unless they are all there is.
    rows = [one for one in called.callers if one.role == "source"] or called.callers
    folders = min(FOLDED_FOLDERS, room // 4)
    rows = _first_rows(rows, room - folders - 1)
    return [*head, *_rows(rows), *_rest(called, len(rows), folders), *foot]


def _unlisted(called: Called, listed: int) -> Counter[str]:
    return Counter(one.file for one in called.callers[listed:]) + Counter(called.left_out)


def _rest(called: Called, listed: int, folders: int) -> list[str]:
    if listed == called.total:
        return []
    counted = folder_lines(_unlisted(called, listed), folders, "call") if folders > 0 else []
    return [f"Listed {listed:,} of {called.total:,}." + (" The rest:" if counted else ""), *counted]


def _several_definitions(answer: Callers, room: int) -> list[str]:
    leading = [one for one in answer.definitions if one.role == answer.definitions[0].role]
    detailed = leading[: min(_DETAILED, room // 10)]
    brief = answer.definitions[len(detailed) :][: max(0, room // 5 if detailed else room - 2)]
    lines = [f"{count(answer.total, 'definition')}, the most called first."]
    room -= len(brief) + 3
    for position, called in enumerate(detailed):
        share = room // (len(detailed) - position) - 1
        block = ["", *(_resolved if len(detailed) > 1 else _one_definition)(called, share)]
        lines += block
        room -= len(block)
    lines += [""] if brief and detailed else []
    lines += [f"{one_line(one.id, _PATH_WIDTH)}  {_in_brief(one)}" for one in brief]
    rest = answer.total - len(detailed) - len(brief)
    more = f"{count(rest, 'more definition')}. " if rest else ""
    return [*lines, more + _NAME_ONE]


def _resolved(called: Called, room: int) -> list[str]:
    """The possible calls are the same for all namesakes, so the room goes to the others."""
    head = [heading(called), _summary(called)]
    foot = _text_uses(called, room // 4) + _heirs(called, room // (4 if called.subtypes else 8))
    resolved = [one for one in called.callers if one.confidence != "possible"]
    rows = _first_rows(resolved, room - len(head) - len(foot) - 1)
    return [*head, *_rows(rows), *_rest(called, len(rows), 0), *foot]


def _counts(called: Called) -> str:
    return ", ".join(f"{called.counts[one]:,} {one}" for one in CONFIDENCES if called.counts[one])


def _in_brief(called: Called) -> str:
    in_text = f"{called.total_text_uses:,} in text" if called.total_text_uses else ""
    return ", ".join(filter(None, (_counts(called), in_text))) or "no callers"


def _summary(called: Called) -> str:
    counts = called.counts
    if called.total:
        parts = [_counts(called)]
        parts += [f"{counts['tests']:,} of them in tests"] if counts["tests"] else []
        if counts["references"]:
            parts.append(f"{counts['references']:,} only by reference")
        if called.kind == "file" and any(one.kind != "import" for one in called.callers):
            parts.append("a file that needs no import counts once, by its first call")
        if called.kind == "field":
            parts.append("for other uses of this field, try `mapgen search -w NAME`")
    elif called.is_filtered:
        parts = ["no callers there; the filter hides those elsewhere"]
    elif called.kind == "file":
        parts = ["nothing imports it"]
    elif called.text_uses:
        parts = ["no linked call, but text has its name"]
    elif called.kind in ("variable", "field", "type", *TYPE_KINDS):
        parts = [f"no callers; for other uses of this {called.kind}, try `mapgen search -w NAME`"]
    elif called.kind == "constructor" and called.file.lower().endswith(_OF_CPP):
        parts = ["no callers by name; braces, conversions and containers call it without one"]
    else:
        parts = ["no callers, and no unresolved call of this name"]
        if called.kind in ("method", "property"):
            parts.append(
                "a library may call it through an interface of its own, which is not tracked"
            )
    if called.kind == "method" and _IMPLICIT.match(called.name):
        parts.append("the language also calls it without its name, which is not tracked")
    if called.elsewhere:
        calls = count(called.elsewhere, "call")
        parts.append(f"other definitions of `{one_line(called.name, 60)}` take {calls}")
    return "; ".join(parts)


def _first_rows(callers: list[Caller], room: int) -> list[Caller]:
    """As many as fit, where each new file takes a line too."""
    for position, caller in enumerate(callers):
        room -= 1 if position and callers[position - 1].file == caller.file else 2
        if room < 0:
            return callers[:position]
    return callers


def _rows(callers: list[Caller]) -> list[str]:
    lines = []
    for file, group in groupby(callers, lambda caller: caller.file):
        rows = list(group)
        role = "" if rows[0].role in ("source", "test") else f"  ({rows[0].role})"
        width = min(_CALLER_WIDTH, max(len(short_name(row.caller)) for row in rows))
        digits = len(str(max(row.line for row in rows)))
        lines.append(one_line(file, _PATH_WIDTH) + role)
        for row in rows:
            name, code = one_line(short_name(row.caller), 80), one_line(row.text, _CODE_WIDTH)
            label = ", ".join(labels(row.kind, row.via, row.confidence))
            text = f"  {row.line:{digits}}  {name:{width}}  {code}"
            lines.append(f"{text}  [{label}]" if label else text)
    return lines


def _text_uses(called: Called, most: int) -> list[str]:
    if not called.total_text_uses:
        return []
    listed = called.text_uses[: max(0, most)]
    part = "" if len(listed) == called.total_text_uses else f", the first {len(listed)}"
    lines = count(called.total_text_uses, "line")
    return [f"In text or unlinked code, by name only: {lines}{part}"] + [
        f"  {one_line(one.file, _PATH_WIDTH)}:{one.line}  {one_line(one.text, _CODE_WIDTH)}"
        for one in listed
    ]


def _heirs(called: Called, most: int) -> list[str]:
    """A type's subtypes, or a method's overrides."""
    if not (total := called.total_subtypes or called.total_overrides):
        return []
    listed = (called.subtypes or called.overrides)[: max(0, most)]
    part = "" if len(listed) == total else f", the first {len(listed)}"
    noun = "subtype" if called.total_subtypes else "override"
    return [f"{count(total, noun)}{part}:", *(f"  {heading(one)}" for one in listed)]


def callers_json(answer: Callers, limit: int = DEFAULT_LIMIT) -> str:
    def render(most: int) -> str:
        definitions = answer.definitions if most >= longest else answer.definitions[: 2 * most]
        records = [_record(one, most) for one in definitions]
        return as_json({"total": answer.total, "definitions": records})

    sizes = (
        len(rows)
        for o in answer.definitions
        for rows in (o.callers, o.subtypes, o.overrides, o.text_uses)
    )
    longest = max(len(answer.definitions), *sizes)
    return fit(render, longest, is_capped=is_capped(limit, DEFAULT_LIMIT))


def _record(called: Called, most: int) -> dict[str, object]:
    def places(symbols: list[Symbol]) -> list[dict[str, object]]:
        return [{"id": one.id, "file": one.file, "line": one.line} for one in symbols[:most]]

    return {
        **vars(called),
        "callers": called.callers[:most],
        "left_out": by_folder(_unlisted(called, most), FOLDED_FOLDERS),
        "subtypes": places(called.subtypes),
        "overrides": places(called.overrides),
        "text_uses": called.text_uses[:most],
    }
