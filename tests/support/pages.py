"""Runs the fenced examples of a Markdown page against a real server.

    def test_its_examples_run(start_server, tmp_path):
        run_page("docs/cli.md", start_server(), tmp_path)

Blocks run in order, in the given folder, with this environment's commands on the PATH. The address
`127.0.0.1:7280` is replaced by the server's, which is also in `TAILRACE_URL`. Words after a fence's
language are markers; Markdown renderers ignore them.

```bash               Runs in the page's one shell, under `set -e -o pipefail`. Variables, functions
                      and the directory carry over. `sh` means the same.
```python             Runs in the page's one interpreter. Names carry over, and `await` works at the
                      top level.
```bash background    Is started and left running until the page ends, as in a second terminal.
```bash fails         Must end with a status other than 0.
```python file=a.py   Is saved under that name instead of being run. Any language may be.
```text output        What the last block that ran must have printed, on either stream, as a whole.
                      `...` matches anything, and any run of white space matches any other. Any
                      language may be used, such as `json output`.
```bash skip          Is not run. Nor is a block in any other language.
"""

import os
import re
import select
import signal
import subprocess
import sys
import textwrap
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from tests.support.server import clean_environment
from tests.support.waiting import PATIENCE_SECONDS

ROOT = Path(__file__).parents[2]
DOCUMENTED_ADDRESS = "127.0.0.1:7280"

_FENCE = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)

# Each driver reads the path of a block, runs it with its output in PATH.out, and prints a line.
_BASH_DRIVER = """
set -e -o pipefail
while read -r block; do source "$block" >"$block.out" 2>&1 </dev/null; echo; done
"""
_PYTHON_DRIVER = """
import ast, asyncio, os, sys

replies, names, loop = os.dup(1), {"__name__": "__main__"}, asyncio.new_event_loop()
for block in map(str.strip, sys.stdin):
    with open(block) as source, open(block + ".out", "w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
        code = compile(source.read(), block, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if awaitable := eval(code, names):
        loop.run_until_complete(awaitable)
    os.write(replies, b"\\n")
"""
_COMMANDS = {
    "bash": ["bash", "-c", _BASH_DRIVER],
    "python": [sys.executable, "-u", "-c", _PYTHON_DRIVER],
}


class Block(NamedTuple):
    line: int
    language: str
    markers: dict
    text: str


def blocks_of(markdown):
    for fence in _FENCE.finditer(markdown):
        yield Block(
            line=markdown.count("\n", 0, fence.start()) + 1,
            language="bash" if fence[2] == "sh" else fence[2],
            markers=dict(word.partition("=")[::2] for word in fence[3].split()),
            text=textwrap.dedent(fence[4]),
        )


def matches(expected, printed):
    pieces = [re.escape(" ".join(piece.split())) for piece in expected.split("...")]
    return re.fullmatch(".*".join(pieces), " ".join(printed.split())) is not None


def run_page(page, server, folder, env=None):
    """`page` is a path from the repository's root. Returns what each block that ran printed."""
    address = server.url.removeprefix("http://")
    markdown = (ROOT / page).read_text().replace(DOCUMENTED_ADDRESS, address)
    search_path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = clean_environment({"PATH": search_path, "TAILRACE_URL": server.url} | (env or {}))
    printed = []
    with ExitStack() as stack:
        interpreters = {
            language: stack.enter_context(_Interpreter(command, folder, environment))
            for language, command in _COMMANDS.items()
        }
        for block in blocks_of(markdown):
            place = f"{page}:{block.line}"
            unknown = block.markers.keys() - {"background", "fails", "file", "output", "skip"}
            assert not unknown, f"{place} has an unknown marker: {unknown}"
            if "file" in block.markers:
                (folder / block.markers["file"]).parent.mkdir(parents=True, exist_ok=True)
                (folder / block.markers["file"]).write_text(block.text)
            elif "output" in block.markers:
                assert matches(block.text, printed[-1]), f"{place} differs from:\n{printed[-1]}"
            elif block.language in interpreters and "skip" not in block.markers:
                printed.append(interpreters[block.language].run(block, place))
    assert printed, f"{page} has nothing to run"
    return printed


def _source_of(block):
    if "background" in block.markers:
        return f"(\n{block.text}) &\n"
    if "fails" in block.markers:
        return f"set +e\n(\nset -e\n{block.text})\nstatus=$?\nset -e\ntest $status != 0\n"
    return block.text


class _Interpreter:
    def __init__(self, command, folder, environment):
        self._blocks = folder / ".blocks"
        self._blocks.mkdir(exist_ok=True)
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._process, suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def run(self, block, place):
        source = self._blocks / f"line-{block.line}"
        source.write_text(_source_of(block))
        output = source.with_suffix(".out")
        output.touch()
        self._process.stdin.write(f"{source}\n".encode())
        ready, _, _ = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)
        if not (ready and self._process.stdout.read(1)):
            outputs = sorted(self._blocks.glob("*.out"), key=lambda it: int(it.stem[5:]))
            shown = "".join(f"--- {each.stem}\n{each.read_text()}" for each in outputs)
            raise AssertionError(f"{place} {'failed' if ready else 'did not end'}:\n{shown}")
        return output.read_text()
