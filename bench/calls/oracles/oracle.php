<?php
/*
 * Call-site truth for a PHP corpus, from a run of its own tests. It needs PHP 8.1 and Debian's
 * php-parser. The first command rewrites a COPY of the tree in place, so that each call notes its
 * receiver. The tests must then load the classes of that copy.
 *
 *     php oracle.php COPY
 *     ORACLE_TREE=COPY ORACLE_OUT=out.jsonl unshare -n php -d auto_prepend_file=oracle.php \
 *         /usr/bin/phpunit --bootstrap AUTOLOADER TESTS
 *
 * A method call on a value accepts the method that ran and all that it overrides or implements.
 * On `$this` or `static` it accepts only what ran and what the class around the call sees, and on a
 * named class only what ran. `new` targets the class. A call that no test reaches, or that `__call`
 * answers, is left out.
 */

namespace Oracle;

use PhpParser\{Lexer, Node, NodeFinder, NodeTraverser, NodeVisitor, ParserFactory};
use PhpParser\Node\Expr;

final class Seen
{
    /** @var array<string, array<string, true>> for each site, the classes of its receivers */
    public static array $classes = [];
}

function receiver(string $site, mixed $value): mixed
{
    if (is_object($value) || is_string($value)) {
        Seen::$classes[$site][is_object($value) ? $value::class : $value] = true;
    }
    return $value;
}

function result(string $site, string $class, mixed $value): mixed
{
    Seen::$classes[$site][$class] = true;
    return $value;
}

// Rewriting.

function name_of(Node $node): Node\Name|Node\Identifier|null
{
    $name = match (true) {
        $node instanceof Expr\New_ => $node->class,
        $node instanceof Expr\CallLike => $node->name,
        default => null,
    };
    return $name instanceof Node\Name || $name instanceof Node\Identifier ? $name : null;
}

function around(Node $node, string ...$types): ?Node
{
    do {
        $node = $node->getAttribute('parent');
    } while ($node && !array_filter($types, fn (string $type): bool => $node instanceof $type));
    return $node;
}

/** Whether a function call may be put around it with no change in meaning. */
function can_wrap(Expr $call): bool
{
    for ($link = $call->var ?? null; $link; $link = $link->var ?? null) {
        if (str_contains($link->getType(), 'Nullsafe')) {
            return false;
        }
    }
    $constant = [Node\Param::class, Node\Attribute::class, Node\Const_::class, Node\Stmt\Static_::class];
    $returns = $call->getAttribute('parent') instanceof Node\Stmt\Return_;
    return !around($call, Node\Scalar\Encapsed::class, Expr\AssignRef::class, ...$constant)
        && !($returns && around($call, Node\FunctionLike::class)?->returnsByRef());
}

/** @return array{Node, string} the node to wrap, and the text that goes before it */
function wrapping(Expr $call, array $site): array
{
    $owner = $call->var ?? $call->class ?? $call->name;
    $class = around($call, Node\Stmt\ClassLike::class);
    $is_own = $owner instanceof Node\Name ? "$owner" === 'static' : ($owner->name ?? '') === 'this';
    $kind = match (true) {
        $call instanceof Expr\New_ => 'new',
        $call instanceof Expr\FuncCall => 'function',
        $owner instanceof Node\Name && !$is_own => 'named',
        default => 'value',
    };
    $scope = $is_own && $class instanceof Node\Stmt\Class_ ? "$class->namespacedName" : '';
    $label = var_export(json_encode([...$site, $kind, $scope]), true);
    if (!$owner instanceof Node\Name) {
        return [$owner, "\\Oracle\\receiver($label, "];
    }
    $full = $owner->getAttribute('resolvedName') ?? $owner->getAttribute('namespacedName');
    $named = $owner->isSpecialClassName() ? "$owner::class" : var_export("$full", true);
    return [$call, "\\Oracle\\result($label, $named, "];
}

