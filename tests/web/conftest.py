import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest


@pytest.fixture
def serve(tmp_path):
    """Start `dwid serve` on a free port, and return its address. Ctrl-C must end it quietly."""

    def stop(process):
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == "interrupted\n"

    with ExitStack() as running:

        def start(**variables):
            command = ["-m", "dwid_tf", "serve", f"--gallery={tmp_path}/people.db", "--port=0"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = subprocess.Popen(
                [sys.executable, *command], env=os.environ | variables, **pipes
            )
            running.callback(stop, process)
            return re.search(r"http://\S+/", process.stdout.readline())[0]

        yield start
