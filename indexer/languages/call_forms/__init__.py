"""What a function takes and what a call passes, read from their syntax.

The facts keep neither in full: linking needs arguments only where they choose an overload.
Every reader returns None where the syntax does not tell.
"""

from indexer.languages.call_forms import go, others, python, ruby
from indexer.languages.call_forms.base import CallForms

_TYPESCRIPT = CallForms(
    ("call_expression", "new_expression"), others.typescript_takes, others.typescript_passes
)
_RUBY = CallForms(("call",), ruby.ruby_takes, ruby.ruby_passes, gathers_names=True)
_PHP_CALLS = ("function_call", "member_call", "nullsafe_member_call", "scoped_call")
# By language. JavaScript takes any arguments, and where there are overloads the linker reads them.
CALL_FORMS = {
    "python": CallForms(("call",), python.python_takes, python.python_passes),
    "ruby": _RUBY,
    "erb": _RUBY,
    "php": CallForms(
        tuple(f"{kind}_expression" for kind in (*_PHP_CALLS, "object_creation")),
        others.php_takes,
        others.php_passes,
    ),
    **dict.fromkeys(("typescript", "tsx", "vue", "svelte"), _TYPESCRIPT),
    "go": CallForms(("call_expression", "type_conversion_expression"), go.go_takes, go.go_passes),
    "rust": CallForms(
        ("call_expression", "tuple_struct_pattern"), others.rust_takes, others.rust_passes
    ),
    "c": CallForms(("call_expression",), others.c_takes, others.c_passes),
}
