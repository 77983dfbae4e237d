"""Vue's markup as TSX. The template becomes a namespace, which is a scope of its own."""

import html
import re

from indexer.languages.component_source import (
    PATH,
    VALUE,
    Attribute,
    Code,
    Translator,
    is_component,
    without_line_comments,
)

TEMPLATE = "__template"

_LOOP = re.compile(r"\s*+\(?(.*?)\)?\s(?:in|of)\s(.*)", re.DOTALL)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#39);")
_LITERAL = re.compile(r"\s*+(?:\{|(?:async\s++)?function\b)")
# `:item-count` stands for `:item-count="itemCount"`.
_SHORTHAND = re.compile(r"(?:v-bind)?:([A-Za-z][\w-]*+)(?>(?:\.\w++)*)")
_DIRECTIVES = (":", "@", "v-")
_SLOTS = ("#", "v-slot")
# Unlike a slot's names, these hold in the other attributes of their element too.
_BINDERS = ("v-for", "slot-scope")
# No component can take the name of an element of HTML, SVG or Vue itself.
_NATIVE = """
    a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption
    cite code col colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input
    ins kbd label legend li link main map mark menu meta meter nav noscript object ol optgroup
    option output p picture pre progress q rp rt ruby s samp section select small source span strong
    sub summary sup table tbody td textarea tfoot th thead time title tr track u ul var video wbr
    animate circle clipPath defs desc ellipse filter foreignObject g image line linearGradient
    marker mask path pattern polygon polyline radialGradient rect set stop svg switch symbol text
    textPath tspan use view component slot template transition
"""
_NATIVE_TAGS = frozenset(_NATIVE.split())


class _Vue(Translator):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._last_close = text.rfind("}}")
        self._verbatim_from = 0  # the depth of an open element with `v-pre`

    def is_raw(self, name: str) -> bool:
        """Beside the template stand custom blocks, such as `<docs>` and `<i18n>`."""
        return super().is_raw(name) or (not self.depth and name.lower() != "template")

    def leave(self, name: str) -> None:
        super().leave(name)
        if self.depth < self._verbatim_from:
            self._verbatim_from = 0

    def braces(self, start: int) -> int:
        is_markup = self.depth and not self._verbatim_from and start < self._last_close
        if not (is_markup and self.text.startswith("{{", start)):
            return start + 1
        end = self.text.find("}}", start)
        self.expression(_code(start, self.text[start + 2 : end]))
        return end + 2

    def value(self, start: int) -> tuple[list[Code], int]:
        value = VALUE.match(self.text, start)
        assert value
        return [_code(start, value[value.lastindex or 0])], value.end()

    def start_tag(self, name: str, position: int, attributes: list[Attribute]) -> None:
        if not self._verbatim_from and any(one.name == "v-pre" for one in attributes):
            self._verbatim_from = self.depth
        if self._verbatim_from:
            return
        if self.depth == 1:
            self.open_block(position, f"namespace {TEMPLATE} ")
        if "." in name and is_component(name):
            self.write(position, f"<{name}/>;")
        elif ":" not in name and name not in _NATIVE_TAGS:
            self.write(position, f"<vue:{name}/>;")  # which TSX's own rule for tags leaves alone
        self._hide_bound_names(position, attributes)
        for attribute in attributes:
            self._attribute(attribute)
        for slot in (one for one in attributes if one.code and one.name.startswith(_SLOTS)):
            self.bind(position, slot.code[0].text)

    def _hide_bound_names(self, position: int, attributes: list[Attribute]) -> None:
        """Write the directives that come before the one that binds names, in a block of theirs."""
        binding = (n for n, one in enumerate(attributes) if one.name in _BINDERS and one.code)
        count = next(binding, 0)
        if any(one.name.startswith(_DIRECTIVES) for one in attributes[:count]):
            written = attributes[count].code[0].text
            self.enter("")
            self.bind(position, loop[1] if (loop := _LOOP.fullmatch(written)) else written)
            for attribute in attributes[:count]:
                self._attribute(attribute)
            self.leave("")
            del attributes[:count]

    def _attribute(self, attribute: Attribute) -> None:
        name = attribute.name
        if not attribute.code:
            if shorthand := _SHORTHAND.fullmatch(name):
                variable = re.sub(r"-(\w?)", lambda dash: dash[1].upper(), shorthand[1])
                self.expression(Code(attribute.position, f"{{{variable}}}"))
            return
        [code] = attribute.code
        if name == "v-for" and (loop := _LOOP.fullmatch(code.text)):
            breaks = "\n" * code.text.count("\n", 0, loop.start(2))
            self.loop(code.position, loop[1], breaks + loop[2])
        elif name == "slot-scope":
            self.bind(code.position, code.text)
        elif name.startswith(("@", "v-on:")):
            self.handler(code)
        elif name.startswith(_DIRECTIVES) and not name.startswith(_SLOTS):
            self.expression(code)

    def handler(self, code: Code) -> None:
        """It may also be statements."""
        if PATH.fullmatch(code.text) or _LITERAL.match(code.text):
            super().handler(code)
        else:
            self.write(code.position, f"{{{code.text}}};")


def _code(position: int, written: str) -> Code:
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), written)
    return Code(position, without_line_comments(plain))


def vue_as_script(text: str) -> str:
    return _Vue(text).translate()
