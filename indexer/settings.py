"""The optional `mapgen.toml` at the root: its keys, their defaults and their validation."""

import os
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from indexer.errors import MapgenError
from indexer.model import ROLES, Role

SETTINGS_FILE = "mapgen.toml"


class Settings(NamedTuple):
    """What a repository asks of mapgen. Patterns are written as in `.gitignore`."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    roles: tuple[tuple[Role, tuple[str, ...]], ...] = ()
    max_file_bytes: int = 2_000_000
    encoding: str = "utf-8"
    budget: int = 2000


def load_settings(root: str) -> Settings:
    """The settings of the repository at `root`, or the defaults when it has none."""
    path = os.path.join(root, SETTINGS_FILE)
    if not os.path.lexists(path):
        return Settings()
    if not os.path.realpath(path).startswith(os.path.join(os.path.realpath(root), "")):
        raise _error("it is a link that leaves the repository; replace it with a copy")
    if not os.path.isfile(path):
        raise _error("it is not a regular file; replace or remove it")
    table = _read_toml(path)
    _check_keys(table, _PARSERS)
    return Settings(**{key: _PARSERS[key](key, value) for key, value in table.items()})


def _error(message: str) -> MapgenError:
    return MapgenError(f"{SETTINGS_FILE}: {message}")


def _read_toml(path: str) -> dict[str, Any]:
    import tomli
    import webencodings

    try:
        with open(path, "rb") as file:
            return tomli.loads(webencodings.decode(file.read(), "utf-8", "strict")[0])
    except OSError as error:
        raise _error(f"cannot be read ({error.strerror}); check its permissions") from error
    except UnicodeDecodeError as error:
        raise _error(f"byte {error.start + 1} does not decode; save the file as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise _error(f"not valid TOML: {error}; mend the syntax there") from error


def _check_keys(table: dict[str, Any], known: Collection[str], prefix: str = "") -> None:
    for key in table:
        if prefix and key in _PARSERS:
            raise _error(f"{key} stands below [{prefix[:-1]}]; move it above that line")
        if key not in known:
            import difflib

            (nearest,) = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0)
            raise _error(
                f"unknown key {prefix + key!r}; did you mean {prefix + nearest!r}? "
                f"The keys are {', '.join(known)}"
            )


def _patterns(key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise _error(f'{key} must be a list of patterns, not {value!r}; write it like ["docs/"]')
    return tuple(value)


def _positive(key: str, value: object) -> int:
    if type(value) is not int or value < 1:
        default = Settings._field_defaults[key]
        raise _error(f"{key} must be a whole number above 0, not {value!r}; try {default}")
    return value


def _encoding(key: str, value: object) -> str:
    import webencodings

    encoding = webencodings.lookup(value) if isinstance(value, str) else None
    if encoding is None or encoding.name == "replacement":
        raise _error(
            f'{key} {value!r} is not supported; use a web label such as "gbk", "shift_jis" or '
            '"windows-1252"'
        )
    return str(encoding.name)


def _roles(key: str, value: object) -> tuple[tuple[Role, tuple[str, ...]], ...]:
    if not isinstance(value, dict):
        raise _error(f'{key} must be a table; write [{key}] and below it, say, test = ["qa/"]')
    _check_keys(value, ROLES, f"{key}.")
    return tuple((role, _patterns(f"{key}.{role}", patterns)) for role, patterns in value.items())


_PARSERS: dict[str, Callable[[str, object], Any]] = {
    "include": _patterns,
    "exclude": _patterns,
    "roles": _roles,
    "max_file_bytes": _positive,
    "encoding": _encoding,
    "budget": _positive,
}
