"""Files that mapgen does not parse but that can name code: templates, settings, other languages."""

import re
from typing import Literal, NamedTuple

# A template has code between marks, and a view has it anywhere. So has a script, but that also
# defines names. Settings name code in their values.
Form = Literal["template", "view", "script", "settings"]


class Host(NamedTuple):
    form: Form
    families: tuple[str, ...]  # whose code it can name; none stands for all

    @property
    def is_view(self) -> bool:
        return self.form in ("template", "view")

    def can_name(self, family: str | None) -> bool:
        return not self.families or family in self.families


_EXTENSIONS: dict[tuple[Form, str], str] = {
    ("template", ""): "html htm xhtml tpl tmpl mustache hbs handlebars liquid",
    ("template", "python javascript"): "jinja jinja2 j2 njk djhtml mako pt",
    ("template", "javascript"): "ejs eta",
    ("template", "ruby javascript"): "erb",  # parsed too, but only for its Ruby calls
    ("template", "php javascript"): "twig blade.php phtml latte",
    ("template", "jvm javascript"): "jsp jspx jspf tag tagx ftl ftlh vm",
    ("template", "csharp javascript"): "aspx ascx master asax",
    ("template", "go javascript"): "gotmpl gohtml",
    ("view", "ruby"): "haml slim rabl",
    ("view", "javascript"): "pug jade",
    ("script", "ruby"): "ru",
    ("script", "javascript"): "astro marko coffee",
    ("script", "python c"): "pyx pxd pxi",
    ("script", "python"): "kv",
    ("script", "jvm"): "scala groovy gradle clj aj",
    ("script", "csharp"): "cshtml razor vb vbhtml fs",
    ("script", "c"): "s asm qml cu cuh y l yy cppm ixx ino",
    ("script", "c swift"): "m mm",
    ("script", "go"): "templ",
    ("settings", ""): "yaml yml toml json xml ini cfg conf properties",
    ("settings", "csharp"): "xaml axaml config",
    ("settings", "jvm"): "fxml tld factories imports",
    ("settings", "php"): "neon",
    ("settings", "python"): "zcml",
    ("settings", "c python"): "ui",
    ("settings", "swift"): "xib storyboard plist",
}
_BY_EXTENSION = {
    extension: Host(form, tuple(families.split()))
    for (form, families), extensions in _EXTENSIONS.items()
    for extension in extensions.split()
}
_TEMPLATE_CODE = r"""(?xs)
      \{\#.{,2000}?\#\} | <%(?:--|\#).{,2000}?%> | <!--.{,2000}?-->
    | \{\{-?[ ]?(?:--|!|/\*).{,2000}?\}\}
    | \{%-?[ ]*comment\b.{,20000}?endcomment | \{%-?[ ]*(?:end)?block\b[^%]{,200}
    | ( \{\{.{,2000}?\}\} | \{[%!].{,2000}?[%!]\} | <[%?].{,20000}?[%?]>
      | [$\#*]\{[^}]{,2000} | \{\$[^}]{,2000} | <[\#@][^>]{,2000} | \$[\w.]+ | @let[ ][^;]{,2000}
      | @[a-z ]{,20}\( (?>(?:[^()]|\((?>(?:[^()]|\([^()]{,500}\)){,500})\)){,2000}) )
    # An attribute that a framework evaluates.
    | \s(?:[(\[*@:]|On|v-|x-|ng-|th:|wire:|tal:|data-bind)[^\s=<>]{,80}=
      (?:"([^"]{,2000})"|'([^']{,2000})')"""
_BROWSER_CODE = r"""
    | <script\b[^<>]{,500}(?<!/)> ([^<]*+(?>(?:<(?!/?script)[^<]*+)*))
    | \son[a-z]{,30}=(?:"([^"]{,2000})"|'([^']{,2000})')"""
_TOKEN_LENGTH = 40
_COMMENT_LINE = r"(?m)^[ \t]*+(?://|/?\*|-#|#(?![\w{])|;|<!--).*"
_VIEW_COMMENT = r"(?m)^([ \t]*+)(?:/|- ?#).*(?:\n\1[ \t].*)*"  # with the lines nested in it


def host_of(path: str) -> Host | None:
    folder, _, name = path.lower().rpartition("/")
    if folder.endswith("meta-inf/services"):
        return Host("settings", ("jvm",))
    stem, dot, extension = name.rpartition(".")
    host = _BY_EXTENSION.get("blade.php" if stem.endswith(".blade") else extension)
    # Mails and feeds are templates under their own format's extension.
    if "/templates/" in f"/{folder}/" and extension in ("txt", "xml", "md", "eml"):
        return Host("template", ())
    return host if dot else None


def code_in(form: Form, text: str, *, for_browser: bool = True) -> str:
    """The text without its prose and comments. What stays keeps its line.

    `for_browser` keeps a page's scripts and handlers too.
    """
    if form != "template":
        return blanked(_VIEW_COMMENT if form == "view" else _COMMENT_LINE, text)
    kept, end = [], 0
    for found in re.finditer(_TEMPLATE_CODE + _BROWSER_CODE * for_browser, text):
        if group := found.lastindex:
            kept += ["\n" * text.count("\n", end, found.start(group)) or " ; ", found[group]]
            end = found.end(group)
    return blanked(r"(?m)(?:^|; )[ \t]*//.*", "".join(kept))


def blanked(pattern: str, text: str) -> str:
    return re.sub(pattern, lambda found: "\n" * found[0].count("\n"), text)


def template_names(name: str, family: str | None) -> list[str]:
    """The templates of Java and PHP also write `order.total` for `getTotal()`."""
    getter = re.fullmatch(r"(?:get|is|has)([A-Z])(\w*)", name) if family in ("jvm", "php") else None
    return [name, getter[1].lower() + getter[2]] if getter else [name]


def host_token(word: str) -> str:
    """How the full-text index has a word of a host's code. No field of a card starts with `w`."""
    return "w" + word.replace("_", "").rstrip("?!").lower()[:_TOKEN_LENGTH]
