import os
import re
import subprocess
import sys
from pathlib import Path

import dwid_tf

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")


def test_the_first_screen_runs_and_needs_no_tensorflow(tmp_path, write):
    pages = {
        "first-1": write(0, 1),
        "first-2": write(0, 2),
        "second-1": write(1),
        "note": write(0, 3),
    }
    for name, ink in pages.items():
        (tmp_path / f"{name}.inkml").write_bytes(dwid_tf.to_inkml(ink))
    (tmp_path / "tensorflow.py").write_text("raise ImportError")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path, "PYTHONPATH": str(tmp_path)}}

    def output(*command):
        return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, **options)

    shell = re.search(r"```sh\n(dwid enroll.*?)```", README, re.DOTALL)[1]
    assert "note.inkml: first\n" in output("sh", "-ec", shell)
    (tmp_path / "people.db").unlink()
    python = re.search(r"```python\n(.*?)```", README, re.DOTALL)[1]
    assert output(sys.executable, "-c", python) == "first\n"
