"""Runs a command in surroundings that a shell cannot set up, and prints what became of it.

Usage: observe.py output KIND COMMAND...
       observe.py signal NAME process|group MOMENT COMMAND...
       observe.py terminal SCENE COMMAND...
       observe.py count NAME MOMENT    (the job for `signal`)
"""

import fcntl
import hashlib
import os
import signal
import socket
import struct
import subprocess
import sys
import termios
import time
import tty
from collections.abc import Callable
from pathlib import Path

# Tells the counting job that no more signals will come. It arrives after any that came before it.
LAST_SIGNAL = signal.SIGRTMIN + 5


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.005)


def shell_status(code: int) -> int:
    return 128 - code if code < 0 else code


def read_to_end(descriptor: int, size: int = 65536) -> bytes:
    received = b""
    try:
        while piece := os.read(descriptor, size):
            received += piece
    except OSError:
        pass  # A terminal ends with EIO.
    return received


def open_output(kind: str) -> tuple[int | None, int]:
    """Our end, if there is one to read, and the command's."""
    if kind in ("file", "closed"):
        return None, os.open("stdout", os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    if kind == "full":
        return None, os.open("/dev/full", os.O_WRONLY)
    if kind == "read-only":
        return None, os.open("/dev/null", os.O_RDONLY)
    if kind == "socket":
        first, second = socket.socketpair()
        return first.detach(), second.detach()
    ours, theirs = os.openpty() if "terminal" in kind else os.pipe()
    if kind == "terminal":
        tty.setraw(theirs)
    if kind == "small pipe":
        fcntl.fcntl(theirs, fcntl.F_SETPIPE_SZ, 4096)
    if kind.startswith("abandoned"):
        os.close(ours)
        return None, theirs
    return ours, theirs


def observe_output(kind: str, command: list[str]) -> None:
    ours, theirs = open_output(kind)
    close_stdout = (lambda: os.close(1)) if kind == "closed" else None
    process = subprocess.Popen(command, stdout=theirs, preexec_fn=close_stdout)
    os.close(theirs)
    received = b"" if ours is None else read_to_end(ours, 1000 if kind == "small pipe" else 65536)
    print(shell_status(process.wait()))
    if kind == "file":
        received = Path("stdout").read_bytes()
    print(hashlib.sha256(received).hexdigest())


def count_signals(name: str, moment: str) -> None:
    wanted = {signal.Signals["SIG" + name], LAST_SIGNAL}
    signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
    if moment == "blocked":
        os.set_blocking(1, False)
        try:
            while True:
                os.write(1, bytes(4096))
        except BlockingIOError:
            pass
    if moment == "closed":
        os.closerange(0, 3)
    if moment == "own group" and os.getpgrp() != os.getpid():
        os.setpgid(0, 0)
    Path("count").write_text("0")
    count = 0
    while signal.sigwait(wanted) != LAST_SIGNAL:
        count += 1
        Path("count").write_text(str(count))


def observe_signal(name: str, target: str, moment: str, command: list[str]) -> None:
    count = Path("count")
    count.unlink(missing_ok=True)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, process_group=0)
    until(count.exists)
    send = os.killpg if target == "group" else os.kill
    for sent in (1, 2, 3):
        send(process.pid, signal.Signals["SIG" + name])
        until(lambda sent=sent: int(count.read_text() or 0) >= sent)
    process.send_signal(LAST_SIGNAL)
    process.communicate()
    print(shell_status(process.returncode), count.read_text())


def observe_terminal(scene: str, command: list[str]) -> None:
    """As a shell with job control does: the command is the foreground job of a terminal."""
    master, terminal = os.openpty()

    def resize(rows: int, columns: int) -> None:
        fcntl.ioctl(master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def enter_foreground() -> None:
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        os.tcsetpgrp(0, os.getpid())
        signal.signal(signal.SIGTTOU, signal.SIG_DFL)

    resize(30, 100)
    modes = termios.tcgetattr(terminal)
    os.setsid()
    fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGHUP, lambda *_: None)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(command, process_group=0, preexec_fn=enter_foreground, **streams)
    until(Path("ready").exists)
    if scene == "resize":
        resize(50, 132)
    elif scene == "suspend":
        os.write(master, b"\x1a")
        print("stopped" if os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]) else "ended")
        os.killpg(process.pid, signal.SIGCONT)
        os.write(master, b"on\r")
    else:
        os.write(master, {"interrupt": b"\x03", "type": b"secrex\x7ft\r"}[scene])
    print(process.wait(), "same modes" if termios.tcgetattr(terminal) == modes else "other modes")


match sys.argv[1:]:
    case ["output", kind, *command]:
        observe_output(kind, command)
    case ["signal", name, target, moment, *command]:
        observe_signal(name, target, moment, command)
    case ["terminal", scene, *command]:
        observe_terminal(scene, command)
    case ["count", name, moment]:
        count_signals(name, moment)
    case _:
        sys.exit(__doc__)
