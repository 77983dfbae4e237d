"""What a new note does to the earlier ones that its writer may not have meant."""

from collections.abc import Iterator

from indexer.tasks.notes import Note, in_force, left_behind

_STANDING = ("goal", "constraint")
_STEPS = ("done", "next")


def surprises(note: Note, earlier: list[Note]) -> Iterator[str]:
    if note.kind == "next" and (lost := left_behind(note, earlier)):
        steps = "; ".join(one.text for one in lost)
        yield f"this step starts a new plan; note again what should stay of the old one: {steps}"
    live = in_force(earlier) if note.superseded else []
    for one in live:
        if one.id in note.superseded and one.kind in _STANDING and note.kind in _STEPS:
            yield f"this step retires the {one.kind} [{one.id}]: {one.text}"
        elif one.id not in note.superseded and one.kind == note.kind not in _STEPS:
            for both in sorted({*one.superseded} & {*note.superseded}):
                yield f"[{both}] was already replaced by [{one.id}], which still holds: {one.text}"
