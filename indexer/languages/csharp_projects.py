"""The namespaces that a C# project imports into all of its files."""

import re
from functools import cache

from indexer.languages.layout import Layout, ModuleFinder, ancestors, join

_SHARED_SETTINGS = ("Directory.Build.props", "Directory.Build.targets")
# The first two branches pass over what may not hold.
_USING = re.compile(
    r"(?s)<!--.*?(?:-->|\Z)|<ItemGroup\s+Condition=.*?(?:</ItemGroup>|\Z)"
    r'|<Using\s+Include="([\w.;]+)"(?![^>]*\b(?:Alias|Static|Condition)=)'
)


class CSharpFinder(ModuleFinder):
    preamble = "usings:"

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self._usings = cache(self._usings_in)

    def find(self, importer: str, specifier: str) -> str | None:
        if specifier != self.preamble:
            return None
        return (
            " ".join(one for folder in ancestors(importer) for one in self._usings(folder)) or None
        )

    def _usings_in(self, folder: str) -> list[str]:
        projects = self.layout.projects.get(("csharp", folder), [])
        texts = map(self.layout.read, [*projects, *(join(folder, one) for one in _SHARED_SETTINGS)])
        listed = (found for text in texts for found in _USING.findall(text))
        return [name for names in listed for name in names.split(";") if name]
