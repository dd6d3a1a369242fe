"""Train StyleD2T from a recipe.

    accelerate launch examples/run_styled2t.py examples/recipes/copy-en.yaml

It takes the options of `tonewright train styled2t`, which runs the same code.
"""

import sys

from tonewright.cli import main

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        print(__doc__)
        sys.exit(0 if {"-h", "--help"} & set(sys.argv) else 2)
    sys.exit(main(["train", "styled2t", "--config", *sys.argv[1:]]))
