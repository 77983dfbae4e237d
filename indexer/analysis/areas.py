"""Parts of a tree that are source by role, but not the product: docs, examples and tooling."""

import re

_TOOLING = re.compile(r"(?i)(?:\.[^/]+|scripts?|tools|extras|misc|hack|ci|release)/")
_ILLUSTRATION = re.compile(
    r"(?i)(?:^|/)_?(?:docs?|documentation|examples?|samples?|demos?|tutorials?|bench(?:es|marks?)?)/"
)
_STORY = re.compile(r"(?i)\.stor(?:y|ies)\.\w+$")
_TOOL_SETTINGS = re.compile(r"\.config\.[^/]*[jt]s$")
_PACKAGE_PATH = re.compile(r"/(?:java|kotlin)/.*")
_MIGRATION = re.compile(r"(?i)(?:^|/)migrat(?:e|ions?)/")
_API_VERSION = r"v\d+(?:(?:alpha|beta)\d*)?/"
_PAST_MIGRATION = re.compile(rf"{_MIGRATION.pattern}(?!{_API_VERSION})(?:V(?:ersion)?)?\d")
_TEST_KIT = re.compile(r"(?i)(?:^|/)(?:test|testing|test[_-]?(?:util|helper|kit)s?|mocks)/")


def is_aside(path: str) -> bool:
    return bool(_TOOLING.match(path)) or is_illustration(path)


def is_illustration(path: str) -> bool:
    """Unlike tooling, it often names code that was never meant to exist."""
    # Below a JVM source root, `example` is just a part of a package's name.
    path = _PACKAGE_PATH.sub("/", path)
    return bool(_ILLUSTRATION.search(path)) or is_story(path)


def is_story(path: str) -> bool:
    """An example that lies beside its code, as `Cart.stories.tsx` does."""
    return bool(_STORY.search(path))


def links_folders(path: str) -> bool:
    """What a story or a tool's settings use is no dependency of their folder."""
    return not (is_story(path) or _TOOL_SETTINGS.search(path))


def is_migration(path: str) -> bool:
    """Its strings name things as they once were."""
    return bool(_MIGRATION.search(path))


def is_past_migration(path: str) -> bool:
    """A numbered one, which has run and is not edited. The code that runs them has no number."""
    return bool(_PAST_MIGRATION.search(path))


def is_test_kit(path: str) -> bool:
    """In a package of helpers for tests, which a project may ship to its users."""
    return bool(_TEST_KIT.search(path))
