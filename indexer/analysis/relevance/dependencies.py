"""The manifests that list a package whose version the title wants changed."""

import re
from collections.abc import Callable

from indexer.analysis.relevance.lexical import Corpus
from indexer.analysis.relevance.scores import Scores, strongest
from indexer.scan.manifests import is_named

MAX_READ = 40
_PACKAGE = r"`?([@\w][\w./@-]*\w)`?"
_VERSION = r"(?:to |from )?(?:version )?[v<>=~^ ]*\d[\w.*+-]*+"
_ENDING = r"(?=\.?$| ?[(,:\[]| (?:and|or|to|in|for|because)\b)"
# "Pin issues to the top" and "Allow python 3.10 unions" ask for something else.
_REQUEST = re.compile(
    rf"(?i)^(?:\S+: )?(?:(?:bump|upgrade|downgrade|pin|unpin) (?:the )?{_PACKAGE}"
    rf"(?=\.?$| ?{_VERSION}| (?:version|dependency|package|gem|crate|to (?:the )?(?:lat|new)est)\b)"
    rf"|(?:allow|require|update) {_PACKAGE} ?{_VERSION}{_ENDING})"
)
# Around a package's name where it is an entry, and no word of a description or an address.
_BEFORE = r"""^[ \t]*+(?:require )?(?:[\w.-]++/)*?|["':>](?:@?[\w.-]++/)?"""
_AFTER = r"""$|["':\[;]| *+[=<>~!^@]| v?\d|/v\d"""
_OTHER_MANIFEST = re.compile(
    r"(?:^|/)(?:Gemfile|pom\.xml|[\w.]+\.gradle(?:\.kts)?|[\w.]+\.versions\.toml)$"
)


def listing_manifests(read: Callable[[str], str], corpus: Corpus, title: str) -> Scores:
    if not (asked := _REQUEST.match(title)):
        return {}
    name = re.compile(rf"(?im)(?:{_BEFORE}){re.escape(asked[1] or asked[2])}(?:{_AFTER})")
    nearest = {
        file: -float(one.path.count("/"))
        for file, one in corpus.code.items()
        if one.role == "source" and (is_named(one.path) or _OTHER_MANIFEST.search(one.path))
    }
    files = [f for f in strongest(nearest, MAX_READ) if name.search(read(corpus.code[f].path))]
    return {file: len(files) ** -0.5 for file in files}
