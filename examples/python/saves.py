"""Saves in JSON, of three versions."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from orchard import BARN, Orchard

VERSION = 3
T = TypeVar("T")


class BadSaveError(Exception):
    pass


def dump(game: Orchard) -> str:
    return json.dumps({"version": VERSION, **vars(game), "badges": sorted(game.badges)}, allow_nan=False)


def parse(data: bytes) -> Orchard:
    try:
        save = checked(json.loads(data), dict)
        upgrade(save)
        x, y = checked(save["cart"], list)
        return Orchard(
            farmer=checked(save["farmer"], str),
            coins=checked(save["coins"], int),
            apples={int(plot): checked(count, int) for plot, count in checked(save["apples"], dict).items()},
            cart=(checked(x, int), checked(y, int)),
            options={name: number(level) for name, level in checked(save["options"], dict).items()},
            badges={checked(badge, str) for badge in checked(save["badges"], list)},
            twine=checked(save["twine"], int),
            moisture=number(save["moisture"]),
            seed=checked(save["seed"], int),
            day=checked(save["day"], int),
        )
    except (KeyError, ValueError, RecursionError) as error:
        raise BadSaveError(f"the save is damaged: {error}") from error


def upgrade(save: dict[str, Any]) -> None:
    version = checked(save["version"], int)
    if not 1 <= version <= VERSION:
        raise BadSaveError(f"there is no version {version}")
    if version < 2:
        upgrade_to_2(save)
    if version < 3:
        save.update(badges=[], twine=3, moisture=0.5, seed=1, day=0)


def upgrade_to_2(save: dict[str, Any]) -> None:
    save.update(coins=save.pop("gold"), cart=list(BARN), options={"music": 0.8})
    if "basket" in save:
        # The demo had a basket, whose apples are bought back.
        apples = checked(save.pop("basket"), int)
        save["coins"] = checked(save["coins"], int) + 2 * apples


def checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def number(value: object) -> float:
    # json reads NaN and Infinity, which fail the comparison.
    if not isinstance(value, (int, float)) or not abs(value) < 1e300:
        raise ValueError("expected a finite number")
    return float(value)
