"""What a pattern finds in a script, sought once for all its definitions."""

import re
from collections import Counter
from functools import lru_cache


@lru_cache(maxsize=4)
def sightings(pattern: re.Pattern[bytes], source: bytes) -> Counter[str]:
    return Counter(match.decode() for match in pattern.findall(source))
