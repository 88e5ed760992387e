"""Loads the save folder IN and saves it as OUT, as the game does when a player continues and quits."""

import sys

from model import BadSave
from storage import load, save

try:
    game = load(sys.argv[1])
except BadSave as refusal:
    print(refusal, file=sys.stderr)
    sys.exit(65)
save(game, sys.argv[2])
