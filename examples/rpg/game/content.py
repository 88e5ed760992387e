"""The items and runes in data/, and what became of those that earlier releases had."""

import json
import os


def table(name: str) -> list[dict]:
    with open(os.path.join(os.path.dirname(__file__), "..", "data", name), "rb") as file:
        return json.load(file)


ITEMS = {item["id"] for item in table("items.json")}
RUNES = {(rune["school"], rune["rank"]) for rune in table("runes.json")}

RENAMED_ITEMS = {"rusty_sword": "sword"}
RETIRED_ITEMS = {"party_hat"}
RENAMED_RUNES = {("ice", 1): ("frost", 1)}
