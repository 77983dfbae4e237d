"""The routes that code declares for a handler, and which of a test's paths fit them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

VERBS = ("get", "post", "put", "patch", "delete")
_MAX_CALL = 4000  # characters
_OPENER = re.compile(
    r"\b(?:(?:Http|Map)?((?i:get|post|put|patch|delete))(?:Mapping)?|(?:re_)?path|url|[rR]oute|all"
    r"|add_(?:resource|url_rule|api_route)|Handle(?:Func)?|RequestMapping|Controller|Path)\("
)
_BARE_VERB = re.compile(r"(?:@\w+Mapping|\[Http\w+|@(?:GET|POST|PUT|PATCH|DELETE))\b(?!\()")
_PATH = re.compile(r"""(?:^|\b(?:value|path|rule) ?=|^\w+,)[\s{\[]*r?(["'`])([^"'`\n]*)\1""")
_APP_NAME = re.compile(r"""\bapp_name = ["'](\w+)""")
_URL_NAME = re.compile(r"""\bname=["']([\w.-]+)""")
_BRACKET = re.compile(r"[()]")
_PARAMETER = re.compile(r"[<{:*(\[]")


class Route(NamedTuple):
    verb: str  # empty for any
    path: str
    name: str  # by which Django finds it
    app: str = ""  # its usual namespace

    def is_named(self, wanted: str) -> bool:
        *namespaces, name = wanted.split(":")
        return name == self.name and not (self.app and namespaces and self.app not in namespaces)

    def pattern(self, prefix: str = "") -> re.Pattern[str] | None:
        """It allows a further prefix, as a router may be mounted. None if it would fit any path."""
        segments = [one for one in re.split(r"[/^$]", f"{prefix}/{self.path}") if one]
        if all(map(_PARAMETER.search, segments)):
            return None
        spelled = ("[^/]*" if _PARAMETER.search(one) else re.escape(one) for one in segments)
        return re.compile(rf"(?:^|/){'/'.join(spelled)}/?$")


def routes_in(head: str) -> Iterator[Route]:
    """Those of a definition's decorators or annotations."""
    head = _BARE_VERB.sub(r"\g<0>()", head)
    for opener in _OPENER.finditer(head):
        if re.search(r"[@\[][\w.]*$", head[: opener.start()]):
            yield _route(opener, head[opener.end() : _end(head, opener.end())])


def route_around(text: str, position: int) -> Route | None:
    """That of a call such as `router.get("/carts", list)` whose arguments hold a place."""
    openers = _OPENER.finditer(text, max(0, position - _MAX_CALL), position)
    for opener in reversed(list(openers)):
        if (end := _end(text, opener.end())) > position:
            route = _route(opener, text[opener.end() : end])
            if route.name and (app := _APP_NAME.search(text)):
                route = route._replace(app=app[1])
            is_bare = opener[0].endswith(("path(", "url("))  # Django's have no leading slash
            return route if route.path.startswith("/") or is_bare else None
    return None


def _route(opener: re.Match[str], arguments: str) -> Route:
    path, name = _PATH.search(arguments), _URL_NAME.search(arguments)
    return Route((opener[1] or "").lower(), path[2] if path else "", name[1] if name else "")


def _end(text: str, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, start, start + _MAX_CALL):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.start()
    return start
