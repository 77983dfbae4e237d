"""Patterns for C's comments and literals, apart from the rewrites, which are slow to import."""

COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*"
LITERAL = r""""(?>(?:[^"\\\n]|\\\r?(?s:.))*)"?|'(?>(?:[^'\\\n]|\\.){1,10})'"""
