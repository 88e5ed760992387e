"""The rules of the game."""

from __future__ import annotations

import random
from dataclasses import dataclass, field

PLOTS = 4
BARN, WELL, MARKET = (0, 0), (2, 5), (7, 3)
STOPS = (BARN, WELL, MARKET)


@dataclass
class Orchard:
    farmer: str = "Ada"
    coins: int = 20
    apples: dict[int, int] = field(default_factory=dict)  # by plot
    cart: tuple[int, int] = BARN
    options: dict[str, float] = field(default_factory=lambda: {"music": 0.8})
    badges: set[str] = field(default_factory=set)
    twine: int = 3
    moisture: float = 0.5
    seed: int = 1
    day: int = 0

    def pick(self, which: int, _amount: int) -> None:
        plot = which % PLOTS
        self.apples[plot] = self.apples.get(plot, 0) + 1

    def drive(self, which: int, _amount: int) -> None:
        self.cart = STOPS[which % len(STOPS)]

    def sell(self, _which: int, _amount: int) -> None:
        if self.cart == MARKET:
            self.coins += 2 * sum(self.apples.values())
            self.apples.clear()

    def sleep(self, _which: int, _amount: int) -> None:
        self.day += 1
        self.moisture = round(self.rain(), 2)

    def prune(self, which: int, _amount: int) -> None:
        self.twine = max(self.twine - 1, 0)
        self.badges.add(("tidy", "patient")[which % 2])

    def rain(self) -> float:
        # The weather follows from what is saved, so a load cannot change it.
        return random.Random(f"{self.seed}/{self.day}").random()
