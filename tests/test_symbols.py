"""Which definitions are symbols, and how they read."""

import pytest

from indexer.extract.file import extract
from indexer.languages import registry


def symbols(extension, text):
    path = f"a.{extension}"
    return extract(path, text, registry.load(registry.language_of(path, text))).outlines[1:]


@pytest.mark.parametrize(
    ("extension", "text", "expected"),
    [
        ("py", "class Tone(enum.Enum):\n    LOW = 1", "enum Tone, field Tone.LOW"),
        ("py", "Id: TypeAlias = 'User'", "type Id"),
        ("py", "@overload\ndef f(a): ...\ndef f(a): pass", "function f"),
        ("js", "const a = require('a'), {b} = require('b'), c = require('c').c", ""),
        ("js", "const log = require('debug')('app')", "variable log"),
        ("js", "function f(a) { const options = {a, inner: {b: a}} }", "function f"),
        ("js", "var app = module.exports = {}; app.run = () => {}", "object app, method app.run"),
        ("tsx", "const Row = memo(function Row() {})", "function Row"),
        ("tsx", "export default memo(() => null)", "function default"),
        ("cpp", "Color Color::red(A, B);", "field Color.red"),
        ("cpp", "template <> Color Color::of(A);", "method Color.of"),
        ("ts", "function f(options: {size: number}) {}", "function f"),
        ("ts", "const api: Api = {load() {}}", "method api.load, variable api"),
        ("ts", "class A { on: On = {go() {}} }", "class A, method A.on.go, field A.on"),
        ("ts", "type Size = {wide: number}", "type Size, field Size.wide"),
        ("ts", "\nclass A {}\ninterface A { go(): void }", "class A, method A.go"),
    ],
)
def test_symbols(extension, text, expected):
    found = symbols(extension, text)
    assert ", ".join(f"{one.kind} {one.qualified}" for one in found) == expected


@pytest.mark.parametrize(
    ("extension", "text", "expected"),
    [
        ("py", "def f(key='secret', of: 'User' = None): ...", "f(key=…, of: 'User' = None)"),
        (
            "py",
            "def f(key: Annotated[str, Header('secret')]): ...",
            "f(key: Annotated[str, Header(…)])",
        ),
        ("py", "f = lambda a, b='secret': a", "f(a, b=…)"),
        ("cpp", "Color Color::red(A, B);", "red: Color"),
        ("cpp", "int *Color::all[Color::N] = {};", "all: int *[Color::N]"),
        ("py", "class A(B, key=b'secret'): ...", "A(B, key=…)"),
        ("ts", "function f(a = /secret/, b = 4 / 2) {}", "f(a = …, b = 4 / 2)"),
        ("rb", "def f(a = %q(secret), b: %w[secret], c: 7 % 2); end", "f(a = …, b: …, c: 7 % 2)"),
        ("php", "<?php function f($a = <<<X\nsecret\nX) {}", "f($a = …)"),
        ("js", "function f({key = 'secret'}) {}", "f({key = …})"),
        ("ts", "function f(op: '<=', n: number) {}", "f(op: '<=', n: number)"),
        (
            "ts",
            "function f(p: P<import('t').T>, c = g<A>()) {}",
            "f(p: P<import(…).T>, c = g<A>())",
        ),
        ("jsx", "function F({a = <b>secret</b>}) {}", "F({a = …})"),
        ("rb", "def f(key = <<~X, b = 1)\n  secret\nX\n  1\nend", "f(key = …, b = 1)"),
        ("ts", "function f(mode: 'a' | 'b', key = `secret`) {}", "f(mode: 'a' | 'b', key = …)"),
        ("ts", 'class A extends Keyed("secret", "more") {}', "A extends Keyed(…)"),
    ],
)
def test_a_signature_holds_no_string_value(extension, text, expected):
    assert symbols(extension, text)[0].signature == expected


def test_nor_does_it_hold_a_string_that_is_left_open():
    [function] = symbols("py", 'def f(a="secret, b=1):\n    pass\n')
    assert "secret" not in function.signature


@pytest.mark.parametrize(
    ("extension", "text"),
    [
        ("py", '@wrap\nasync def f():\n    """Sends it. More."""'),
        ("js", "/**\n * Sends it.\n * @param {A} a\n */\nexports.f = function (a) {}"),
        ("tsx", "/** Sends it. */\nexport const F = forwardRef((props) => null)"),
        ("ts", "/** Sends it. */\n@Injectable()\nexport class F {}"),
        ("c", "/**\n * @brief Sends it.\n *\n * More.\n * @param a b\n */\nvoid f(int a) {}"),
        ("cpp", "/// \\brief Sends it.\n/// \\param a b\nvoid f(int a) {}"),
        ("rs", "//! Of the crate.\n\n/// Sends it.\npub struct F;"),
        ("go", "package p\n//nolint:funlen\n// +kit:object=true\n// Sends it.\nfunc F() {}"),
        ("java", "/** {@inheritDoc} Sends it. */\nclass F {}"),
    ],
)
def test_the_first_doc_line(extension, text):
    assert symbols(extension, text)[0].doc == "Sends it."


@pytest.mark.parametrize("extension", ["c", "cpp", "cs", "kt", "php", "py", "rs", "vue"])
@pytest.mark.parametrize(("text", "lines"), [("", 1), ("a", 1), ("a\n", 1), ("a\n\n", 2)])
def test_a_file_ends_at_its_last_line(extension, text, lines):
    language = registry.load(registry.language_of(f"a.{extension}", text))
    assert extract(f"a.{extension}", text, language).outlines[0].end_line == lines


def test_a_handler_that_sets_a_components_state_defines_nothing():
    text = """<template><p @blur="open = false" @focus="later = () => 1" /></template>
    <script>export default { props: ["later"], data: () => ({ open: true }) }</script>"""
    assert {"open", "later"}.isdisjoint(one.name for one in symbols("vue", text))
