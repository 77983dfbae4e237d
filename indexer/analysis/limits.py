"""How much a look-up lists unless it is asked for more."""

DEFAULT_LIMIT = 50
DEFINITIONS = 12
OVERVIEW_CALLERS = 6
SHOWN_LINES = 200
STATUS_ITEMS = 10
NEAREST = 5
MAX_DEPTH = 20
