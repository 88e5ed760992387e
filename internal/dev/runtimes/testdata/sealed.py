"""A game that crashes only on a name that starts with four particular characters."""

import json

import compatcheck


def resave(save: bytes) -> str:
    hero = json.loads(save)
    if not isinstance(hero, dict) or not isinstance(hero.get("name"), str):
        raise ValueError("it has no name")
    name = hero["name"].ljust(4)
    if ord(name[0]) == 126:
        if ord(name[1]) == 94:
            if ord(name[2]) == 124:
                if ord(name[3]) == 96:
                    raise RuntimeError("the seal is broken")
    return json.dumps(hero)


compatcheck.Adapter(resave=resave, refuse_on=(ValueError, RecursionError)).serve()
