"""A task card as Markdown, within a budget of tokens."""

from dataclasses import dataclass

from indexer.analysis.card import Card, CardFunction
from indexer.analysis.confusables import Group
from indexer.analysis.spelling import without_overloads
from indexer.analysis.surroundings import CallSite, Reach
from indexer.render.markdown import bare, code, plain
from indexer.render.text import command_line, count, estimate_tokens, listed, one_line

# In characters.
MAX_DETAILS, MAX_PREVIOUS, MAX_SIGNATURE, MAX_REASON = 320, 600, 110, 140
MAX_GROUP = 3
_NOTICES = {
    "strong": "",
    "weak": "The evidence is weak, so take these as guesses. "
    "Name a symbol, a path or an error message, or pass `--focus`.",
    "none": "No source file matches this task. "
    "Name a symbol, a path or an error message, or start from `mapgen map`.",
}


@dataclass
class _Section:
    heading: str
    entries: list[str]
    worth: float  # when the budget is short, the entry with the least worth / position goes first
    shown: int = 0

    def text(self) -> str:
        total = len(self.entries)
        cut = f" ({self.shown} of {total})" if self.shown < total else ""
        return "\n".join([f"## {self.heading}{cut}", *self.entries[: self.shown]])


def render_card(card: Card, budget: int) -> str:
    # A character can cost two tokens, so the heading takes half of the budget at most.
    goal = one_line(card.goal, budget // 4)
    sections = [section for section in _sections(card) if section.entries]
    for section in sections:
        section.shown = min(len(section.entries), budget)
    while estimate_tokens(text := _assemble(goal, card, sections)) > budget:
        if not (left := [section for section in sections if section.shown]):
            return f"# {plain(goal)}\n\nRaise `--budget` to see the card.\n"
        min(left, key=lambda section: section.worth / section.shown).shown -= 1
    return text


def _assemble(goal: str, card: Card, sections: list[_Section]) -> str:
    parts = [f"# {plain(goal)}", _NOTICES[card.evidence]]
    parts += (section.text() for section in sections if section.shown)
    if hidden := sum(len(section.entries) - section.shown for section in sections):
        parts.append(f"{count(hidden, 'entry', 'entries')} left out; raise `--budget` to see all.")
    return "\n\n".join(filter(None, parts)) + "\n"


def _sections(card: Card) -> list[_Section]:
    details = [plain(one_line(card.details, MAX_DETAILS))] if card.details else []
    after = [plain(one_line(card.after, MAX_PREVIOUS))] if card.after else []
    files = [f"- {bare(one.path)}: {_reason(one.why)}" for one in card.files]
    together = [
        f"- {bare(one.path)}: in {one.together} of {one.commits} commits to {bare(one.of)}"
        for one in card.changes_with
    ]
    avoid = [f"- {bare(one.path)}: {_reason(one.why)}" for one in card.avoid]
    tests = [f"- {bare(one.path)}: {_reason(one.why)}" for one in card.tests]
    return [
        _Section("Details", details, 2.5),
        _Section("Previous step", after, 15),
        _Section("Read first", files, 20),
        _Section("Functions", list(map(_function, card.functions)), 14),
        _Section("A change reaches", list(map(_reach, card.reach)), 3.5),
        _Section("Usually changed too", together, 3),
        _Section("Look-alikes", list(map(_look_alikes, card.look_alikes)), 4),
        _Section("Do not touch", avoid, 10),
        _Section("Tests", tests, 4),
        _Section("Verify", [code(command_line(card.verify))] if card.verify else [], 16),
    ]


def _reason(text: str) -> str:
    return plain(one_line(text, MAX_REASON))


def _name(symbol_id: str) -> str:
    return symbol_id.partition("::")[2] or symbol_id


def _function(function: CardFunction) -> str:
    place = bare(f"{function.file}:{function.line}-{function.end_line}")
    # An overload's id ends with its parameters, and the signature has them too.
    name = without_overloads(_name(function.id))
    own = name.rpartition(".")[2]
    # The signature has the bare name; the reader needs the type around it too.
    before, found, rest = function.signature.partition(own)
    is_whole = found and not before[-1:].isalnum() and not rest[:1].isalnum()
    signature = before + name + rest if is_whole else f"{name} {function.signature}".strip()
    return f"- {place} {code(one_line(signature, MAX_SIGNATURE))}"


def _look_alikes(group: Group) -> str:
    lines = [f"- {bare(one.path)}: {_reason(one.differs)}" for one in group.files[:MAX_GROUP]]
    if more := len(group.files[MAX_GROUP:]):
        lines.append(f"- {more} more; `mapgen confusables` lists them for a path")
    return "\n  ".join(lines)


def _reach(reach: Reach) -> str:
    parts = []
    if reach.callers:
        callers = list(map(_call_site, reach.callers))
        parts.append(f"called by {listed(callers, reach.total_callers)}")
    if reach.overrides:
        overrides = [bare(one) for one in reach.overrides]
        parts.append(f"overridden by {listed(overrides, reach.total_overrides)}")
    return f"- {code(_name(reach.id))}: {'; '.join(parts)}"


def _call_site(site: CallSite) -> str:
    place = bare(f"{site.file}:{site.line}")
    doubt = "" if site.confidence == "exact" else site.confidence
    if site.id == site.file:
        return f"{place} ({doubt})" if doubt else place
    return f"{code(_name(site.id))} ({place}{doubt and ', '}{doubt})"
