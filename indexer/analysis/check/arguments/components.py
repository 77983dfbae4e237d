"""The calls of a Vue or Svelte file that need not mean what the resolver takes them for."""

import re

from indexer.analysis.change.version import name_pattern
from indexer.analysis.check.arguments.callees import Call

_SCRIPT_EDGE = re.compile(r"(?i)<(/?)script\b")
_SETUP_SCRIPT = re.compile(r"(?i)<script\b[^>]{,500}?\ssetup\b")
_NOT_CODE = re.compile(r"\bv-pre\b|<docs\b")
_ENTITY = re.compile(r"&\w+;")
# Where markup gives a name a meaning of its own.
_BINDING = r"""(?:\blet:|\b(?:then|catch|const)\b|v-for=["'])[^"'\n]{{,80}}?{}"""


def may_be_another(call: Call) -> bool:
    callee, user = call.callee.named, call.user
    if callee.unit.language.name == "vue" and callee.parent and callee.parent.name == "computed":
        return True  # what it returns is called
    language, row = user.language and user.language.name, call.node.start_point[0]
    if language not in ("vue", "svelte"):
        return False
    if _SCRIPT_EDGE.findall("\n".join(user.lines[: row + 1]))[-1:] == [""]:
        return False
    markup = re.sub(r"(?is)<script\b.*?(?:</script|\Z)", "", user.text)
    if language == "vue" and not _SETUP_SCRIPT.search(user.text) and callee.kind != "method":
        return True  # such a template does not see the module's names
    is_bound = re.search(_BINDING.format(name_pattern(callee.name)) + r"(?!\()", markup)
    return bool(is_bound or _NOT_CODE.search(markup) or _ENTITY.search(user.lines[row]))
