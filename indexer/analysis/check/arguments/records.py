"""What the constructors of a Java record take. The facts lack the one that the compiler writes."""

from indexer.analysis.change.version import Version
from indexer.analysis.check.arguments.nodes import definition_at
from indexer.languages.call_forms.base import Takes
from indexer.languages.call_forms.others import java_record_takes


def record_constructors(version: Version | None) -> dict[str, list[Takes]]:
    """By the record's qualified name, with the canonical constructor first."""
    is_java = version and version.language and version.language.name == "java"
    if not (version and is_java and "record" in version.text):
        return {}
    types = (one for one in version.facts.outlines if one.kind == "class" and one.name)
    return {
        one.qualified: java_record_takes(node)
        for one in types
        if "record" in version.modifiers(one.slot).split()
        if (node := definition_at(version, one.line, one.name, "record_declaration"))
    }


def changed_records(old: Version | None, new: Version | None) -> set[str]:
    """The names of those that lost a constructor."""
    before = record_constructors(old)
    after = record_constructors(new) if before else {}
    changed = (name for name in after if not set(before.get(name, ())) <= set(after[name]))
    return {name.rpartition(".")[2] for name in changed}
