"""From a path that a person gives to a file or a folder of the index."""

from indexer.analysis.limits import NEAREST
from indexer.analysis.lookup import MAX_ECHO, files_ending
from indexer.errors import NotFoundError
from indexer.scan.paths import parent_folders
from indexer.store.graph import Graph


def known_place(graph: Graph, path: str) -> str:
    """A file's path, or a folder's with `/` after it. The end of one file's path will do."""
    if not path or graph.file_row(path):
        return path
    if any(one.startswith(f"{path}/") for one in graph.paths(f"{path}/")):
        return f"{path}/"
    files = files_ending(graph, path)
    if len(files) == 1:
        return files[0]
    name = path.rpartition("/")[2]
    around = {one for file in graph.paths(name) for one in (*parent_folders(file), file)}
    named = (one for one in around if one.rstrip("/").rpartition("/")[2].startswith(name))
    nearest = sorted(files or named, key=lambda one: (one.count("/"), one))[:NEAREST]
    problem = "several files end so" if files else "no such file or folder in the index"
    raise NotFoundError(f"{path[:MAX_ECHO]}: {problem}", tuple(nearest))
