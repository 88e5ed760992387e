"""The same game, with saves as a tutorial would write them."""

from __future__ import annotations

import json
import random

import game
from orchard import BARN, Orchard
from saves import VERSION, BadSaveError


class NaiveOrchard(Orchard):
    options = {"music": 0.8}  # noqa: RUF012

    def __init__(self) -> None:
        self.apples = {}
        self.badges = set()
        self.dice = random.Random(self.seed)

    def rain(self) -> float:
        return self.dice.random()


def dump(orchard: Orchard) -> str:
    names = ("farmer", "coins", "apples", "cart", "options", "badges", "twine", "moisture", "seed", "day")
    return json.dumps({"version": VERSION, **{name: getattr(orchard, name) for name in names}}, default=list)


def parse(data: bytes) -> Orchard:
    orchard = NaiveOrchard()
    try:
        save = json.loads(data)
        if save["version"] > VERSION:
            raise BadSaveError("the save is from a later version")
        orchard.farmer = save["farmer"]
        orchard.coins = save["gold" if save["version"] == 1 else "coins"]
        orchard.apples = save["apples"]
        orchard.cart = save.get("cart", BARN)
        orchard.options.update(save.get("options", {}))
        orchard.badges = save.get("badges", set())
        orchard.twine = save.get("twine") or 3
        orchard.moisture = float(save.get("moisture", 0.5))
        orchard.seed = int(save.get("seed", 1))
        orchard.day = int(save.get("day", 0))
    except (KeyError, TypeError, ValueError) as error:
        raise BadSaveError(f"the save is damaged: {error}") from error
    orchard.dice.seed(orchard.seed)
    return orchard


if __name__ == "__main__":
    game.serve(NaiveOrchard, parse, dump)
