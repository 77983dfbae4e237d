"""A test command keeps what the package's script gives its runner."""

import json

import pytest

from indexer.analysis.commands import command_for_tests

E2E = {"test": "jest", "test:e2e": "jest --config ./e2e.json --watch"}
CASES = [
    ({"test": "TZ=UTC jest --coverage -u src"}, "a.test.js", "env TZ=UTC npx jest"),
    ({"test": "cross-env A='b c' D=$E jest"}, "a.test.js", "env 'A=b c' npx jest"),
    (
        {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"},
        "a.test.js",
        "env NODE_OPTIONS=--experimental-vm-modules npx jest",
    ),
    (E2E, "test/a.e2e-spec.js", "npx jest --config ./e2e.json"),
    (E2E, "src/a.spec.js", "npx jest"),
    (E2E, "src/e2e-encryption.test.js", "npx jest"),
    ({"test": "jest -c unit.json && jest -c slow.json"}, "a.test.js", "npx jest"),
    ({"test": "cd src && jest --config ../jest.json"}, "a.test.js", "npx jest"),
    ({"test": "jest --config jest.json; echo done"}, "a.test.js", "npx jest --config jest.json"),
    ({"test": "node --env-file=.env node_modules/.bin/jest"}, "a.test.js", "npx jest"),
    (
        {"test": "tsc -c x && npm run unit", "unit": "vitest run --config=conf/v.ts"},
        "a.test.ts",
        "npx vitest run --config=conf/v.ts",
    ),
    ({"test": "nyc mocha -c test -r esm --exit"}, "a.test.js", "npx mocha -r esm --exit"),
    ({"test": "jest --config $FILE"}, "a.test.js", "npx jest"),
    (
        {"test": "A=b npm run -s unit -- -c j.js", "unit": "jest"},
        "a.test.js",
        "env A=b npx jest -c j.js",
    ),
    ({"test": "export A=b && jest"}, "a.test.js", "env A=b npx jest"),
    (
        {"test": "set A=b&& jest -c conf\\j#1.js # -r x"},
        "a.test.js",
        "env A=b npx jest -c 'conf/j#1.js'",
    ),
    ({"test": "dotenv -e .env.t -- npx jest"}, "a.test.js", "npx dotenv -e .env.t -- jest"),
    ({"test": "mocha -u tdd -t 50"}, "a.test.js", "npx mocha -u tdd -t 50"),
    ({"test": "(cd x && jest -c j.js)"}, "a.test.js", "npx jest"),
    ({"test": "(cd x && npm i) && jest -c j.js"}, "a.test.js", "npx jest -c j.js"),
    ({"test": "mocha -r s -t 5 a && A=b mocha -r s -t 9"}, "a.test.js", "npx mocha -r s"),
    ({"test": "jest -c ~/j.js"}, "a.test.js", "npx jest"),
    ({"test": "A=\ud800 jest"}, "a.test.js", "env 'A=?' npx jest"),
    (
        {"test": "NODE_OPTIONS=--a node --experimental-b jest.js"},
        "a.test.js",
        "env 'NODE_OPTIONS=--a --experimental-b' npx jest",
    ),
    ({"test": "jest 'open"}, "a.test.js", "npx jest"),
    ({"test": "npm run test"}, "own.test.js", "node --test"),
    ({"test": "node --import tsx --test t/*.ts"}, "own.test.ts", "node --import tsx --test"),
    ({"test": "tsx --test t/*.ts"}, "own.test.ts", "npx tsx --test"),
]


@pytest.mark.parametrize(("scripts", "path", "start"), CASES)
def test_the_script_sets_the_runner_up(scripts, path, start):
    runners = [one for one in ("jest", "vitest", "mocha") if one in str(scripts)]
    package = {"scripts": scripts, "devDependencies": dict.fromkeys(runners, "*")}
    code = "import test from 'node:test'" if path.startswith("own") else ""
    files = {"package.json": json.dumps(package), path: code}
    assert command_for_tests([path], files, files.__getitem__) == f"{start} {path}"
