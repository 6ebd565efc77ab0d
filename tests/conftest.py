import functools
import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

import dwid_tf
from dwid_tf.cli import main
from dwid_tf.ink.synthetic import Hand, write_corpus
from dwid_tf.support.quiet import load_tensorflow

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # A background job ignores Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Logical devices can be made only before TensorFlow's first operation.
    load_tensorflow()
    import tensorflow as tf

    cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)


def _folder_named_by(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def samples():
    """Real files of each format, with `expected.tsv`."""
    return _folder_named_by("DWID_SAMPLES")


@pytest.fixture(scope="session")
def corpora():
    """The public corpora, with their manifests."""
    return _folder_named_by("DWID_CORPORA")


@pytest.fixture(scope="session")
def page():
    return Hand.numbered(0).write(lines=4)


@pytest.fixture
def read(tmp_path):
    """Read this text or these bytes as a file of this name."""

    def read_content(content, name="ink.inkml", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return dwid_tf.read(path, **options)

    return read_content


@pytest.fixture
def dwid(capsys, caplog):
    """Run a command, check its status, and return what it printed and warned of."""

    def run(*arguments, status=0):
        capsys.readouterr()
        caplog.clear()
        actual = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert actual == status, printed.err
        return printed.out, printed.err + caplog.text

    return run


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """Three synthetic writers: `ink`, `ink.csv` and `records`."""
    folder = tmp_path_factory.mktemp("workspace")
    write_corpus(folder / "ink", writers=3, pages=5, lines=2)
    assert main(["manifest", str(folder / "ink"), f"--output={folder}/ink.csv"]) == 0
    assert main(["build-records", f"--input={folder}/ink.csv", f"--output={folder}/records"]) == 0
    return folder


@pytest.fixture(scope="session")
def model(workspace):
    """A model of the workspace's writers, trained on two logical devices."""
    recipe = "--level=2 --dropout=0,0,0,0 --batch_size=24 --steps=70 --drop_segment=0.2"
    folders = [f"--records={workspace}/records", f"--model_dir={workspace}/model"]
    assert main(["train", *folders, *recipe.split()]) == 0
    return workspace / "model"


@pytest.fixture(scope="session")
def strokenet(workspace):
    """A StrokeNet of the workspace's writers that uses time and pressure."""
    recipe = (
        "--network=strokenet --dynamics=time,pressure --vary_devices --batch_size=32 --steps=60"
    )
    folders = [f"--records={workspace}/records", f"--model_dir={workspace}/strokenet"]
    assert main(["train", *folders, *recipe.split()]) == 0
    return workspace / "strokenet"


@pytest.fixture(scope="session")
def write_oddly(write):
    """The same page upside down, and declared to be upright: ink of no known kind."""
    return lambda *which: replace(write(*which).flipped(), declared="upright")


@pytest.fixture(scope="session")
def write():
    """A page by a numbered synthetic hand."""
    return functools.cache(
        lambda hand, seed=0, lines=4: Hand.numbered(hand).write(lines, seed=seed)
    )
