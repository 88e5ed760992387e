"""The game, as compatcheck drives it."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Callable

import saves
from orchard import Orchard

sys.path.append(str(Path(__file__).resolve().parents[2] / "adapters"))  # a real game keeps the adapter beside its source

import compatcheck


def serve(new: Callable[[], Orchard], parse: Callable[[bytes], Orchard], dump: Callable[[Orchard], str]) -> None:
    game = new()

    def switch_to(other: Orchard) -> None:
        nonlocal game
        game = other

    def action(name: str) -> Callable[[int, int], object]:
        return lambda which, amount: getattr(Orchard, name)(game, which, amount)

    compatcheck.Adapter(
        start=lambda: switch_to(new()),
        load=lambda save: switch_to(parse(save)),
        save=lambda: dump(game),
        actions={name: action(name) for name in ("pick", "drive", "sell", "sleep", "prune")},
        refuse_on=saves.BadSaveError,
    ).serve()


if __name__ == "__main__":
    serve(Orchard, saves.parse, saves.dump)