function rewritten(string $file, string $code): string
{
    $lexer = new Lexer(['usedAttributes' => ['startLine', 'startFilePos', 'endFilePos']]);
    $traverser = new NodeTraverser();
    $traverser->addVisitor(new NodeVisitor\NameResolver(null, ['replaceNodes' => false]));
    $traverser->addVisitor(new NodeVisitor\ParentConnectingVisitor());
    $parser = (new ParserFactory())->create(ParserFactory::ONLY_PHP7, $lexer);
    $twins = $insertions = [];
    foreach ((new NodeFinder())->find($traverser->traverse($parser->parse($code)), fn (Node $node): bool => (bool) name_of($node)) as $call) {
        $name = name_of($call);
        $twins[$name->getStartLine() . ' ' . basename(strtr("$name", '\\', '/'))][] = $call;
    }
    foreach ($twins as $key => $calls) {
        [$line, $name] = explode(' ', $key);
        foreach (array_filter($calls, can_wrap(...)) as $number => $call) {
            [$node, $before] = wrapping($call, [$file, (int) $line, $name, $number, count($calls)]);
            // Of several wrappers that start at one byte, the outer call's comes first.
            $insertions[] = [$node->getStartFilePos(), $call->getEndFilePos(), $before];
            $insertions[] = [$node->getEndFilePos() + 1, PHP_INT_MAX, ')'];
        }
    }
    usort($insertions, fn (array $a, array $b): int => [$b[0], $a[1]] <=> [$a[0], $b[1]]);
    foreach ($insertions as [$position, , $text]) {
        $code = substr_replace($code, $text, $position, 0);
    }
    return $code;
}

function rewrite(string $tree): void
{
    require 'PhpParser/autoload.php';
    $paths = new \RecursiveIteratorIterator(new \RecursiveDirectoryIterator($tree));
    foreach (new \RegexIterator($paths, '/\.php$/') as $path => $entry) {
        try {
            if ($entry->isFile() && !$entry->isLink()) {
                file_put_contents($path, rewritten(substr($path, strlen($tree) + 1), file_get_contents($path)));
            }
        } catch (\PhpParser\Error $error) {
            fwrite(STDERR, "$path: {$error->getMessage()}\n");
        }
    }
}

// Reporting.

/** @return \ReflectionMethod[] the method in the class, its parents, interfaces and traits */
function declarations(\ReflectionClass $class, string $name): array
{
    $found = $class->hasMethod($name) ? [$class->getMethod($name)] : [];
    foreach ([$class->getParentClass(), ...$class->getInterfaces(), ...$class->getTraits()] as $base) {
        array_push($found, ...($base ? declarations($base, $name) : []));
    }
    return $found;
}

/** @return \Reflector[] none when the callee is not known */
function callees(string $kind, string $class, string $name, string $scope): array
{
    if ($kind === 'function') {
        return [new \ReflectionFunction(function_exists($class) ? $class : $name)];
    }
    if ($kind === 'new') {
        return [new \ReflectionClass($class), ...($scope ? [new \ReflectionClass($scope)] : [])];
    }
    $found = declarations(new \ReflectionClass($class), $name);
    if ($scope && method_exists($scope, $name)) {
        return [new \ReflectionMethod($scope, $name), ...array_slice($found, 0, 1)];
    }
    return $kind === 'named' ? array_slice($found, 0, 1) : $found;
}

/** @return ?array{string, int} the file and the line of the name, if it is in the tree */
function place(\Reflector $callee, string $tree): ?array
{
    static $files = [];
    $path = (string) $callee->getFileName();
    if (!str_starts_with($path, "$tree/") || !is_file($path)) {
        return null;
    }
    $lines = array_slice($files[$path] ??= file($path), $callee->getStartLine() - 1, 20, true);
    $line = array_key_first(preg_grep('/\b(function|class|enum)\b/i', $lines));
    return [substr($path, strlen($tree) + 1), $line + 1];
}

function report(string $tree, string $output): void
{
    $rows = $missing = [];
    foreach (Seen::$classes as $site => $classes) {
        [$file, $line, $name, , $twins, $kind, $scope] = json_decode($site);
        $found = array_map(fn (string $one): array => callees($kind, $one, $name, $scope), array_keys($classes));
        if (!in_array([], $found, true)) {
            $key = "$file $line $name";
            // A row stands for every call of the name on its line, so all must have run.
            $missing[$key] = ($missing[$key] ?? $twins) - 1;
            $rows[$key] ??= ['file' => $file, 'line' => $line, 'name' => $name, 'to' => []];
            foreach (array_merge(...$found) as $callee) {
                if (($place = place($callee, $tree)) && !in_array($place, $rows[$key]['to'], true)) {
                    $rows[$key]['to'][] = $place;
                }
            }
        }
    }
    ksort($rows, SORT_NATURAL);
    foreach (array_diff_key($rows, array_filter($missing)) as $row) {
        sort($row['to']);
        file_put_contents($output, json_encode($row, JSON_UNESCAPED_SLASHES) . "\n", FILE_APPEND);
    }
}

if (getenv('ORACLE_OUT')) {
    register_shutdown_function(report(...), realpath(getenv('ORACLE_TREE')), getenv('ORACLE_OUT'));
} else {
    rewrite(realpath($argv[1] ?? exit("usage: php oracle.php COPY\n")));
}
