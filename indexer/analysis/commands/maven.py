"""Where Maven must start, and with what options, to build the module that holds a file."""

import posixpath

from indexer.analysis.manifests.records import parsed_xml
from indexer.analysis.manifests.tree import Tree, argument

_LISTINGS = ("{*}modules/{*}module", "{*}subprojects/{*}subproject")


def maven_test(tree: Tree, poms: list[str]) -> tuple[str, list[str]]:
    """The folder and the command. `poms` are the folders with a pom.xml, the module's first."""
    module = poms[0]
    for top in reversed(poms[1:]):
        if (profiles := _profiles_to(tree, top, module)) is not None:
            options = [*(f"-P{one}" for one in profiles), "-pl", argument(module[len(top) : -1])]
            # The modules that it needs are built too, and have none of these tests.
            options += ["-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
            return top, [_program(tree, top), "test", *options]
    return module, [_program(tree, module), "test"]


def _program(tree: Tree, folder: str) -> str:
    for above in tree.above(folder + "pom.xml", "mvnw"):
        return ("../" * folder[len(above) :].count("/") or "./") + "mvnw"
    return "mvn"


def _profiles_to(tree: Tree, top: str, module: str) -> list[str] | None:
    """The fewest profiles with which the reactor of `top` has the module; None if it never does."""
    waiting: dict[str, list[str]] = {top: []}
    seen = set()
    while waiting:
        folder = min(waiting, key=lambda one: len(waiting[one]))
        profiles = waiting.pop(folder)
        if folder == module:
            return profiles
        seen.add(folder)
        pom = parsed_xml(tree.text(folder + "pom.xml"))
        for holder in (pom, *pom.iterfind("{*}profiles/{*}profile")):
            name = [] if holder is pom else [holder.findtext("{*}id", "default").strip()]
            if holder.findtext("{*}activation/{*}activeByDefault", "").strip() == "true":
                name = []
            for entry in (one for listing in _LISTINGS for one in holder.iterfind(listing)):
                path = posixpath.normpath(folder + (entry.text or "").strip())
                if (inner := path.removesuffix("/pom.xml") + "/") not in seen:
                    waiting[inner] = min(
                        waiting.get(inner, profiles + name), profiles + name, key=len
                    )
    return None
