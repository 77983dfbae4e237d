"""How each ecosystem names its tests, generated files and vendored code, as tables.

Folders match whole, in any letter case. A name never matches for a word inside it.
"""

from indexer.model import Role

# These count at any depth.
FOLDERS: dict[Role, str] = {
    "vendored": """vendor _vendor vendored _vendored third_party third-party thirdparty
        _third_party 3rdparty 3rd_party 3rd-party node_modules bower_components jspm_packages
        site-packages .yarn godeps carthage .venv""",
    "generated": """generated __generated__ _generated generated-sources autogen __pycache__
        cmakefiles deriveddata .build .next .nuxt .svelte-kit .gradle .tox htmlcov""",
    "test": """test tests _test __tests__ __test__ __mocks__ __fixtures__ __snapshots__ testdata
        test_data test-data testsuite unittests unit_tests unit-tests integration_tests
        integration-tests functional_tests js_tests e2e e2e-tests cypress""",
}

# Deeper in a tree, these are ordinary words.
TOP_FOLDERS: dict[Role, str] = {
    "vendored": "extern external externals deps venv",
    "generated": "dist _build _site",
    "test": "testing spec specs fixtures",
}

# Below these, folders are named by the program's own vocabulary, such as a shop's `vendor`.
DOMAIN_FOLDERS = "models controllers views pages routes"

# Below a JVM source set, folders are package names and the set alone says what is a test.
MAIN_SOURCE_SET = r"/src/(?:main|[a-z]\w*Main)/(?:java|kotlin|scala|groovy)/"

PYTHON_TEST_FILE = r"/(?:test_[^/]*|[^/]*_tests?|tests|conftest)\.pyi?$"
LOCK_FILE = (
    r"\.(?:lock|lockb|lockfile)$|/go(?:\.work)?\.sum$|/(?:pnpm-lock\.yaml|Package\.resolved)$"
    r"|/(?:package-lock|npm-shrinkwrap|packages\.lock)\.json$"
)

_SCRIPT = r"(?:[cm]?[jt]sx?|vue|svelte)"
_NATIVE = r"(?:c|cc|cpp|cxx|h|hh|hpp|m|mm)"

# Regexes, and what each recognises. A path is searched with `/` before it and its extension in
# lower case.
PATHS: dict[Role, tuple[tuple[str, str], ...]] = {
    "vendored": (
        (r"/Pods/", "in CocoaPods' folder"),
        (r"/wwwroot/lib/", "in ASP.NET's folder of client libraries"),
        (r"/(?:gradlew|mvnw)(?:\.bat|\.cmd)?$", "a build tool's wrapper"),
        (r"/(?:gradle|\.mvn)/wrapper/", "a build tool's wrapper"),
        (r"/(?:config\.(?:guess|sub)|ltmain\.sh|install-sh)$", "a copy from Autotools"),
        (r"/jquery(?:-ui)?(?:-[\d.]+)?(?:\.slim)?\.js$", "a copy of jQuery"),
    ),
    "generated": (
        (LOCK_FILE, "a lock file"),
        (r"^(?!.*/src/)/.*/dist/.*\.(?:[cm]?js|d\.[cm]?ts|css|map|html)$", "a built copy"),
        (r"^/build/(?:lib|lib\.[^/]+|bdist\.[^/]+)/.*\.pyi?$", "a built copy"),
        (r"/(?:_build/html|build/(?:classes|intermediates))/", "build output"),
        (r"/target/(?:debug|release|classes|test-classes)/", "build output"),
        (r"/(?:obj|bin)/(?:Debug|Release)/|/cmake-build-[^/]+/", "build output"),
        (r"\.(?:egg|dist)-info/|^/PKG-INFO$", "package metadata"),
        (r"\.(?:min|bundle)\.(?:[cm]?js|css)$|\.(?:[cm]?js|css|ts)\.map$", "a bundler's output"),
        (r"_pb2(?:_grpc)?\.pyi?$|_pb\.(?:js|d\.ts|ts|rb)$", "Protocol Buffers output"),
        (r"\.(?:pb|pb\.gw|grpc)\.(?:go|cc|c|h|swift)$", "Protocol Buffers output"),
        (r"[^/]\.(?:generated|gen|g|g\.i)\.\w+$|_generated\.(?:go|h|rs|ts)$", "named as generated"),
        (r"/zz_generated[^/]*\.go$", "named as generated"),
        (r"\.[Dd]esigner\.(?:cs|vb)$", "a form designer's output"),
        (r"\.tab\.[ch]$|/lex\.yy\.c$", "a parser generator's output"),
        (r"/(?:moc|qrc)_[^/]+\.cpp$", "Qt's output"),
        (r"/db/schema\.rb$", "Rails' dump of the schema"),
    ),
    "test": (
        (PYTHON_TEST_FILE, "named as a Python test"),
        (rf"[^/]\.(?:test|spec|e2e|e2e-spec|cy|test-d)\.{_SCRIPT}$", "named as a script's test"),
        (r"_test\.(?:go|sh|dart|exs)$|/tests\.rs$|\.bats$", "named as a test"),
        (rf"(?:[_-](?:test|tests|unittest)|/test[_-][^/]+)\.{_NATIVE}$", "named as a C test"),
        (r"/tests?\.(?:c|cc|cpp|cxx)$", "named as a C test"),
        (r"_test\.rb$|/spec/.*\.rb$", "named as a Ruby test"),
        (r"[a-z\d]Tests?\.(?:scala|groovy|cpp)$", "named as a test class"),
        (r"/src/(?:[a-z]\w*Test|testFixtures|it)/(?:java|kotlin)/", "in a test source set"),
        (r"\.(?:Test|Specs)/|Tests/", "in a test project"),
    ),
}

