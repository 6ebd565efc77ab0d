"""Segment a corpus and write it as TFRecords. The same as `dwid build-records`."""

import sys

from dwid_tf.cli import main

if __name__ == "__main__":
    sys.exit(main(["build-records", *sys.argv[1:]]))
