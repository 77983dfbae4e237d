"""What a new note does to the earlier ones that its writer may not have meant."""

from collections.abc import Iterator

from indexer.tasks.notes import Note, in_force, up_to_date

_STANDING = ("goal", "constraint")
_STEPS = ("done", "next")


def surprises(note: Note, earlier: list[Note]) -> Iterator[str]:
    if note.kind == "next" and (lost := _left_behind(note, earlier)):
        steps = "; ".join(one.text for one in lost)
        yield f"this step starts a new plan; note again what should stay of the old one: {steps}"
    live = in_force(earlier) if note.superseded else []
    for one in live:
        if one.id in note.superseded and one.kind in _STANDING and note.kind in _STEPS:
            yield f"this step retires the {one.kind} [{one.id}]: {one.text}"
        elif one.id not in note.superseded and one.kind == note.kind not in _STEPS:
            for both in sorted({*one.superseded} & {*note.superseded}):
                yield f"[{both}] was already replaced by [{one.id}], which still holds: {one.text}"


def _left_behind(step: Note, notes: list[Note]) -> list[Note]:
    """The open steps that a new one takes out of the plan, less one for each step that was
    finished in other words."""
    kept = {one.id for one in up_to_date([*notes, step])}
    plan = [one for one in up_to_date(notes) if one.kind == "next"]
    lost = [one for one in plan if one.id not in kept and one.id not in step.superseded]
    if not lost:
        return []
    planned = {key for one in notes if one.kind == "next" for key in (one.id, one.text)}
    finished = [o for o in notes[notes.index(lost[0]) :] if o.kind == "done" and not o.has_failed]
    return lost[sum(planned.isdisjoint([one.text, *one.superseded]) for one in finished) :]
