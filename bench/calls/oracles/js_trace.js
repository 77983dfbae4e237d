// JavaScript's truth where types are missing: a trace of the calls that a tree's own tests make.
// Run `npm install` in this folder once, then:
//   node js_trace.js TREE COMMAND [ARGUMENT...] > out.jsonl
// This runs the tree's code, so cut off the network, as with `unshare -n`. Each Node process of the
// command preloads this file, which rewrites the tree's CommonJS modules as they load. ES modules are
// not traced. For a plain script, evaluate `__trace.instrument(text, file)`.
//
// A site accepts the functions that ran there and the methods that they override. `f.call()` and
// `f.apply()` are also sites of `f`. Left out are sites that never ran, mocks, functions that a getter
// or a proxy supplies, and callees that have another name than the call spells, such as callbacks.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");

// To keep the tests fast, a site is only sampled after its first calls.
const FIRST_CALLS = 200;
const SAMPLE_EVERY = 13;
const TEST_FILE = /(^|\/)(tests?|spec|__tests__)\/|\.(test|spec)\.c?js$/;
// A function's text ends with its index in `definitions`, which `toString` gives back.
const MARKER = /\/\*definition (\d+)\*\/[})]$/;
// The traced code may replace these.
const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { stringify } = JSON;
const { writeSync } = fs;
const { isProxy } = require("node:util").types;
const textOf = Function.prototype.call.bind(Function.prototype.toString);

const { JS_TRACE_TREE: tree, JS_TRACE_LOG: logPath } = process.env;
const sites = [];
const definitions = [];
let ts, log;

const relative = (file) => path.relative(tree, file).split(path.sep).join("/");
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const ownValue = (object, key) => getOwnPropertyDescriptor(object, key)?.value;

function nameToken(node) {
  if (ts.isElementAccessExpression(node)) {
    return ts.isStringLiteral(node.argumentExpression) ? node.argumentExpression : undefined;
  }
  return ts.isPropertyAccessExpression(node) ? node.name : ts.isIdentifier(node) ? node : undefined;
}

// A function's own name, and those of the variables and properties that it is written into.
function namesOf(definition) {
  const names = [definition.name];
  for (let node = definition; ts.isExpression(node); node = node.parent) {
    const { parent } = node;
    const operator = ts.isBinaryExpression(parent) && parent.operatorToken.getText();
    if (parent.initializer === node) names.push(parent.name);
    else if (operator === "=") names.push(nameToken(parent.left));
    else if (operator !== "||" && !ts.isParenthesizedExpression(parent) && !ts.isConditionalExpression(parent)) break;
  }
  return names.filter((name) => name?.text);
}

// Only inserts text, and no line breaks.
function instrument(text, filename) {
  ts ??= require("typescript");
  const file = relative(filename);
  const insertions = [];
  const madeByCalls = new Set();

  function wrap(node, before, after) {
    const depth = insertions.length + 1;
    insertions.push({ at: node.getStart(), order: depth, text: before }, { at: node.end, order: -depth, text: after });
  }

  function mark(node) {
    const names = namesOf(node);
    const constructors = ts.isClassLike(node) ? node.members.filter(ts.isConstructorDeclaration) : [];
    const lines = [...names, ...constructors].map(lineOf);
    const marker = `/*definition ${definitions.push({ file, lines, names: names.map((name) => name.text) }) - 1}*/`;
    if (ts.isArrowFunction(node) && !ts.isBlock(node.body)) wrap(node.body, "(", `${marker})`);
    else insertions.push({ at: node.end - 1, order: 0, text: marker });
  }

  function watch(callee, call) {
    const token = nameToken(callee);
    if (!token || token.text === "eval" || token.text === "require") return;
    const name = token.text;
    const receiver = callee.expression;
    const isMade = () => !receiver && madeByCalls.has(name);
    const id = sites.push({ file, line: lineOf(token), name, isMade, calls: 0, logged: new Set() }) - 1;
    if (ts.isNewExpression(call)) {
      wrap(callee, ` (__trace.callee(${id}, `, "))");
    } else if (!receiver) {
      wrap(callee, ` __trace.callee(${id}, `, ")");
    } else if (receiver.kind === ts.SyntaxKind.SuperKeyword || ts.isPrivateIdentifier(token)) {
      // These cannot be looked up from elsewhere, so they are read again, as an empty spread argument.
      const spread = `...(__trace.callee(${id}, ${receiver.getText()}.${name}), []), `;
      if (/^\w+$/.test(receiver.getText())) insertions.push({ at: call.arguments.pos, order: 0, text: spread });
    } else if (!ts.isOptionalChain(receiver)) {
      wrap(receiver, ` __trace.receiver(${id}, `, ")");
      if (name === "call" || name === "apply") watch(receiver, call);
    }
  }

  (function visit(node) {
    if (ts.isClassLike(node) || (ts.isFunctionLike(node) && node.body)) mark(node);
    if (ts.isCallOrNewExpression(node)) watch(node.expression, node);
    if (ts.isCallExpression(node) && node.expression.text !== "require") {
      for (const name of namesOf(node)) madeByCalls.add(name.text);
    }
    ts.forEachChild(node, visit);
  })(ts.createSourceFile(filename, text, ts.ScriptTarget.Latest, true, ts.ScriptKind.JS));

  insertions.sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map((one, index) => text.slice(insertions[index - 1]?.at, one.at) + one.text);
  return pieces.join("") + text.slice(insertions.at(-1)?.at);
}

