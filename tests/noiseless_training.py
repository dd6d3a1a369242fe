"""Train by recipes with every random draw of a step taken out, as ranks draw differently."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

from torch.nn import functional as F

from tonewright.cli import main
from tonewright.training.pseudo import Gate


def one_lamp(self, triplet):
    return {"length": triplet.data[0][1] == "Fen Lamp"}


def train(commands):
    with ExitStack() as stack:
        stack.enter_context(patch.object(F, "dropout", lambda x, *_, **__: x))
        stack.enter_context(patch.object(F, "gumbel_softmax", lambda x, tau: (x / tau).softmax(-1)))
        stack.enter_context(patch.object(Gate, "conditions", one_lamp))
        assert not any(map(main, commands))


if __name__ == "__main__":
    train(json.loads(Path(sys.argv[1]).read_text()))
