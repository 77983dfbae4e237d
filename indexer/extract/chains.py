"""Uses like `self.disk.open`, read from their text. Taking their nodes apart costs much more."""

import re

from indexer.languages.base import Language

_PLAIN = re.compile(rb"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*){0,7}")
_MAX_REMEMBERED = 1 << 16
# The names before the last, and the last.
Chain = tuple[tuple[str, ...], str]


class Chains(dict[bytes, Chain | None]):
    """Source text to its chain; None for any other text."""

    def __init__(self, language: Language) -> None:
        self._reserved = language.syntax.reserved or frozenset()
        self._special = frozenset((*language.syntax.special_members, *language.forwarders))

    def __missing__(self, text: bytes) -> Chain | None:
        if not _PLAIN.fullmatch(text):
            return None
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        names = text.decode().split(".")
        is_plain = names[0] not in self._reserved and self._special.isdisjoint(names)
        chain = self[text] = (tuple(names[:-1]), names[-1]) if is_plain else None
        return chain


_BY_LANGUAGE: dict[str, Chains] = {}


def chains_of(language: Language) -> Chains | None:
    if language.syntax.reserved is None:
        return None
    if language.name not in _BY_LANGUAGE:
        _BY_LANGUAGE[language.name] = Chains(language)
    return _BY_LANGUAGE[language.name]
