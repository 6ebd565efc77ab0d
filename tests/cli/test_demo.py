import json
import subprocess
import sys
from pathlib import Path


def test_the_demo_runs_from_ink_to_a_named_writer(tmp_path):
    command = [sys.executable, "-m", "dwid_tf", "demo", f"--output={tmp_path}/demo"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ".inkml: synthetic-01\n" in done.stdout
    assert all(
        line.startswith(("Training", "Reading")) for line in done.stderr.splitlines() if line
    )
    assert json.loads((tmp_path / "demo/report/metrics.json").read_text())["top1"] > 0.9


def test_the_readme_shows_what_the_demos_audit_prints(dwid):
    printed = dwid("demo", "--audit_only")[0].split("--output=audit\n")[1].splitlines()
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    assert printed[5].startswith("32 documents of 8 writers: 4 by another hand")
    assert "\n".join(printed[:5]) in readme
