"""Files that their path shows to be data: no task starts there, and no call depends on them."""

import re

_FORMAT = re.compile(
    r"\.(?:pot?|mo|xlf|xliff|arb|csv|tsv|jsonl|ndjson|geojson|svg|eps|ps|afm|map|log|dat|snap"
    r"|png|jpe?g|gif|ico|webp|woff2?|ttf)$",
    re.IGNORECASE,
)
# Messages in a language other than English, in which code and most tasks are written.
_TRANSLATED = re.compile(
    r"(?:^|/)(?:translations?|locales?|i18n|l10n|langs?)/(?:[^/]+[_.])?(?!en\b|en_)"
    r"(?:[a-z]{2}|[a-z]{2,3}[-_@][-\w]+)(?:/[^/]+)?\.(?:json|ya?ml|properties|ftl|strings|xml|resx)$"
)
# A language's folder may be a package of its own.
_MANIFEST = re.compile(r"/(?:package|[jt]sconfig[^/]*)\.json$")


def is_data(path: str) -> bool:
    return bool(_FORMAT.search(path) or (_TRANSLATED.search(path) and not _MANIFEST.search(path)))
