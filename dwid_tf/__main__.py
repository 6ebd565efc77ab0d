"""`python -m dwid_tf` is `dwid`."""

import sys

from dwid_tf.cli import main

if __name__ == "__main__":
    sys.exit(main())
