"""What every Ruby program has. A tree can only reopen these classes and modules."""

_CORE = """
    ArgumentError Array BasicObject Binding Class Comparable Complex Data Dir EOFError Encoding
    Enumerable Enumerator Errno Exception FalseClass Fiber File Float FrozenError GC Hash IO IOError
    IndexError Integer Interrupt Kernel KeyError LoadError Marshal MatchData Math Method Module
    Mutex NameError NilClass NoMethodError NotImplementedError Numeric Object ObjectSpace Proc
    Process Queue Random Range RangeError Rational Regexp RuntimeError Set Signal StandardError
    StopIteration String Struct Symbol SyntaxError SystemExit Thread Time TrueClass TypeError
    UnboundMethod Warning ZeroDivisionError
    ClosedQueueError ConditionVariable FiberError FloatDomainError LocalJumpError NoMemoryError
    NoMatchingPatternError Ractor RegexpError ScriptError SecurityError SignalException SizedQueue
    SystemCallError SystemStackError ThreadError ThreadGroup TracePoint UncaughtThrowError
"""
CORE_TYPES = frozenset(_CORE.split())

_ITERATORS = """
    all? any? collect count delete_if detect each each_with_index each_with_object filter filter_map
    find find_all find_each flat_map group_by map map! max_by min_by none? partition reject
    reject! reverse_each select select! sort_by sum take_while
"""
# They give their block each element.
ITERATORS = frozenset(_ITERATORS.split())
