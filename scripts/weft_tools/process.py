"""Running commands, one or many at a time."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Value = TypeVar("Value")

CORES = len(os.sched_getaffinity(0))


class Failure(Exception):
    """A step did not do what it should. The message says which, and how."""


def quoted(command: Command) -> str:
    return shlex.join(map(str, command))


def attempt(
    command: Command,
    environment: Mapping[str, str] | None = None,
    seconds: float = 600,
    folder: Path | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a command and captures its output, whatever its exit status."""
    try:
        return subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(f"no end after {seconds:g} s: {quoted(command)}") from error
    except OSError as error:
        raise Failure(f"{error.strerror}: {quoted(command)}") from error


def output_of(
    command: Command,
    environment: Mapping[str, str] | None = None,
    seconds: float = 600,
    folder: Path | None = None,
) -> str:
    """The standard output of a command that must succeed."""
    done = attempt(command, environment, seconds, folder)
    if done.returncode != 0:
        lines = (done.stderr or done.stdout).splitlines()
        errors = (n for n, line in enumerate(lines) if "error" in line.lower())
        first = next(errors, len(lines) - 8)
        excerpt = [line[:300] for line in lines[max(first, 0) :][:8]]
        raise Failure("\n".join([f"exit {done.returncode}: {quoted(command)}", *excerpt]))
    return done.stdout


def in_parallel(
    function: Callable[[Item], Value], items: Iterable[Item], jobs: int = CORES
) -> list[Value]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(function, items))


def exit_with(main: Callable[[], bool]) -> None:
    """Runs a script's main function, which returns whether all went well."""
    try:
        raise SystemExit(0 if main() else 1)
    except Failure as failure:
        raise SystemExit(str(failure)) from failure
