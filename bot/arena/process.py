"""A bot's process: lines in, one line out by a deadline, and nothing left running."""

from __future__ import annotations

import contextlib
import os
import selectors
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from bot.arena.game import Fault
from bot.errors import ResourceError

MAX_UNREAD_BYTES = 4096  # on stdout; a reply is a dozen bytes, so more than this is a flood
MAX_STDERR_BYTES = 1 << 20
EXIT_GRACE_SECONDS = 0.1
_WARDEN_SECONDS = 60.0
_WARDEN = Path(__file__).with_name("warden.py")


class BotProcess:
    """A shell command that starts at the first `ask`, so that its start-up is on the clock."""

    def __init__(self, command: str, cwd: str | None = None) -> None:
        if os.name != "posix":
            raise ResourceError("commands can be refereed only on Linux, macOS or WSL")
        self._control, theirs = socket.socketpair()
        with theirs:
            self._warden = subprocess.Popen(
                [sys.executable, "-I", "-S", str(_WARDEN), str(theirs.fileno()), command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=cwd,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        assert self._warden.stdin and self._warden.stdout and self._warden.stderr
        self._stdin, self._stdout = self._warden.stdin, self._warden.stdout
        self._stderr = self._warden.stderr
        os.set_blocking(self._stdin.fileno(), False)
        self._started = False
        self._unsent = b""
        self._unread = b""
        self._log = bytearray()
        # A thread, because a bot may log while its opponent thinks and must never block on it.
        self._logger = threading.Thread(target=self._keep_stderr, daemon=True)
        self._logger.start()
        if self._hear_warden(_WARDEN_SECONDS) != b"r":
            self.close()
            raise ResourceError(f"could not prepare to run {command!r}: {self.stderr[-200:]}")

    @property
    def stderr(self) -> str:
        """The end of what the bot wrote to stderr."""
        return self._log[-MAX_STDERR_BYTES:].decode("utf-8", "replace")

    def tell(self, lines: list[str]) -> None:
        """Send what the pipe takes now. The rest follows during `ask`."""
        self._unsent += "".join(line + "\n" for line in lines).encode()
        try:
            self._unsent = self._unsent[os.write(self._stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""  # a dead bot shows on its stdout

    def ask(self, lines: list[str], seconds: float) -> str:
        """Send the lines and return the bot's next line, or raise Fault."""
        deadline = time.perf_counter() + seconds
        if not self._started:
            self._started = True
            self._control.sendall(b"g")
        self.tell(lines)
        while b"\n" not in self._unread:
            left = deadline - time.perf_counter()
            if left <= 0:
                raise Fault("timeout", f"no reply within {seconds * 1000:.0f} ms")
            if self._await_output(left):
                self._read()
            elif self._unsent:
                self.tell([])
        line, _, self._unread = self._unread.partition(b"\n")
        return line.removesuffix(b"\r").decode("utf-8", "replace")

    def close(self) -> None:
        """Close the bot's stdin, give it a moment to leave, then end it and its descendants."""
        self._stdin.close()
        try:
            if self._started:
                self._hear_warden(EXIT_GRACE_SECONDS)
        finally:
            self._control.close()
        try:
            self._warden.wait(_WARDEN_SECONDS)
        except subprocess.TimeoutExpired:
            self._warden.kill()
            self._warden.wait()
        self._stdout.close()
        self._logger.join(1)

    def _await_output(self, seconds: float) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self._stdout, selectors.EVENT_READ)
            if self._unsent:
                selector.register(self._stdin, selectors.EVENT_WRITE)
            return any(key.fileobj is self._stdout for key, _ in selector.select(seconds))

    def _read(self) -> None:
        chunk = os.read(self._stdout.fileno(), MAX_UNREAD_BYTES + 1)
        if not chunk:
            if not self._unread:
                raise Fault("crash", self._how_it_ended())
            chunk = b"\n"  # the end of the stream also ends a line
        self._unread += chunk
        if len(self._unread) > MAX_UNREAD_BYTES:
            raise Fault("flood", f"wrote over {MAX_UNREAD_BYTES} bytes in place of a reply")

    def _how_it_ended(self) -> str:
        status = self._hear_warden(1.0)
        if not status:
            return "closed its stdout without a reply"
        if int(status) < 0:
            return f"was killed by signal {-int(status)}"
        return f"exited with status {int(status)}"

    def _hear_warden(self, seconds: float) -> bytes:
        self._control.settimeout(seconds)
        with contextlib.suppress(OSError):
            return self._control.recv(16)
        return b""

    def _keep_stderr(self) -> None:
        with self._stderr:
            while chunk := self._stderr.read(1 << 16):
                self._log += chunk
                if len(self._log) > 2 * MAX_STDERR_BYTES:
                    del self._log[:-MAX_STDERR_BYTES]
