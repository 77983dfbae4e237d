"""The weight of each signal. bench/fit_cards.py fits FILES and FUNCTIONS and prints them.

A signal lies between 0 and about 2. "Title" is the task's first line, and "prose" its sentences
outside code. A passage is a function, or the rest of a type or file.
"""

# Picks the files that are read. Set by judgement, since it only has to keep the right ones in.
SHORTLIST = {
    "text": 3.0,  # BM25 of the whole task against the file
    "title": 2.0,
    "prose": 1.0,
    "path": 1.5,  # BM25 against the path
    "path_in_title": 1.0,
    "names_in_title": 1.0,  # BM25 against the names that the file defines
    "named": 3.0,  # the task has its path or module
    "named_in_title": 3.0,
    "frame": 2.5,  # it is in a traceback; the innermost frame counts most
    "message_key": 5.0,  # it uses the key under which a catalog has a message of the task
    "label": 5.0,  # it has, as a whole string, words that the title quotes, or its `--option`
    "dependency": 6.0,  # it is a manifest with the package that the title upgrades
    "tested": 5.0,  # a test in the task is named after it, or calls it
    "defines": 1.0,  # it defines a name that the task has
    "asked_for": 3.0,  # one that the title of a short task spells as code
    "near": 1.5,  # a few calls or supertypes lead to it from such a name
    "aside": -3.0,  # docs, examples, tooling and numbered migrations
    "not_code": -3.0,
}

FILES = {
    "title": 1.07,
    "prose": 1.06,
    "path": 1.69,
    "path_in_title": 1.06,
    "named": 1.01,
    "named_in_title": 4.0,
    "frame": 0.5,
    "bare_frame": 2.5,  # in a trace that shows no code, which would match as text
    "message_key": 4.5,
    "message_in_title": 1.5,  # it has a string that the title shows, perhaps with blanks filled in
    "label": 4.5,
    "dependency": 7.0,
    "tested": 3.5,
    "defines": 0.54,
    "asked_for": 3.5,
    "aside": -4.0,
    "not_code": -2.5,
    "coverage": 0.85,  # the share of the title's words that it has
    "phrases": 0.93,  # runs of three words that it shares with the task
    "branches": 0.9,  # how much logic it has
    "used": 0.96,  # the best matches call it
    "neighbours": 0.81,  # other matches are in its folder
    "best_text": 1.79,  # the next five: its best passage by that signal of FUNCTIONS
    "best_title": 1.25,
    "best_name_in_title": 0.61,
    "best_quoted": 1.08,
    "best_near": 0.5,
}

FUNCTIONS = {
    "file": 0.67,  # the logarithm of its file's chance
    "text": 2.24,
    "title": 1.53,
    "prose": 1.73,
    "name_in_text": 0.55,  # the task has parts of its name
    "name_in_title": 0.37,
    "type_in_title": 0.88,
    "named": 0.43,  # the task has its name
    "pointed_at": 1.11,  # as `Type.method`, or by a line number
    "asked_for": 2.0,
    "subject_line": 9.0,  # the title, a short task or a compiler has a `path:line` inside it
    "frame": 0.5,
    "quoted": 1.45,  # it has a line or a message that the task quotes
    "near": 0.93,
    "type_near": 0.95,
    "called": 0.88,  # by the passages that match best
    "size": 3.09,  # without comments
    "constructor": -0.25,
    "callers": -1.17,  # how many it has
    "crowd": -1.12,  # how many passages share its file's chance
}

# The fit leaves these as they are. Its tasks are long reports of bugs in code, which say little
# about a one-line task, a traceback without source lines, or a repository full of examples.
JUDGED = (
    "named_in_title",
    "subject_line",
    "asked_for",
    "frame",
    "bare_frame",
    "message_key",
    "message_in_title",
    "label",
    "dependency",
    "tested",
    "aside",
    "not_code",
)

# Ranks test files. Set by judgement: the tasks have no labels for tests.
TESTS = {
    "text": 1.0,
    "title": 1.0,
    "named": 3.0,
    "calls": 0.8,  # the card's functions
    "imports": 0.4,  # the card's files
    "twin": 1.0,  # it is named after one of them
    "path": 0.8,  # its path resembles theirs
}
