"""Go's import paths: each go.mod of the tree names a module, whose packages are its folders."""

import re
from functools import cached_property

from indexer.languages.layout import ModuleFinder, ancestors, join, nearest

_MODULE = re.compile(r"""^\s*module[\s(]+["`]?([^\s"`]+)""", re.MULTILINE)
_LOCAL_REPLACEMENT = re.compile(r"""([^\s"]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.\.?(?:/[^\s"]*)?)""")
_COMMENT = re.compile(r"//.*")
_MAJOR_VERSION = re.compile(r"[/.]v\d+$")
_DECORATION = re.compile(r"^go-|[-.]go$")
_REQUIRED = re.compile(r"""([^\s"(]+)"?[ \t]+v\d""")
# Those that have packages inside. A module may be named like one of them.
_STANDARD = """
    archive compress container crypto database debug encoding go hash html image index io log math
    mime net os path regexp runtime sync syscall testing text time unicode
"""
_STANDARD_FOLDERS = frozenset(_STANDARD.split())


def module_path(manifest: str) -> str | None:
    """The name that the text of a go.mod gives its module."""
    return next(iter(_MODULE.findall(_COMMENT.sub("", manifest))), None)


def usual_name(specifier: str) -> str:
    """What the package at an import path is called by convention."""
    return _DECORATION.sub("", _MAJOR_VERSION.sub("", specifier).rpartition("/")[2])


class GoFinder(ModuleFinder):
    def find(self, importer: str, specifier: str) -> str | None:
        if specifier.startswith("."):
            candidates = [join(importer, "..", specifier)]
        else:
            candidates = self._in_modules(importer, specifier)
            candidates += [join(above, "vendor", specifier) for above in ancestors(importer)]
            if not self._modules:
                candidates += self._without_modules(importer, specifier)
        return next((f"{folder}/" for folder in candidates if folder in self._packages), None)

    def own_places(self, importer: str, specifier: str) -> list[str]:
        if specifier.partition("/")[0] in _STANDARD_FOLDERS:
            return []
        is_own = any(path in self._modules for path in (specifier, *ancestors(specifier)) if path)
        return self._in_modules(importer, specifier)[:1] if is_own else []

    def is_dependency(self, specifier: str) -> bool:
        """A module that is required on its own may have a path below that of the tree's."""
        for path in filter(None, (specifier, *ancestors(specifier))):
            if path in self._modules or path in self._required:
                return path not in self._modules
        return False

    def _in_modules(self, importer: str, specifier: str) -> list[str]:
        """Where each module that the path starts with would keep it, the longest first."""
        return [
            join(manifest, "..", specifier.removeprefix(module).lstrip("/"))
            for module in (specifier, *ancestors(specifier))
            if (manifest := nearest(self._modules.get(module, ()), importer))
        ]

    def _without_modules(self, importer: str, specifier: str) -> list[str]:
        """A GOPATH holds the whole import path; a checkout from one holds its tail."""
        whole = [join(above, "src", specifier) for above in ancestors(importer)]
        host, *rest = specifier.split("/")
        return [*whole, specifier, "/".join(rest[2:])] if "." in host and rest[2:] else whole

    @cached_property
    def _packages(self) -> set[str]:
        return {path.rpartition("/")[0] for path in self.layout.paths if path.endswith(".go")}

    @cached_property
    def _required(self) -> set[str]:
        texts = (_COMMENT.sub("", self.layout.read(one)) for one in self.layout.named("go.mod"))
        return {path for text in texts for path in _REQUIRED.findall(text)}

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """Module path to go.mod files. Every module of the tree counts, as in a workspace."""
        modules: dict[str, list[str]] = {}
        for path in (*self.layout.named("go.mod"), *self.layout.named("go.work")):
            text = _COMMENT.sub("", self.layout.read(path))
            if name := module_path(text):
                # The standard library's import paths have no prefix.
                modules.setdefault("" if name == "std" else name, []).append(path)
            for name, folder in _LOCAL_REPLACEMENT.findall(text):
                modules.setdefault(name, []).append(join(path, "..", folder, "go.mod"))
        return modules
