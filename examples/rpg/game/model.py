"""The state of a running game. Each class reads and writes today's form of its part of a save."""

import time

from content import ITEMS, RENAMED_ITEMS, RENAMED_RUNES, RETIRED_ITEMS, RUNES

WORLD_VERSION = "3"
PLAYER_VERSION = 3
QUESTS = "5a1e0c52-7d3b-4f60-9b1a-2c8e6f04d917"
QUESTS_VERSION = 2

NOTHING = 0  # in place of an id
PURSE = 9999
MOST_VISITS = 1_000_000


class BadSave(Exception):
    """The save cannot be played."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise BadSave(complaint)


def item_kind(saved: str) -> str:
    kind = RENAMED_ITEMS.get(saved, saved)
    require(kind in ITEMS, f"unknown item {kind}")
    return kind


class Rune:
    def __init__(self, data: dict) -> None:
        saved = (data["school"], data["rank"])
        self.id: tuple[str, int] = RENAMED_RUNES.get(saved, saved)
        self.charges: int = data["charges"]
        require(self.id in RUNES, f"unknown rune {self.id}")

    def to_json(self) -> dict:
        return {"school": self.id[0], "rank": self.id[1], "charges": self.charges}


class Item:
    def __init__(self, data: dict) -> None:
        self.id: int = data["id"]
        self.kind: str = item_kind(data["kind"])
        self.rune: Rune | None = Rune(data["rune"]) if data["rune"] else None

    def to_json(self) -> dict:
        return {"id": self.id, "kind": self.kind, "rune": self.rune.to_json() if self.rune else None}


def read_items(saved: list[dict]) -> list[Item]:
    return [Item(item) for item in saved if item["kind"] not in RETIRED_ITEMS]


class Chest:
    def __init__(self, data: dict) -> None:
        self.id: int = data["id"]
        self.items: list[Item] = read_items(data["items"])

    def to_json(self) -> dict:
        return {"id": self.id, "items": [item.to_json() for item in self.items]}


class Journal:
    """Saved as a list of records, which the game writes in an order of its own."""

    def __init__(self, records: list[dict]) -> None:
        self.quests: dict[str, int] = {r["key"]: r["stage"] for r in records if r["type"] == "quest"}
        self.notes: dict[str, str] = {r["key"]: r["text"] for r in records if r["type"] == "note"}
        days = [r["day"] for r in records if r["type"] == "calendar"]
        require(len(days) == 1, "the journal needs one calendar")
        require(len(self.quests) + len(self.notes) + 1 == len(records), "the journal repeats itself")
        self.day: int = days[0]

    def to_json(self) -> list[dict]:
        records = [{"type": "calendar", "day": self.day}]
        records += [{"type": "quest", "key": key, "stage": stage} for key, stage in sorted(self.quests.items())]
        records += [{"type": "note", "key": key, "text": text} for key, text in sorted(self.notes.items())]
        return records


class World:
    def __init__(self, data: dict) -> None:
        self.clock: float = round(data["clock"], 2)
        self.visits: int = min(data["visits"] + 1, MOST_VISITS)
        self.difficulty: str = data["rules"]["difficulty"]
        self.pvp: bool = data["rules"].get("pvp", False)
        self.next_id: int = data["nextId"]
        self.chests: list[Chest] = [Chest(chest) for chest in data["chests"]]
        self.journal = Journal(data["journal"])

    def to_json(self) -> dict:
        rules: dict = {"difficulty": self.difficulty}
        if self.pvp:
            rules["pvp"] = True
        return {
            "version": WORLD_VERSION,
            "systems": [{"guid": QUESTS, "version": QUESTS_VERSION}],
            "savedAt": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "clock": self.clock,
            "visits": self.visits,
            "rules": rules,
            "nextId": self.next_id,
            "chests": [chest.to_json() for chest in self.chests],
            "journal": self.journal.to_json(),
        }


class Player:
    def __init__(self, data: dict) -> None:
        self.max_health: int = data["maxHealth"]
        self.health: int = data["health"]
        self.gold: int = min(data["gold"], PURSE)
        self.home: int = data["home"]
        self.rescues: int = data["rescues"]
        self.hints: bool = data.get("hints", True)
        self.kills: dict[str, int] = data["kills"]
        self.bag: dict[str, int] = {
            item_kind(kind): count for kind, count in data["bag"].items() if count > 0 and kind not in RETIRED_ITEMS
        }
        self.items: list[Item] = read_items(data["items"])
        retired = {item["id"] for item in data["items"] if item["kind"] in RETIRED_ITEMS}
        self.hands: list[int] = [NOTHING if held in retired else held for held in data["hands"]]

        require(self.health <= self.max_health, "health is above its maximum")
        require(set(self.hands) <= {NOTHING, *(item.id for item in self.items)}, "a held item is not the player's")

    def to_json(self) -> dict:
        data = {
            "meta": {"version": PLAYER_VERSION},
            "maxHealth": self.max_health,
            "health": self.health,
            "gold": self.gold,
            "home": self.home,
            "rescues": self.rescues,
            "kills": self.kills,
            "bag": self.bag,
            "items": [item.to_json() for item in self.items],
            "hands": self.hands,
        }
        if not self.hints:
            data["hints"] = False
        return data


class Game:
    def __init__(self, world: World, players: dict[str, Player]) -> None:
        self.world = world
        self.players = players

        homes = {NOTHING, *(chest.id for chest in world.chests)}
        require(all(player.home in homes for player in players.values()), "a home chest does not exist")
        owners = [*world.chests, *players.values()]
        require(all(item.id < world.next_id for owner in owners for item in owner.items), "the next id is in use")
