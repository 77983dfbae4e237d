"""The calls of a Vue file that need not mean what the resolver takes them for."""

import re

from indexer.analysis.check.arguments.callees import Call

_SCRIPT_EDGE = re.compile(r"(?i)<(/?)script\b")
_SETUP_SCRIPT = re.compile(r"(?i)<script\b[^>]{,500}?\ssetup\b")


def may_be_another(call: Call) -> bool:
    callee, user = call.callee.named, call.user
    if callee.unit.language.name == "vue" and callee.parent and callee.parent.name == "computed":
        return True  # what it returns is called
    if user.language is None or user.language.name != "vue" or _SETUP_SCRIPT.search(user.text):
        return False
    # Such a template does not see the module's names.
    above = "\n".join(user.lines[: call.node.start_point[0] + 1])
    return callee.kind != "method" and _SCRIPT_EDGE.findall(above)[-1:] != [""]
