import re

import pytest

from dwid_tf.cli import _COMMANDS


@pytest.mark.parametrize("command", _COMMANDS)
def test_help_has_an_example_and_only_flags_that_the_command_takes(dwid, command):
    text = dwid(command, "--help")[0]
    listed = set(re.findall(r"^  --(\w+)", text, re.MULTILINE))
    examples = "".join(re.findall(rf"^dwid {command} .*", text, re.MULTILINE))
    assert examples
    assert set(re.findall(r"--(\w+)", examples)) <= listed
    assert not listed & {"logtostderr", "verbosity", "helpfull", "pdb"}
