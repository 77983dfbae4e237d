"""Svelte's markup as TSX. Each branch of a block, and each component's content, is a scope."""

import re

from indexer.languages.component_source import (
    COMMENT,
    PATH,
    STRING,
    VALUE,
    Attribute,
    Code,
    Translator,
    is_component,
    without_line_comments,
)

_BRACE = re.compile(rf"[{{}}]|{STRING}|{COMMENT}")
_BLOCK = re.compile(r"\s*+([#:/@])(\w++)(.*)", re.DOTALL)
_IN_EACH = re.compile(rf"[][{{}}()]|(?<=\s)as(?=\s)|{STRING}")
_AWAITED = re.compile(r"(.*?)(?:\s(?:then|catch)\b([^)]*+))?", re.DOTALL)
# `$: name = value` declares the name, and so do `$: [name] = …` and `$: ({ name } = …)`.
_REACTIVE = re.compile(r"(?m)^([ \t]*+)\$:[ \t]*+(?=(?:[A-Za-z_]\w*+|\[[\w, ]++\])[ \t]*+=(?!=))")
_REACTIVE_KEYS = re.compile(
    r"(?m)^([ \t]*+)\$:[ \t]*+\((\{[^{}.]*+\} ?=(?!=)[^;\n/]*)\)(?=;?[ \t]*(?://|$))"
)
_CALLS = ("use", "transition", "in", "out", "animate")
_SHORTHANDS = ("bind", "class", "style")
# The name of a block such as `{#if}` among the open elements.
_BRANCH = "#"


class _Svelte(Translator):
    def braces(self, start: int) -> int:
        code, end = self._in_braces(start)
        if block := _BLOCK.fullmatch(code.text):
            position = start + 1 + block.start(3)
            self._block(block[1], block[2], Code(position, block[3]))
        else:
            self.expression(code)
        return end

    def _in_braces(self, start: int) -> tuple[Code, int]:
        depth, end = 0, len(self.text)
        for match in _BRACE.finditer(self.text, start):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                end = match.start()
                break
        code = without_line_comments(self.text[start + 1 : end])
        return Code(start, code), min(end + 1, len(self.text))

    def _block(self, sign: str, keyword: str, code: Code) -> None:
        position, text = code
        if sign in "/:":
            self.leave(_BRANCH)
        if sign in "#:":
            self.enter(_BRANCH)
            self._branch(keyword, code)
        elif keyword == "const":
            self.write(position, f"const {text};")
        elif sign == "@":
            self.expression(code)

    def _branch(self, keyword: str, code: Code) -> None:
        position, text = code
        if keyword == "each":
            self._each(code)
        elif keyword == "snippet":
            self.open_block(position, f"function {text}")
        elif keyword in ("then", "catch"):
            self.bind(position, text)
        elif keyword == "await" and (awaited := _AWAITED.fullmatch(text)):
            self.expression(Code(position, awaited[1]))
            self.bind(position, awaited[2] or "")
        else:
            self.expression(Code(position, re.sub(r"^(\s*+)if\b", r"\1", text)))
            self.open_block(position)

    def _each(self, code: Code) -> None:
        """`items as item, index (key)`. An `as` before the last one is TypeScript's."""
        position, text = code
        depth, word, key = 0, None, len(text)
        for token in _IN_EACH.finditer(text):
            if not depth and token[0] == "as":
                word, key = token, len(text)
            elif not depth and token[0] == "(":
                key = token.start()
            depth += (token[0] in "([{") - (token[0] in ")]}")
        if word:
            self.loop(position, text[word.end() : key], text[: word.start()])
            self.expression(Code(position + key, text[key:]))
        else:
            self.expression(code)
            self.open_block(position)

    def value(self, start: int) -> tuple[list[Code], int]:
        if self.text.startswith("{", start):
            code, end = self._in_braces(start)
            return [code], end
        quote = self.text[start : start + 1]
        if quote not in ('"', "'"):
            return [], value.end() if (value := VALUE.match(self.text, start)) else start
        found, position, stops = [], start + 1, re.compile(f"[{quote}{{]")
        while (stop := stops.search(self.text, position)) and stop[0] == "{":
            code, position = self._in_braces(stop.start())
            found.append(code)
        return found, stop.end() if stop else len(self.text)

    def start_tag(self, name: str, position: int, attributes: list[Attribute]) -> None:
        if is_component(name):
            self.write(position, f"<{name}/>;")
        lets = [one for one in attributes if one.name.startswith("let:")]
        pattern = ", ".join(one.code[0].text if one.code else one.name[4:] for one in lets)
        # What fills a named slot gets the names from its parent, so its attributes see them too.
        fills_slot = any(one.name == "slot" for one in attributes)
        if lets and fills_slot:
            self.bind(position, pattern)
        for attribute in attributes:
            self._attribute(attribute)
        if lets and not fills_slot:
            self.bind(position, pattern)
        elif is_component(name) or name.startswith("svelte:"):
            self.open_block(position)

    def _attribute(self, attribute: Attribute) -> None:
        directive, _, subject = attribute.name.partition("|")[0].partition(":")
        named = Code(attribute.position, subject)
        if directive in _CALLS and PATH.fullmatch(subject):
            self.handler(named)
        elif directive in _SHORTHANDS and not attribute.has_value and subject.isidentifier():
            self.expression(Code(attribute.position, f"{{{subject}}}"))
        write = self.handler if directive.startswith("on") else self.expression
        for code in attribute.code if directive != "let" else ():
            write(code._replace(text=re.sub(r"^(\s*+)@attach\b", r"\1", code.text)))


def svelte_as_script(text: str) -> str:
    return _REACTIVE.sub(r"\1var ", _REACTIVE_KEYS.sub(r"\1var \2", _Svelte(text).translate()))
