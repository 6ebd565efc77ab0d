import asyncio
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest


@pytest.fixture
def client():
    """Make a client that calls an application's API within this process."""

    def of(app):
        async def answer(request):
            response = await httpx.ASGITransport(app).handle_async_request(request)
            await response.aread()
            return httpx.Response(
                response.status_code, headers=response.headers, content=response.content
            )

        transport = httpx.MockTransport(lambda request: asyncio.run(answer(request)))
        return httpx.Client(transport=transport, base_url="http://localhost/api", trust_env=False)

    return of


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
