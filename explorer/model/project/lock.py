"""The claim that lets only one window write to a project."""

import errno
import socket
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

_UNSUPPORTED = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL}


class ProjectLock:
    """A project's write lock: the system's file lock, or an owner file where there is none.

    Some network shares have no locks.
    """

    def __init__(self, folder: Path) -> None:
        self._lock = FileLock(folder / ".lock", timeout=0, thread_local=False)
        self._note = folder / ".owner"
        self._has_noted = False

    def acquire(self) -> bool:
        """Try to take the lock, and return whether the project was free."""
        try:
            self._lock.acquire()
        except Timeout:
            return False
        except (OSError, NotImplementedError) as error:
            if getattr(error, "errno", errno.ENOSYS) not in _UNSUPPORTED:
                raise
            return self._note_owner()
        return True

    def release(self) -> None:
        self._lock.release()
        if self._has_noted:
            self._has_noted = False
            with suppress(OSError):
                self._note.unlink()

    def _note_owner(self) -> bool:
        """Claim the project with an owner file, and return whether it was free.

        Only a live process on this computer counts as an owner, so that a crash locks nobody out.
        """
        with suppress(OSError, ValueError, psutil.Error):
            owner = self._note.read_text("utf-8")
            if owner == _name_of(psutil.Process(int(owner.rpartition(" ")[2]))):
                return False
        self._note.unlink(missing_ok=True)  # it may be a link that leads outside the project
        self._note.write_text(_name_of(psutil.Process()), "utf-8")
        self._has_noted = True
        return True


def _name_of(process: psutil.Process) -> str:
    return f"{socket.gethostname()} {process.create_time():.0f} {process.pid}"
