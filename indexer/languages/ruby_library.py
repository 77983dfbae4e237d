"""The classes and modules that every Ruby program has, and that a tree can only reopen."""

_CORE = """
    ArgumentError Array BasicObject Binding Class Comparable Complex Data Dir EOFError Encoding
    Enumerable Enumerator Errno Exception FalseClass Fiber File Float FrozenError GC Hash IO IOError
    IndexError Integer Interrupt Kernel KeyError LoadError Marshal MatchData Math Method Module
    Mutex NameError NilClass NoMethodError NotImplementedError Numeric Object ObjectSpace Proc
    Process Queue Random Range RangeError Rational Regexp RuntimeError Set Signal StandardError
    StopIteration String Struct Symbol SyntaxError SystemExit Thread Time TrueClass TypeError
    UnboundMethod Warning ZeroDivisionError
"""
CORE_TYPES = frozenset(_CORE.split())
