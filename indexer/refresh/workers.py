"""Runs one job over many files in worker processes, and survives a file that kills one."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from types import GenericAlias
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from msgspec import msgpack

from indexer.errors import MapgenError
from indexer.extract.file import allow_recursion

# A worker that spends more CPU time on one file is ended, and the file is skipped.
MAX_SECONDS = 30
# Each worker needs this many files to pay for its start.
FILES_PER_WORKER = 32
MAX_BATCH = 48
_IDLE = -1
_OUT_OF_TIME = 0 if sys.platform == "win32" else -signal.SIGPROF

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Item_contra = TypeVar("_Item_contra", contravariant=True)
_Result_co = TypeVar("_Result_co", covariant=True)


class Job(Protocol[_Item_contra, _Result_co]):
    """Picklable until it is first called."""

    # Results travel as MessagePack, which is several times faster than pickle but needs the type.
    result_type: ClassVar[Any]

    def __call__(self, item: _Item_contra, /) -> _Result_co: ...

    def failed(self, item: _Item_contra, /) -> _Result_co:
        """The result for an item that crashed or hung its worker."""


def usable_cores() -> int:
    """The cores that this process may run on, within its container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/cpu.max", encoding="ascii") as file:
        quota, period = map(int, file.read().split())
        return min(cores or 1, -(-quota // period))
    return cores or 1


def start_method() -> str:
    """Forking is much faster, but safe only on Linux and with no other thread."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    return "fork" if can_fork and chosen != "spawn" else "spawn"


def run_here(job: Job[_Item, _Result], items: Sequence[_Item]) -> Generator[_Result, None, None]:
    allow_recursion()
    return (_without_collections(job, item) for item in items)


def run(
    job: Job[_Item, _Result], items: Sequence[_Item], jobs: int
) -> Generator[_Result, None, None]:
    """The job's results, in the order of the items. Close the iterator to end the workers.

    Items must be small, such as paths: sending waits on a pipe that a busy worker does not read.
    """
    if multiprocessing.current_process().daemon:  # it may have no children
        yield from run_here(job, items)
        return
    pool = _Pool(job, items, min(jobs, -(-len(items) // FILES_PER_WORKER)))
    try:
        for position in range(len(items)):
            while position not in pool.results:
                pool.advance()
            yield pool.results.pop(position)
    finally:
        pool.close()


class _Worker:
    def __init__(self, job: Job[Any, Any], others: list[Connection]) -> None:
        context: Any = multiprocessing.get_context(start_method())
        self.pipe, theirs = context.Pipe()
        self.at = context.RawValue("q", _IDLE)  # the item that it is working on
        self.batches: deque[list[int]] = deque()
        inherited = [self.pipe, *others] if context.get_start_method() == "fork" else []
        arguments = job, theirs, self.at, inherited, MAX_SECONDS
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        with _interrupts_held():
            self.process.start()
        theirs.close()

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class _Pool(Generic[_Item, _Result]):
    def __init__(self, job: Job[_Item, _Result], items: Sequence[_Item], size: int) -> None:
        self._job = job
        self._items = items
        self._size = size
        self._decoder = msgpack.Decoder(GenericAlias(list, job.result_type))
        self._waiting = deque(range(len(items)))
        self._suspects: set[int] = set()
        self._workers: dict[Any, _Worker] = {}
        self.results: dict[int, _Result] = {}

    def advance(self) -> None:
        while self._waiting and len(self._workers) < self._size:
            worker = _Worker(self._job, list(self._workers))
            self._workers[worker.pipe] = worker
        for worker in self._workers.values():
            self._feed(worker)
        for pipe in wait(list(self._workers)):
            self._receive(self._workers[pipe])

    def _feed(self, worker: _Worker) -> None:
        """Two batches at a time, so that it never waits; smaller ones towards the end."""
        while self._waiting and len(worker.batches) < 2:
            size = max(1, min(MAX_BATCH, len(self._waiting) // (4 * self._size)))
            batch = [self._waiting.popleft() for _ in range(size)]
            worker.batches.append(batch)
            with suppress(OSError):  # it died, which reading from it will show
                worker.pipe.send([(position, self._items[position]) for position in batch])

    def _receive(self, worker: _Worker) -> None:
        try:
            results = worker.pipe.recv()
        except (EOFError, OSError):
            self._replace(worker)
            return
        if isinstance(results, Exception):
            raise results
        self.results.update(
            zip(worker.batches.popleft(), self._decoder.decode(results), strict=True)
        )

    def _replace(self, worker: _Worker) -> None:
        del self._workers[worker.pipe]
        worker.end()
        culprit = worker.at.value
        if culprit == _IDLE:
            raise MapgenError("a worker process died while idle; check the memory, and try again")
        undone = [position for batch in worker.batches for position in batch]
        # The system may have ended the worker for want of memory, so one death proves nothing.
        if culprit in self._suspects or worker.process.exitcode == _OUT_OF_TIME:
            self.results[culprit] = self._job.failed(self._items[culprit])
            undone.remove(culprit)
        self._suspects.add(culprit)
        self._waiting.extendleft(reversed(undone))

    def close(self) -> None:
        for worker in self._workers.values():
            worker.end()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A new worker inherits this, and so lives to the line where it ignores Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(
    job: Job[Any, Any], pipe: Connection, at: Any, inherited: list[Connection], seconds: float
) -> None:
    for other in inherited:
        other.close()  # or this worker would not notice that its parent is gone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    allow_recursion()
    gc.disable()
    with suppress(EOFError, ConnectionError):
        while True:
            results = []
            for position, item in pipe.recv():
                at.value = position
                _end_after(seconds)
                try:
                    results.append(_without_collections(job, item))
                except Exception as error:
                    pipe.send(error)
                    return
            _end_after(0)
            at.value = _IDLE
            pipe.send(msgpack.encode(results))


def _end_after(seconds: float) -> None:
    """The signal has no handler, so it also ends a loop inside the parser. 0 calls it off."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _without_collections(job: Job[_Item, _Result], item: _Item) -> _Result:
    """A file makes many thousands of short-lived objects; scanning them would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return job(item)
    finally:
        if was_enabled:
            gc.enable()
