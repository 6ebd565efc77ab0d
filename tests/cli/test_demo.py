import json
import subprocess
import sys


def test_the_demo_runs_from_ink_to_a_named_writer(tmp_path):
    command = [sys.executable, "-m", "dwid_tf", "demo", f"--output={tmp_path}/demo"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ".inkml: synthetic-01\n" in done.stdout
    assert all(line.startswith("Training") for line in done.stderr.splitlines() if line)
    assert json.loads((tmp_path / "demo/report/metrics.json").read_text())["top1"] > 0.9
