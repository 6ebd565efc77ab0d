"""Train a model on records. The same as `dwid train`."""

import sys

from dwid_tf.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
