"""`check` on JavaScript's manifests, and on Vue, Svelte and shell."""

import pytest

from tests.changes.marked import marked_lines, versions
from tests.support import mapgen

TREES = {
    "types of an import expression": """
=== a.ts
export interface Shape { n: number }
export interface Box<T> { n: T }
export type <Id|Key> = string
export class K { static s = 1; go() {} }
export namespace NS { export interface In {} }
=== b.ts
let y: import('./a').Id // HERE
<|let x: import('./a').Shape; let z: typeof import('./a').K, w: import('./a').NS.In>
<|let r: import('./a').Shape[]; type U = import('./a').Shape>
""",
    "stores": """
=== s.ts
export const <count|total> = writable(0)
export const <state|mode> = writable(0)
export const el = 1
=== A.svelte
<script>
import { <count|total>, <state|mode> } from './s'
let n = $state(0)
function f() { return $count + 1 } // HERE
</script>
<p>{$count}</p> HERE
""",
    "arguments in components": """
=== u.ts
export function fmt(a: number<|, b: string>) { return '' }
=== A.vue
<script setup lang="ts">
import { fmt } from './u'
function pick(e: Event<|, n?: number>) {}
fmt(1) // HERE
</script>
<template><p @click="pick" @keyup="fmt">
{{ fmt(2) }} HERE
</p>
<|pick()>
</template>
=== B.vue
<script setup>
import { fmt } from './u'
function own(a<|, b>) {}
fmt(1); own(1)
</script>
=== C.svelte
<script lang="ts">
import { fmt } from './u'
fmt(1) // HERE
</script>
<p on:click={fmt} use:fmt={1}>
{fmt(1, 'a')}
</p>
=== D.vue
<script lang="ts">
export default {
  data() { return { n: 1 } },
  filters: { pad(v: string, n: number<|, c: string>) { return v } },
  watch: { n: 'go' },
  methods: { go(a: number<|, b: number>) {}, other() {
    this.go(1) // HERE
  } },
}
</script>
<template><p>{{ n | pad(1, 'x') }}</p></template>
""",
    "a renamed package": """
=== package.json
{"name":"root","workspaces":["packages/*"]}
=== packages/a/package.json
{"name":"@x/<a|aa>","main":"src/index.ts"}
=== packages/a/src/index.ts
export function go() {}
=== packages/b/package.json
{"name":"@x/b","dependencies":{"@x/a":"workspace:*"}}
=== packages/b/src/index.ts
// import { go } from '@x/b'
import { go } from '@x/a' // HERE
go()
=== packages/c/package.json
{"name":"@x/c","dependencies":{"@x/a":"<workspace:*|workspace:@x/aa@*>"}}
=== packages/c/src/index.ts
import { go } from '@x/a'
=== packages/d/package.json
{"name":"@x/d","dependencies":{"@x/a":"file:../a"}}
=== packages/d/src/index.ts
import { go } from '@x/a'
=== packages/b/src/note.ts
// import { go } from '@x/a'
""",
    "exports and imports": """
=== packages/a/package.json
{"name":"@x/a","exports":{".":"./<src/main.ts|dist/bundle.js>","./<util|utils>":"./src/util.ts"},"imports":{"#<h|help>":"./src/util.ts"}}
=== packages/a/src/main.ts
import { help } from '#h' // HERE
=== packages/a/src/util.ts
export function help() {}
=== packages/a/src/deep.ts
export function deep() {}
=== packages/b/package.json
{"name":"@x/b","dependencies":{"@x/a":"workspace:*"}}
=== packages/b/src/index.ts
import '@x/a'
import { deep } from '@x/a/src/deep'
const { help } = require('@x/a/util') // HERE
""",
    "a template's own names": """
=== u.ts
export function f(a: number<|, b: number>) {}
=== A.vue
<script lang="ts">
import { f } from './u'
export default {
  computed: { adder(<|vm: any>) { return () => 1 } },
  methods: { f(a: number) { this.adder() } },
}
</script>
<template>{{ f(1) }}</template>
=== B.vue
<script setup lang="ts">import { f } from './u'
</script>
<template><b :key="f(3)" v-for="f in all"/></template>
=== C.svelte
<script lang="ts">import { f } from './u'
</script>
{#await p then f}{f(1)}{/await}
""",
    "a template that binds the name only in one element": """
=== A.vue
<script setup lang="ts">
function f(a: number<|, b: number>) {}
</script>
<template>
  <b v-for="f in all">{{ f(1) }}</b>
  {{ f(1) }} HERE
</template>
""",
    "a function that is left only in the declaration file": """
=== lib.js
export function <load|fetchAll>() {}
export class <Store|Cache> {}
=== lib.d.ts
export function load(): void
export class Store {}
=== a.js
import { load } from './lib.js' // HERE
import { Store } from './lib.js' // HERE
""",
    "a release from a registry": """
=== package.json
{"name":"<express|api>","main":"index.js","dependencies":{"express":"^4"}}
=== index.js
require('express')
=== ui/package.json
{"name":"ui","version":"3.1.0","exports":{"./*":"./*.ts"<|,"./b":null>}}
=== ui/b.ts
=== old/package.json
{"dependencies":{"ui":"^1.0.0"}}
=== old/a.ts
import 'ui/b'
=== new/package.json
{"dependencies":{"ui":"^3.0.0"}}
=== new/a.ts
import 'ui/b' // HERE
""",
    "aliases that move": """
=== tsconfig.json
{"extends":"./base.json",
"compilerOptions":{<"baseUrl":".","paths":{"@t/*":["t/*"],"@u/*":["t/*"]}|>}}
=== base.json
{}
=== tsconfig.spec.json
{"compilerOptions":{<|"paths":{"@t/*":["./t/*"]}>}}
=== events/index.ts
=== t/h.ts
=== t/a.ts
import '@t/h'
import 'events'
import '@u/h' // HERE
""",
    "aliases": """
=== tsconfig.json
{"compilerOptions":{"paths":{"<@lib|@core>/*":["./src/lib/*"],"gen/*":["./<src/lib|generated>/*"]<,"dep":["./src/lib/h"]|>}}}
=== package.json
{"dependencies":{<|"dep":"1">}}
=== .gitignore
generated
=== vite.config.js
export default { resolve: { alias: { '@lib': 'src/lib' } } }
=== src/lib/h.ts
export function help() {}
=== src/b.ts
import { help } from '@lib/h' // HERE
import 'gen/h'
import 'dep'
=== src/c.js
import { help } from '@lib/h'
""",
}


