"""`resume`, `note` and `tasks` as text."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import NamedTuple

from indexer.errors import MapgenError
from indexer.render.budget import as_json, fit_record, fitted_json, is_capped
from indexer.render.text import command_line, count, estimate_tokens, one_line
from indexer.tasks.notes import FILE_OF, PASSED_LATER
from indexer.tasks.records import CheckedNote, Noted, Resume, Task

DEFAULT_BUDGET, MIN_BUDGET = 1500, 500
# This keeps the default under the 10,000 characters that Claude Code takes from a hook.
_CHARACTERS_A_TOKEN = 6
# A longer goal is cut until every constraint has its place.
_GOAL_CHARACTERS = 240
_FIRST_FILES, _FIRST_STEPS = 3, 3
_INLINE_PARTS = ("avoid", "read", "changed", "verify")
_LAST_TO_GO = ("goal", "constraint", "next")

POINTER = """\
This repository has mapgen, a code index that is always up to date:
- `mapgen card "TASK"` finds the code to read for a task; `mapgen map [PATH]` gives the layout.
- `mapgen callers|callees|show SYMBOL`; after an edit, `mapgen impact` and `mapgen check`.
- `mapgen note goal|constraint|decision|done|next|gotcha "TEXT"` outlives compaction; \
`mapgen tasks` lists the tasks."""
_RESTATE = (
    "Before going on, restate the goal, the progress and the next step, "
    "with the concrete names of files and symbols."
)


class _Item(NamedTuple):
    text: str
    is_flagged: bool = False


@dataclass(eq=False)
class _Section:
    title: str
    items: list[_Item]
    rest: str  # where to find what is left out
    is_inline: bool = False  # paths, the best first; otherwise notes, the newest last
    is_plan: bool = False  # steps, which are shown from the first on, with none skipped
    set_aside: int = 0  # the steps of earlier plans
    latest: int = 0  # so many of the newest notes come before the flagged ones
    shown: set[int] = field(default_factory=set)

    def by_priority(self) -> list[tuple["_Section", int]]:
        places = range(len(self.items))
        if self.is_plan:
            return [(self, one) for one in places]
        order = list(places if self.is_inline else reversed(places))
        older = sorted(order[self.latest :], key=lambda one: not self.items[one].is_flagged)
        return [(self, one) for one in order[: self.latest] + older]

    def line(self, place: int) -> str:
        return f"{self.items[place].text}, " if self.is_inline else f"- {self.items[place].text}\n"

    def render(self) -> str:
        body = "".join(map(self.line, sorted(self.shown)))
        hidden = [one for place, one in enumerate(self.items) if place not in self.shown]
        if hidden:
            flagged = sum(one.is_flagged for one in hidden)
            doubted = f", {flagged:,} flagged," if flagged else ""
            body += f"({len(hidden):,} more{doubted} {self.rest})\n"
        if self.set_aside:
            body += f"({self.set_aside:,} of earlier plans, not marked as done, {self.rest})"
        body = body.rstrip("\n").removesuffix(", ")
        return body and f"## {self.title}\n{body}"


def render_resume(resume: Resume | None, budget: int = DEFAULT_BUDGET) -> str:
    """The parts that change least come first, for prompt caches. A budget of 0 lists all."""
    if 0 < budget < MIN_BUDGET:
        raise MapgenError(f"a budget of {budget} is too small; give {MIN_BUDGET} or more, or 0")
    if resume is None:
        return POINTER
    sections = _sections(resume)
    for section in sections.values():
        section.shown = set(range(len(section.items)))
    if not budget or _cost(_page(resume, sections)) <= budget:
        return _page(resume, sections)
    goal = sections["goal"]
    whole_goals = goal.items
    goal.items = [one._replace(text=_cut(one.text, goal.rest)) for one in whole_goals]
    plan = sections["next"]
    # However long it is, the first step must fit, and leave room for the constraints.
    plan.items[:1] = [o._replace(text=_cut(o.text, plan.rest, budget // 2)) for o in plan.items[:1]]
    for section in sections.values():
        section.shown.clear()
    left = budget - _cost(_page(resume, sections)) - 1
    for section, place in _by_priority(sections):
        is_in_turn = not section.is_plan or place == len(section.shown)
        if is_in_turn and (cost := _cost(section.line(place))) <= left:
            section.shown.add(place)
            left -= cost
    if sum(_cost(whole_goals[n].text) - _cost(goal.items[n].text) for n in goal.shown) <= left:
        goal.items = whole_goals
    return _page(resume, sections)


def resume_json(resume: Resume | None, budget: int = DEFAULT_BUDGET) -> str:
    """Over the cap, the oldest notes go first, then the plan from its end, then constraints."""
    if resume is None:
        return fitted_json({"task": None, "notes": []})
    notes = resume.notes
    first_step = next((place for place, one in enumerate(notes) if one.kind == "next"), None)

    def need(place: int) -> tuple[int, int]:
        kind = "goal" if place == first_step else notes[place].kind
        rank = _LAST_TO_GO.index(kind) if kind in _LAST_TO_GO else len(_LAST_TO_GO)
        return rank, place if kind == "next" else -place

    places = sorted(range(len(notes)), key=need)
    by_need = replace(resume, notes=[notes[place] for place in places])
    fields = fit_record(by_need, is_capped=is_capped(budget, DEFAULT_BUDGET))
    kept = dict(zip(places, fields["notes"], strict=False))
    return as_json(fields | {"notes": [kept[place] for place in sorted(kept)]})


def _cost(text: str) -> int:
    return max(estimate_tokens(text), -(-len(text) // _CHARACTERS_A_TOKEN))


def _cut(text: str, rest: str, most: int = _GOAL_CHARACTERS) -> str:
    return f"{one_line(text, most)} (the rest is {rest})" if len(text) > most else text


def _page(resume: Resume, sections: dict[str, _Section]) -> str:
    title = f"Current task: {resume.task}"
    if not resume.current:
        title = f"Task: {resume.task} (not the current one, so its notes need `--task`)"
    head = (
        f"# {title}\n"
        f"Its notes are in {resume.folder}. `--supersedes ID` on a new note replaces [ID]."
    )
    parts = [POINTER, head, *(one.render() for one in sections.values()), _RESTATE]
    return "\n\n".join(filter(None, parts))


def _by_priority(sections: dict[str, _Section]) -> Iterator[tuple[_Section, int]]:
    """A goal, the next step, all constraints; a little of every part; all decisions; the rest."""
    queues = {name: section.by_priority() for name, section in sections.items()}

    def take(name: str, most: int = sys.maxsize) -> list[tuple[_Section, int]]:
        taken, queues[name] = queues[name][:most], queues[name][most:]
        return taken

    yield from take("goal", 1) + take("next", 1) + take("constraint") + take("goal")
    yield from chain.from_iterable(take(one, 1) for one in ("decision", "done", "gotcha"))
    yield from take("next", _FIRST_STEPS - 1)
    yield from chain.from_iterable(take(one, _FIRST_FILES) for one in _INLINE_PARTS)
    yield from take("decision") + take("next")
    yield from filter(None, chain.from_iterable(zip_longest(*queues.values())))


def _sections(resume: Resume) -> dict[str, _Section]:
    def notes(kind: str, title: str) -> _Section:
        items = [_item(one) for one in resume.notes if one.kind == kind]
        return _Section(title, items, f"in {FILE_OF[kind]}")

    def paths(title: str, names: list[str], rest: str) -> _Section:
        return _Section(title, [_Item(_flat(one)) for one in names], rest, is_inline=True)

    changed = [*resume.changed, *(f"{path} (deleted)" for path in resume.deleted)]
    verify = [_Item(command_line(resume.verify))] if resume.verify else []
    sections = {
        "goal": notes("goal", "Goal"),
        "constraint": notes("constraint", "Constraints"),
        "avoid": paths("Do not edit", resume.avoid, "in CARD.md"),
        "read": paths("Read first", resume.read_first, "in CARD.md"),
        "verify": _Section("Verify", verify, "in CARD.md", is_inline=True),
        "decision": notes("decision", "Decisions"),
        "gotcha": notes("gotcha", "Gotchas"),
        "done": notes("done", "Progress"),
        "changed": paths("Changed so far", changed, "in `mapgen resume --budget 0`"),
        "next": notes("next", "Next"),
    }
    goals = [one.text for one in resume.notes if one.kind == "goal"]
    if resume.card_goal and (resume.card_details or resume.card_goal not in goals):
        stated = " | ".join(filter(None, [resume.card_goal, resume.card_details]))
        label = "At first, by the card: " if goals else ""
        sections["goal"].items.insert(0, _Item(label + _flat(stated)))
        sections["goal"].rest = "in GOAL.md or CARD.md" if goals else "in CARD.md"
    sections["done"].latest = _FIRST_STEPS
    sections["constraint"].rest = "CONSTRAINTS did not fit: read GOAL.md before any edit"
    sections["next"].is_plan = True
    sections["next"].set_aside = resume.earlier_next
    return sections


def _item(note: CheckedNote) -> _Item:
    parts = [f"[{note.id}] {note.text}"]
    parts += (f"{name}: {note.value(name)}" for name in ("why", "rejected") if name in note.fields)
    text = _flat(" | ".join(parts))
    if "verify" in note.fields:
        outcome = "" if note.has_failed else f" {_flat(note.value('result'))}".rstrip()
        place = f" in {_flat(note.value('verified-in'))}/" if "verified-in" in note.fields else ""
        text += f" | check: `{command_line(note.value('verify'))}`{place}{outcome}"
    is_urgent = any(not one.startswith(PASSED_LATER) for one in note.flags)
    return _Item(text + "".join(f" !! {_flat(one)}" for one in note.flags), is_urgent)


def _flat(text: str) -> str:
    return " ".join(one_line(text, sys.maxsize).split())


def render_noted(noted: Noted) -> str:
    note = noted.note
    lines = [f"{note.kind} {note.id} {'added to' if noted.added else 'is already in'} {noted.file}"]
    if "result" in note.fields:
        may_be_old = not (noted.added or note.has_failed)
        result = note.value("result") + (" when it was noted" if may_be_old else "")
        lines.append(one_line(f"`{command_line(note.value('verify'))}` {result}"))
        lines += (f"  {one_line(line)}" for line in note.value("output").splitlines())
    if note.has_failed:
        lines.append("The step stays open until you note the same text again.")
    return "\n".join(lines)


def render_tasks(tasks: list[Task], limit: int) -> str:
    if not tasks:
        return 'No tasks. `mapgen card "TASK"` or `mapgen note goal "TEXT"` starts one.'
    lines = [
        f"{'*' if one.current else ' '} {one.name}  ({'closed, ' if one.closed else ''}"
        f"{count(one.notes, 'note')})  {one_line(_flat(one.goal), 80)}".rstrip()
        for one in tasks[: limit or None]
    ]
    if len(lines) < len(tasks):
        lines.append(f"{len(lines):,} of {len(tasks):,} tasks; --limit 0 lists all")
    return "\n".join(lines)
