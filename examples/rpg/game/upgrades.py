"""Brings the files of an older save to today's form. Each part goes by its own stamp."""

from model import PLAYER_VERSION, QUESTS, QUESTS_VERSION, WORLD_VERSION, require


def upgrade(world: dict, players: dict[str, dict]) -> None:
    upgrade_world(world)
    upgrade_quests(world)
    for player in players.values():
        upgrade_player(player)


def upgrade_world(world: dict) -> None:
    version = world["version"]
    require(version in ("1", "1.1", "2", WORLD_VERSION), f"unknown world version {version}")
    if version in ("1", "1.1"):
        world["rules"] = {"difficulty": world.pop("difficulty")}
    if version != WORLD_VERSION:
        world["rules"].setdefault("pvp", version == "2")  # version 2 left the key out when it was on


def upgrade_quests(world: dict) -> None:
    version = next(system["version"] for system in world["systems"] if system["guid"] == QUESTS)
    require(version <= QUESTS_VERSION, "the quests are from a newer game")
    if version < 2:
        for record in world["journal"]:
            if record["type"] == "task":
                record["type"] = "quest"


def upgrade_player(player: dict) -> None:
    version = player["meta"]["version"]
    require(version <= PLAYER_VERSION, "a player is from a newer game")
    if version < 2:
        player["health"] = player.pop("hp")
        player["hints"] = False  # they have learnt the game already
    if version < 3:
        player.setdefault("rescues", 0)  # the 1.1 hotfix counted them before version 3 did
        player["bag"] = stack(player.pop("pouches"))
        player["kills"] = fold_case(player["kills"])


def stack(pouches: list[dict]) -> dict[str, int]:
    bag: dict[str, int] = {}
    for pouch in pouches:
        if not pouch["spoilt"]:
            bag[pouch["kind"]] = bag.get(pouch["kind"], 0) + pouch["count"]
    return bag


def fold_case(kills: dict[str, int]) -> dict[str, int]:
    folded: dict[str, int] = {}
    for monster, count in kills.items():
        folded[monster.lower()] = folded.get(monster.lower(), 0) + count
    return folded
