"""Compression of the cache's blobs. zlib's fastest level would take a fiftieth of a build."""

import lz4.frame

from indexer.store.cache import StaleCacheError


def compressed(data: bytes) -> bytes:
    packed: bytes = lz4.frame.compress(data, content_checksum=True, store_size=False)
    return packed


def expanded(packed: bytes) -> bytes:
    try:
        data: bytes = lz4.frame.decompress(packed)
    except RuntimeError as error:
        raise StaleCacheError("part of it is damaged") from error
    return data
