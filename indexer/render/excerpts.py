"""`mapgen show`, as text and as JSON."""

import shlex

from indexer.analysis.excerpts import Excerpt, Member, Shown
from indexer.analysis.limits import SHOWN_LINES
from indexer.kinds import FUNCTION_KINDS, TYPE_KINDS
from indexer.model import Symbol
from indexer.render.budget import MAX_CHARACTERS, as_json, fit, is_capped
from indexer.render.callers import heading, short_name
from indexer.render.text import count, one_line, some, with_owner

_LINE_WIDTH = 500
_PATH_WIDTH = 300
# For this many lines of code that it may hold, an answer names one further symbol.
_NAMED_SHARE = 8
_WARNINGS = {
    "generated": "this file is generated: change its source instead",
    "vendored": "this file is vendored: an update would undo an edit",
}


def render_shown(answer: Shown, limit: int = SHOWN_LINES, *, outline: bool = False) -> str:
    """The first definition, the next ones while they fit whole, and the names of the rest."""
    capped, first_role = is_capped(limit, SHOWN_LINES), answer.definitions[0].symbol.role

    def render(most: int) -> str:
        blocks: list[str] = []
        room = most
        for excerpt in answer.definitions:
            as_outline = _is_outlined(excerpt, capped, outline)
            size = len(excerpt.outline) if as_outline else excerpt.last - excerpt.first + 1
            is_copy = excerpt.symbol.role in _WARNINGS and excerpt.symbol.role != first_role
            if blocks and (size > room or (is_copy and limit)):
                break
            body = _outline(excerpt, room) if as_outline else _code(excerpt, room, capped)
            warnings = (f"warning: {one}" for one in _warnings(excerpt))
            blocks.append("\n".join([_heading(excerpt), *warnings, *body, *_apart(excerpt, most)]))
            room -= size
        if rest := answer.total - len(blocks):
            named = answer.definitions[len(blocks) :][: most // _NAMED_SHARE]
            lines = (f"  {heading(one.symbol)}" for one in named)
            told = f"{count(rest, 'more definition')}; name one as path:line, or use --limit 0."
            blocks.append("\n".join([told, *lines]))
        return "\n\n".join(blocks)

    return fit(render, limit or _everything(answer), is_capped=capped)


def _everything(answer: Shown) -> int:
    return sum(
        one.last - one.first + 1 + len(one.outline) + _NAMED_SHARE * len(one.apart)
        for one in answer.definitions
    )


def _is_outlined(excerpt: Excerpt, capped: bool, is_asked: bool) -> bool:
    if is_asked or not excerpt.outline:
        return bool(excerpt.outline)
    size = sum(len(line) + 7 for line in excerpt.lines)
    is_long = excerpt.last - excerpt.first >= SHOWN_LINES or size > MAX_CHARACTERS * 0.9
    return capped and is_long and excerpt.symbol.kind in TYPE_KINDS


def _heading(excerpt: Excerpt) -> str:
    symbol = excerpt.symbol
    place = f"{one_line(symbol.file, _PATH_WIDTH)}:{excerpt.first}-{excerpt.last}"
    if symbol.kind == "file":
        return f"{place}  of {count(symbol.end_line, 'line')}"
    is_part = excerpt.first > symbol.line or excerpt.last < symbol.end_line
    return f"{place}  {'in ' * is_part}{one_line(short_name(symbol.id), 140)}"


def _warnings(excerpt: Excerpt) -> list[str]:
    found = [_WARNINGS[excerpt.symbol.role]] if excerpt.symbol.role in _WARNINGS else []
    if twins := excerpt.look_alikes:
        names = some([one_line(path) for path in twins])
        found.append(f"looks like {names}; `mapgen confusables PATH` tells them apart")
    return found


def _next_part(excerpt: Excerpt, shown: int) -> str | None:
    start = excerpt.first + shown
    return f"{excerpt.symbol.file}:{start}-{excerpt.last}" if start <= excerpt.last else None


def _command(target: str) -> str:
    safe = f"./{target}" if target.startswith("-") else target
    return one_line(f"mapgen show {shlex.quote(safe)}", 2 * _PATH_WIDTH)


def _clipped(line: str, capped: bool) -> str:
    if capped and len(line) > _LINE_WIDTH:
        return f"{line[:_LINE_WIDTH]}… [{len(line) - _LINE_WIDTH:,} more characters: --limit 0]"
    return line


def _code(excerpt: Excerpt, room: int, capped: bool) -> list[str]:
    lines = [_clipped(line, capped) for line in excerpt.lines[:room]]
    digits = len(str(excerpt.first + len(lines) - 1))
    rows = [
        f"{number:{digits}}  {one_line(line, len(line))}".rstrip(" ")
        for number, line in enumerate(lines, excerpt.first)
    ]
    if target := _next_part(excerpt, len(lines)):
        rest = count(excerpt.last - excerpt.first + 1 - len(lines), "more line")
        hint = " (--outline lists its definitions)" if excerpt.outline else ""
        rows.append(f"{rest}{hint}. Next: {_command(target)}")
    return rows


def _apart(excerpt: Excerpt, room: int) -> list[str]:
    if not excerpt.apart:
        return []
    listed = excerpt.apart[: room // _NAMED_SHARE]
    part = f", the first {len(listed)}" if len(listed) < len(excerpt.apart) else ""
    lines = [f"{count(len(excerpt.apart), 'member')} defined apart{part}:"]
    for one in listed:
        path = "" if one.file == excerpt.symbol.file else f"{one_line(one.file)}:"
        lines.append(f"  {path}{one.line}  {one_line(one.signature or one.name, 120)}")
    return lines


def _outlined(excerpt: Excerpt, room: int) -> list[Member]:
    """The members that fit: functions and types before variables, and outer before inner."""

    def rank(member: Member) -> tuple[bool, int]:
        return member.kind not in FUNCTION_KINDS | TYPE_KINDS, member.depth

    return sorted(sorted(excerpt.outline, key=rank)[:room], key=lambda one: (one.line, one.depth))


def _outline(excerpt: Excerpt, room: int) -> list[str]:
    symbol, members = excerpt.symbol, _outlined(excerpt, room)
    rows = [one_line(text) for text in (symbol.signature, symbol.doc) if text]
    top = min(one.depth for one in excerpt.outline)
    width = 2 * len(str(excerpt.last)) + 1
    for one in members:
        lines = f"{one.line}-{one.end_line}" if one.end_line > one.line else str(one.line)
        indent = "  " * (one.depth - top)
        name = with_owner(one.owner, one.name, one.signature or one.name)
        rows.append(f"{lines:{width}}  {indent}{one_line(name, 120)}")
    part = f"{len(members):,} of " if len(members) < len(excerpt.outline) else ""
    whole = _command(_next_part(excerpt, 0) or "")
    told = f"An outline of {part}{count(len(excerpt.outline), 'member')}."
    return [*rows, f"{told} Show one by its name, or the code with: {whole}"]


def shown_json(answer: Shown, limit: int = SHOWN_LINES, *, outline: bool = False) -> str:
    capped = is_capped(limit, SHOWN_LINES)

    def render(room: int) -> str:
        records = []
        for excerpt in answer.definitions:
            if room <= 0:
                break
            as_outline = _is_outlined(excerpt, capped, outline)
            members = _outlined(excerpt, room) if as_outline else []
            lines = [] if as_outline else excerpt.lines[:room]
            apart = excerpt.apart[: room // _NAMED_SHARE]
            room -= len(members) + len(lines)
            records.append(
                {
                    **vars(excerpt.symbol),
                    "first": excerpt.first,
                    "last": excerpt.last,
                    "lines": [_clipped(line, capped) for line in lines],
                    "next": _next_part(excerpt, len(lines)),
                    "total_members": len(excerpt.outline),
                    "outline": [_member(one) for one in members],
                    "total_apart": len(excerpt.apart),
                    "apart": [_member(one) | {"file": one.file} for one in apart],
                    "warnings": _warnings(excerpt),
                }
            )
        return as_json({"total": answer.total, "definitions": records})

    return fit(render, limit or _everything(answer), is_capped=capped)


def _member(one: Symbol) -> dict[str, object]:
    return {
        "name": short_name(one.id),
        "kind": one.kind,
        "line": one.line,
        "end_line": one.end_line,
    }
