"""Runs Wisk's own command line many times in one process, since it is slow to start.

Each line of input is {"dir": ..., "arguments": [...]}; each line of output is {"output": ..., "error": ...}.
"""

import contextlib
import io
import json
import os
import sys

sys.dont_write_bytecode = True  # or importing reuse leaves a folder in the source tree

import reuse

reuse.install()

from wisk.cli import app


def run(directory: str, arguments: list[str]) -> dict[str, str]:
    os.chdir(directory)
    output, error = io.StringIO(), ""
    try:
        with contextlib.redirect_stdout(output):
            app(arguments, exit_on_error=False, result_action="return_value")
    except Exception as cause:  # how Wisk refuses a command
        error = f"{type(cause).__name__}: {cause}"
    return {"output": output.getvalue(), "error": error}


for line in sys.stdin.buffer:
    request = json.loads(line)
    print(json.dumps(run(request["dir"], request["arguments"])), flush=True)
