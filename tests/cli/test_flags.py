from pathlib import Path

import pytest

from dwid_tf import Gallery, to_inkml
from dwid_tf.cli import evaluate, flags, train

TRAIN = "train --records=r --model_dir=m"
EVALUATE = "evaluate --input=m.csv --output=o"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.csv").write_text("path,writer\na,w")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gallery export --gallery=g --output=o --writer=", "--writer is empty"),
        ("gallery list --gallery=g --flagfile=", "--flagfile is empty"),
        ("identify --gallery=g --model= a", "--model is empty"),
        ("inspect --columns= a", "--columns is empty"),
        (f"{EVALUATE} --model=", "--model is empty"),
        (f"{EVALUATE} --model=spdf,", "--model is empty"),
        ("gallery remove --gallery=g --writer=A -writer B", "--writer is given more than once"),
        ("inspect --json --nojson a", "--json is given more than once"),
        (f"{TRAIN} --dynamics=time --dynamics=pressure", "--dynamics is given more than once"),
        ("inspect --nojson=1 a", "does not take an argument"),
        ("gallery list --gallery=g --output=o", "--output does not apply to dwid gallery list"),
        ("gallery rebuild --gallery=g --json", "--json does not apply"),
        ("gallery export --gallery=g --output=o --model=spdf", "--model does not apply"),
        ("gallery rebuild --gallery=g --writer=A", "--writer does not apply"),
        ("identify --gallery=g --pooling=probability a", "--pooling does not apply to a gallery"),
        ("identify --model=m --false_accept_rate=0.01 a", "--false_accept_rate does not apply"),
        (f"{EVALUATE} --passes=2", "--passes does not apply"),
        (f"{EVALUATE} --protocol=trained --false_accept_rate=0.1", "rate does not apply"),
        (f"{EVALUATE} --writer_from=file", "--writer_from does not apply"),
        ("build-records --input=m.csv --output=o --writer_from=file", "from does not apply"),
        ("manifest . --output=o --skip_bad_files", "--skip_bad_files does not apply"),
        ("inspect --show=strokes a", "--show does not apply"),
        ("inspect --plot=a.png --show=strokes --character_ratio=2 a", "ratio does not apply"),
        ("serve --gallery=g --model=absent --tls_key=k", "--tls_key does not apply"),
        (f"{TRAIN} --network=strokenet --max_shift=1", "--max_shift does not apply"),
        (f"{TRAIN} --network=strokenet --path=dense", "--path does not apply"),
        (f"{TRAIN} --margin=0.2", "--margin does not apply"),
        (f"{TRAIN} --init_from=bundled --level=2", "--level does not apply"),
        (f"{TRAIN} --init_from=bundled --network=deepwriterid", "--network does not apply"),
    ],
)
def test_no_flag_goes_unheeded(dwid, arguments, cause):
    assert cause in dwid(*arguments.split(), status=1)[1]


def test_an_empty_operand_is_not_the_working_folder(dwid):
    assert "an argument is empty" in dwid("manifest", "", "--output=o", status=1)[1]


def test_an_empty_writer_exports_nobody(dwid, page):
    Gallery("g").enroll("a", page)
    dwid("gallery", "export", "--gallery=g", "--output=o", "--writer", "", status=1)
    assert not Path("o").exists()


def test_what_may_be_repeated_overridden_or_empty(dwid):
    Path("a.flags").write_text("--steps=5\n--dynamics=time\n--margin=0.2\n")
    arguments = f"{TRAIN} --flagfile=a.flags --steps=7 --steps=7 --dynamics=".split()
    recipe = flags.parse(train.Flags, arguments[1:])[0].recipe
    assert (recipe.steps, recipe.strokenet.dynamics, recipe.strokenet.margin) == (7, (), 0.2)
    assert "is not a records folder" in dwid(*arguments, status=1)[1]
    arguments = f"{EVALUATE} --model=a --model=b,c".split()
    assert flags.parse(evaluate.Flags, arguments[1:])[0].model == ("a", "b", "c")


def test_scoring_flags_are_for_the_cnn_alone(dwid, model, strokenet, page):
    Path("a").write_bytes(to_inkml(page))
    dwid("identify", f"--model={model}", "--passes=1", "a")
    for command in ("identify a", EVALUATE):
        said = dwid(*command.split(), f"--model={strokenet}", "--passes=1", status=1)[1]
        assert "--passes does not apply" in said
    both = f"--model={model},bundled", "--passes=1", "--false_accept_rate=0.1"
    assert "none of the writers" in dwid(*EVALUATE.split(), *both, status=1)[1]