@pytest.mark.parametrize("name", TREES)
def test_just_the_marked_lines_are_reported(change, tmp_path, name):
    answer = change(*versions(TREES[name])).check()
    assert sorted((o.file, o.line) for o in answer.findings) == marked_lines(tmp_path, TREES[name])
    assert answer.unparsed == []


def test_an_invented_type_of_an_import_expression_is_missing(change):
    index = change("=== a.ts\nexport type Id = 1", "=== b.ts\nlet q: import('./a').Nope[]")
    assert [one.message for one in index.check().findings] == ["a.ts has no `Nope`"]


def test_a_call_through_a_lost_workspace_package_is_possible(change, tmp_path):
    change(*versions(TREES["a renamed package"]))
    assert "go()  [possible]" in mapgen(tmp_path, "callers", "go").stdout


SHELL = """
=== lib.sh
<clean_up|tidy_up>() { :; }
build() { :; }
=== run.sh
. ./lib.sh
pytest -k clean_up
export -f clean_up # HERE
echo clean_up; docker build
retry build
./scripts/deploy.sh prod # HERE
bash -e "$DIR/scripts/deploy.sh" # HERE
=== fetch.sh
if [ -x scripts/deploy.sh ]; then scripts/deploy.sh; fi
=== scripts/get.sh
cd /opt/other && ./deploy.sh
=== scripts/deploy.sh
echo deployed
"""


def test_shell_uses_a_function_that_it_passes_and_a_script_that_it_runs(change, tmp_path):
    index = change(*versions(SHELL))
    marked = marked_lines(tmp_path, SHELL)
    (tmp_path / "scripts/deploy.sh").unlink()
    assert [(one.file, one.line) for one in index.check().findings] == marked
    callers = mapgen(tmp_path, "callers", "build").stdout
    assert "1 possible" in callers
    assert "retry build" in callers


def test_a_manifest_that_no_longer_parses_is_named_and_has_lost_nothing(change):
    tree = '=== package.json\n{"imports": {"#a": "./a.js"}<|,>}\n=== a.js\n=== b.js\nimport "#a";\n'
    answer = change(*versions(tree)).check()
    assert (answer.findings, answer.unparsed) == ([], ["package.json:1"])


def test_a_declared_class_may_serve_only_as_a_type(change):
    before = "=== a.js\nexport {};\n=== a.d.ts\nexport declare class A {}\n"
    assert not change(before, '=== b.ts\nimport type { A } from "./a";\n').check().findings


def test_a_changed_file_that_is_skipped_is_named(change, tmp_path):
    change("=== a.js\nexport function f() {}\n")
    (tmp_path / "a.js").write_text("export function g() {}\n", "utf-16-le")
    assert "the change to a.js is not followed" in mapgen(tmp_path, "check").stderr
