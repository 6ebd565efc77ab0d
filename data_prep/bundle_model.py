"""Make a trained StrokeNet the package's bundled model.

    python data_prep/bundle_model.py MODEL_FOLDER

The training writers' ids and embeddings are left out, since some of the ids are names.
"""

import sys
from dataclasses import replace
from pathlib import Path

from dwid_tf.models.folder import (
    BUNDLED,
    LITERT,
    PROJECTION,
    REFERENCES,
    VECTORS,
    WEIGHTS,
    ModelFiles,
    load_fingerprints,
    save_fingerprints,
    save_named_arrays,
)
from dwid_tf.records.description import FINGERPRINTS
from dwid_tf.support.publishing import new_folder

# One fingerprint in this many is kept, which still catches nine in ten lines of twenty strokes.
THINNING = 8


def main(folder: Path) -> None:
    files = ModelFiles.read(folder)
    weights = files.weights()
    weights["classifier.kernel"] = weights["classifier.kernel"][:, :0]
    with new_folder(BUNDLED, [*files.contents, FINGERPRINTS, VECTORS], overwrite=True) as draft:
        replace(files.description, writers=()).save(draft)
        save_named_arrays(draft / WEIGHTS, weights)
        strokes = load_fingerprints(folder)
        save_fingerprints(draft, strokes[: len(strokes) // THINNING])
        for name in (LITERT, PROJECTION, REFERENCES):
            (draft / name).write_bytes(files[name])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
