"""Run a parser in a process of its own, so that a file which exhausts time or memory fails alone."""

import json
import pkgutil
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from eduadapt import limits
from feedback.texts.problems import Problem, UnreadableError


class Sandbox:
    """`parser` is the dotted name of a function. It takes a file's bytes and some words, and returns JSON data."""

    def __init__(self, parser: str) -> None:
        self._parser = parser
        self._process: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
            self._process = None

    def parse(self, content: bytes, *words: str, seconds: float) -> Any:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-m", __name__, self._parser],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        timer, answer = threading.Timer(seconds, process.kill), b""
        timer.start()
        with suppress(OSError):
            process.stdin.write(f"{json.dumps([len(content), *words])}\n".encode() + content)
            process.stdin.flush()
            answer = process.stdout.readline()
        timer.cancel()
        if not answer.endswith(b"\n"):
            self.close()
            raise UnreadableError(Problem.TOO_COSTLY)
        return json.loads(answer)


def _serve(parser: str) -> None:
    """Read one file after another from standard input, and answer each with a line."""
    # Windows has no such limit, and macOS may refuse it.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_READING_MEMORY, limits.MAX_READING_MEMORY))
    parse = pkgutil.resolve_name(parser)
    while line := sys.stdin.buffer.readline():
        size, *words = json.loads(line)
        print(json.dumps(parse(sys.stdin.buffer.read(size), *words)), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
