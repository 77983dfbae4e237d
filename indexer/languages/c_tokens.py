"""Patterns for C's comments and literals, apart from the rewrites, which are slow to import."""

COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*"
LITERAL = r""""(?>(?:[^"\\\n]|\\\r?(?s:.))*)"?|'(?>(?:[^'\\\n]|\\.){1,10})'"""
# Opens a comment that holds a macro call which had to make way, and still counts as a call.
KEPT_CALL = "/*@"
