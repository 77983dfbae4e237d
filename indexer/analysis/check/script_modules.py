"""What gives a JavaScript import a meaning that the resolver does not know of."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cache, cached_property

from indexer.analysis.change.tree import Tree
from indexer.analysis.change.version import whole_name
from indexer.languages.javascript_imports import files_for
from indexer.languages.layout import ancestors
from indexer.scan.data import is_data

# Other words after a dot are part of a script's name, as in `user.service`.
_LOADED_OR_GENERATED = re.compile(
    r"[?!]|/\.\w+/|/\$\w+$|/\+types/|\.(?:s?css|sass|less|styl|json[5c]?|ya?ml|toml|xml|html|mdx?"
    r"|txt|graphql|gql|wasm|node|avif|otf|eot|mp[34]|webm|wav|pdf|gen|generated)$"
)
_SCRIPT = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)$")
_DECLARED = re.compile(r"""\bdeclare\s+module\s+["']([^"'\n]+)["']""")
_TOOL_CONFIG = re.compile(
    r"(?:^|/)(?:(?:[^/]*\.conf(?:ig)?\b|webpack|config-overrides|\.\w+/(?:main|config))[^/]*"
    r"\.[cm]?[jt]s|\.babelrc[^/]*|package\.json)$"
)
# As a key, or at the start of a pattern: `'@'`, `"@/env"`, `^@/(.*)$`, `/^~\//`.
_ALIAS = re.compile(r"""(?<=["'`^])[@~](?=["'`/\\])(?:\\?/[\w.-]+)*""")


def is_asset(specifier: str) -> bool:
    """A loader or a generator may make it out of anything."""
    return is_data(specifier) or bool(_LOADED_OR_GENERATED.search(specifier.lstrip(".")))


class ScriptModules:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._folders_with = cache(self._find_folders_with)

    def may_provide(self, specifier: str) -> bool:
        return self.is_declared(specifier) or self._may_be_aliased(specifier)

    def is_declared(self, specifier: str) -> bool:
        """A shim for all `*.vue` gives the type of the files, and stands in for none."""
        is_script = _SCRIPT.search(specifier)
        patterns = (one for one in self._declared if not (is_script and one.startswith("*")))
        return any(fnmatchcase(specifier, pattern) for pattern in patterns)

    def is_configured(self, alias: str) -> bool:
        """Whether a tool's configuration has it, as a string or a key."""
        spelled = re.compile(rf"""["'`^\s{{]{re.escape(alias)}["'`/\\:]""").search
        return any(spelled(self._tree.read(path)) for path in self._aliases)

    def _may_be_aliased(self, specifier: str) -> bool:
        """A tool's configuration is code, so only its words can tell where an alias leads."""
        sign, _, rest = specifier.partition("/")
        longer = {one for aliases in self._aliases.values() for one in aliases} - {sign}
        if not longer.isdisjoint((specifier, *ancestors(specifier))):
            return True
        configs = [path for path, aliases in self._aliases.items() if sign in aliases]
        return any(
            self._names_folder(config, folder)
            for config in configs
            for folder in self._folders_with(rest)
        )

    def _find_folders_with(self, stem: str) -> set[str]:
        """The folders from which the stem leads to a file."""
        endings = tuple(f"/{one}" for one in files_for(stem))
        paths = [f"/{path}" for path in self._tree.files if f"/{path}".endswith(endings)]
        return {path.removesuffix(end) for path in paths for end in endings if path.endswith(end)}

    def _names_folder(self, config: str, folder: str) -> bool:
        way = posixpath.relpath(folder or "/", posixpath.dirname(f"/{config}")).split("/")
        text = self._tree.read(config)
        return all(whole_name(step).search(text) for step in way if step.strip("."))

    @cached_property
    def _declared(self) -> set[str]:
        texts = map(self._tree.read, self._tree.of_family("javascript"))
        return {one for text in texts if "declare " in text for one in _DECLARED.findall(text)}

    @cached_property
    def _aliases(self) -> dict[str, set[str]]:
        """By the file that sets them."""
        configs = filter(_TOOL_CONFIG.search, self._tree.files)
        return {
            path: {one.replace("\\", "") for one in _ALIAS.findall(self._tree.read(path))}
            for path in configs
        }
