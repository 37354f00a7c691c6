"""Python processes of our own, for work that holds the GIL or cannot be interrupted.

multiprocessing would not do: without fork, it runs the user's script again in every child.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import explorer
from explorer.model.base.errors import WordscopeError
from explorer.model.base.files import writing
from explorer.model.base.language import _
from explorer.model.base.paths import cache_folder

_WATCH_SECONDS = 0.02

Request = TypeVar("Request")
Answer = TypeVar("Answer")


class Child:
    """A Python subprocess, run with the given arguments. The caller must close it."""

    def __init__(self, arguments: Sequence[str], stdin: IO[bytes] | int, **variables: str) -> None:
        search_path = [
            str(Path(explorer.__file__).parents[1]),
            *filter(None, [os.getenv("PYTHONPATH")]),
        ]
        environment = {"NUMBA_CACHE_DIR": str(cache_folder() / "kernels"), **os.environ}
        environment |= {"PYTHONPATH": os.pathsep.join(search_path), **variables}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def output(self) -> bytes | None:
        """Wait a moment, and return all of its stdout, or None if it is still running."""
        try:
            return self.process.communicate(timeout=_WATCH_SECONDS)[0]
        except subprocess.TimeoutExpired:
            return None

    def memory(self) -> int:
        """Return the resident memory of the process, in bytes.

        On Windows, a virtual environment's Python starts the real one as its child, so there the
        children count too. Elsewhere the only child is a console host, whose size Wine misreports.
        """
        import psutil

        with suppress(psutil.Error):  # it has just ended
            process = psutil.Process(self.process.pid)
            children = process.children() if sys.prefix != sys.base_prefix else []
            return sum(member.memory_info().rss for member in [process, *children])
        return 0

    def last_words(self) -> str:
        """End the process, and return the last line of its stderr, or else its exit status."""
        self._end()
        self._errors.seek(0)
        line = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return line[:200] or str(self.process.returncode)

    def close(self) -> None:
        self._end()
        for file in filter(None, [self.process.stdin, self.process.stdout, self._errors]):
            with suppress(OSError):  # closing flushes what the process never read
                file.close()

    def _end(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def running_script(script: str, data: bytes) -> Iterator[Child]:
    """Run a script with `data` as its stdin, and end it on leaving."""
    with ExitStack() as stack:
        with writing(Path(tempfile.gettempdir())):
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(data)
            file.seek(0)
        try:
            child = stack.enter_context(closing(Child([script], file)))
        except OSError as error:
            message = _("Cannot start {program}: {reason}. A virus scanner may be blocking it.")
            reason = error.strerror or error
            raise WordscopeError(message.format(program=sys.executable, reason=reason)) from error
        yield child


class WorkerError(Exception):
    """A worker could not start, or ended before it had answered."""


class Worker(Generic[Request, Answer]):
    """A process that answers requests in order, with the function that `make` returns there.

    It ends when its input does, and so with its parent, however that ends.
    """

    def __init__(self, make: Callable[[], Callable[[Request], Answer]]) -> None:
        program = f"from {__name__} import serve; serve()"
        try:
            # Importing numpy would otherwise reserve a thread and a buffer for every core.
            self._child = Child(["-c", program], subprocess.PIPE, OPENBLAS_NUM_THREADS="1")
        except OSError as error:
            raise WorkerError(error.strerror) from error
        # Windows cannot poll a pipe, so a thread waits at it.
        self._thread = ThreadPoolExecutor(1, "worker")
        self._asked = 0
        self._answered = 0
        self.ask(make)  # type: ignore[arg-type]

    @property
    def backlog(self) -> int:
        return self._asked - self._answered

    def ask(self, request: Request) -> Future[Answer]:
        self._asked += 1
        return self._thread.submit(self._exchange, request)

    def close(self) -> None:
        self._child.process.kill()
        self._thread.shutdown(cancel_futures=True)
        self._child.close()

    def _exchange(self, request: Request) -> Answer:
        process = self._child.process
        assert process.stdin and process.stdout
        try:
            _send(request, process.stdin)
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerError(self._child.last_words()) from error
        self._answered += 1
        return answer


def _send(message: Any, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """Answer pickled requests from stdin until it closes. This is a `Worker`'s main loop."""
    output = sys.stdout.buffer
    sys.stdout = sys.stderr
    answer = pickle.load(sys.stdin.buffer)()
    _send(None, output)
    with suppress(EOFError):
        while True:
            _send(answer(pickle.load(sys.stdin.buffer)), output)