// The acceptable targets, [] for outside the tree, undefined for undecided.
function judge(site, callee, isInherited) {
  if (typeof callee !== "function" || isProxy(callee) || ownValue(callee, "isSinonProxy")) return;
  const definition = definitions[MARKER.exec(textOf(callee).slice(-30))?.[1]];
  if (!definition) {
    // After `const debug = createDebug()`, the variable is as good an answer as the dependency.
    if (site.isMade()) return;
    // `Class.prototype.method = function () {}` leaves a dependency's method without a name.
    const name = ownValue(callee, "name");
    return name === site.name || (name === "" && isInherited) ? [] : undefined;
  }
  const isMock = TEST_FILE.test(definition.file) && !TEST_FILE.test(site.file);
  if (!isMock && definition.names.includes(site.name)) return definition.lines.map((line) => [definition.file, line]);
}

function record({ file, line, name, logged }, to) {
  if (!to || logged.has(`${to}`)) return;
  logged.add(`${to}`);
  writeSync(log, `${stringify({ file, line, name, to })}\n`);
}

const isSampled = (site) => ++site.calls <= FIRST_CALLS || site.calls % SAMPLE_EVERY === 0;

function traceCallee(id, callee) {
  if (isSampled(sites[id])) record(sites[id], judge(sites[id], callee, false));
  return callee;
}

// Runs no getter and no proxy's trap, which could do anything.
function traceReceiver(id, receiver) {
  const site = sites[id];
  if (receiver === null || receiver === undefined || !isSampled(site)) return receiver;
  let to;
  for (let holder = Object(receiver); holder && !isProxy(holder); holder = getPrototypeOf(holder)) {
    const property = getOwnPropertyDescriptor(holder, site.name);
    if (!property) continue;
    const found = judge(site, property.value, holder !== receiver);
    if (!to && !found) break;
    to = [...(to ?? []), ...(found ?? [])];
  }
  record(site, to);
  return receiver;
}

function preload() {
  log = fs.openSync(logPath, "a");
  Object.defineProperty(globalThis, "__trace", { value: { instrument, callee: traceCallee, receiver: traceReceiver } });
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, filename, ...rest) {
    const isInTree = filename.startsWith(tree + path.sep) && !relative(filename).includes("node_modules/");
    return compile.call(this, isInTree ? instrument(text, filename) : text, filename, ...rest);
  };
}

function main([root, command, ...args]) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "js-trace-"));
  const env = {
    ...process.env,
    JS_TRACE_TREE: fs.realpathSync(root),
    JS_TRACE_LOG: path.join(folder, "log"),
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --require ${stringify(__filename)}`,
  };
  const { error } = spawnSync(command, args, { cwd: root, env, stdio: ["ignore", process.stderr, process.stderr] });
  if (error) throw error;
  const merged = new Map();
  for (const row of fs.readFileSync(env.JS_TRACE_LOG, "utf8").split("\n").filter(Boolean).sort()) {
    const site = JSON.parse(row);
    const key = stringify([site.file, site.line, site.name]);
    const targets = [...(merged.get(key)?.to ?? []), ...site.to];
    merged.set(key, { ...site, to: [...new Map(targets.map((target) => [`${target}`, target])).values()] });
  }
  for (const site of merged.values()) console.log(stringify(site));
  fs.rmSync(folder, { recursive: true });
}

if (require.main === module) main(process.argv.slice(2));
else preload();
