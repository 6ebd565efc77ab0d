"""Real processes, really killed."""

import json
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest

from dwid_tf import Classifier
from dwid_tf.model_folder import CHECKPOINT, WEIGHTS, ModelFiles

RECIPE = "--level=1 --batch_size=8 --optimizer=adamw --dropout=0.1,0.1,0.1,0.1"
PATIENCE = 300  # seconds


@pytest.fixture
def start(workspace):
    with ExitStack() as running:

        def launch(folder, *flags, **variables):
            command = [sys.executable, "-m", "dwid_tf.train", *RECIPE.split(), *flags]
            command += [f"--records={workspace}/records", f"--model_dir={folder}"]
            options = {"stderr": subprocess.PIPE, "text": True, "env": os.environ | variables}
            process = running.enter_context(subprocess.Popen(command, **options))
            running.callback(process.kill)
            return process

        yield launch


def finish(process, status=0):
    said = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == status, said
    return said


def wait_for(folder, pattern, process):
    deadline, before = time.monotonic() + PATIENCE, set(folder.glob(pattern))
    while set(folder.glob(pattern)) <= before:
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def two_workers():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{each.getsockname()[1]}" for each in (a, b)]}
    return [
        json.dumps({"cluster": cluster, "task": {"type": "worker", "index": n}}) for n in (0, 1)
    ]


def test_a_run_killed_again_and_again_ends_as_an_unbroken_one(start, tmp_path):
    flags, broken = ("--steps=24", "--checkpoint_every=2"), tmp_path / "broken"
    unbroken = start(tmp_path / "unbroken", *flags)
    # While a checkpoint is being written, while the weights are, and at any moment.
    for draft, delay in ((".checkpoint.*", 0), (".weights.*", 0), (".weights.*", 0.5)):
        wait_for(broken, draft, process := start(broken, *flags))
        time.sleep(random.Random(0).uniform(0, delay))
        process.kill()
        process.wait()
    assert "steps were already taken" in finish(start(broken, *flags))
    finish(unbroken)
    ours, expected = (ModelFiles.read(tmp_path / n).arrays(WEIGHTS) for n in ("broken", "unbroken"))
    np.testing.assert_equal(ours, expected)
    assert not list(broken.glob(".*"))


def test_two_workers_resume_after_one_is_killed(start, tmp_path, write):
    def start_both():
        flags = "--steps=60", "--checkpoint_every=10", "--batch_size=24", "--level=2"
        return [start(tmp_path / str(n), *flags, TF_CONFIG=c) for n, c in enumerate(two_workers())]

    chief, other = start_both()
    wait_for(tmp_path / "0", CHECKPOINT, chief)
    other.kill()
    assert "another worker has stopped" in finish(chief, status=1)

    chief, other = start_both()
    assert "steps were already taken" in finish(chief)
    finish(other)
    assert not (tmp_path / "1").exists()
    assert Classifier(tmp_path / "0").identify(write(1, 50)).writer == "synthetic-02"