# Product code has such names too, so the text must show a sign of testing: the path's regex, the
# text's, and what they recognise.
TESTS_BY_TEXT = (
    (r"_test\.rs$", r"#!?\[[^\]]*test|\bassert\w*!", "named as a test"),
    (
        r"(?:_spec|/test_[^/]+)\.rb$",
        r"\b(?:describe|context|shared_|assert|RSpec|Minitest|def test)|Test(?:Case)?\b|_helper\b",
        "named as a Ruby test",
    ),
    (
        r"[a-z\d]Tests?\.(?:java|kt|cs|php|swift)$",
        r"(?i:unit\b|testng|kotest|mock|assert(?!ion\()|expect|[@\[]\w*test|\b(?:void|fun\w*) test)"
        r"|TestCase|Testing\b|\[(?:Fact|Theory)|(?:extends|:) [\w.\\]*(?:Test|Spec\b)"
        r"|\b(?:it|test|main)\(",
        "named as a test class",
    ),
)

# Regexes to search each comment line of a file's header with, its comment marks stripped.
_MADE = r"(?:(?:auto(?:matically)?|machine|mechanically|programmatically)[- ]?)?generated"
GENERATED_HEADERS = (
    r"(?:^|\s)@generated(?:\s|$)|^<auto-?generated",
    r"^Code generated\b",
    rf"(?i)^(?:\w+[:!]+ *)?this (?:\w+ )?(?:file|code|module|header|class) "
    rf"(?:is|was|has been) {_MADE}\b",
    rf"(?i)^(?:\w+[:!]+ *)?this is an? {_MADE} (?:\w+ )?(?:file|code)\b",
    rf"(?i)^(?:(?:file|code) )?{_MADE}\b.*\b(?:do not|don't) (?:edit|modify|change)\b",
    rf"(?i)^(?:do not|don't) (?:edit|modify)\b.*\b{_MADE}\b",
    r"^(?=[A-Z])(?i:(?:file )?(?:auto(?:matically)?[- ]?)?generated (?:automatically )?"
    r"(?:by|from|with|using))\b",
    r"^automatically generated by rust-bindgen",
    r"^A Bison parser, made by|^A lexical scanner generated by",
)
