"""A game that gives every hook, and keeps whatever it is given."""

from __future__ import annotations

from typing import Callable

import compatcheck

print("a line with no end, printed before the adapter serves", end="", flush=True)


class RefusalError(Exception):
    pass


class Echo:
    report: Callable[[str, str], None]
    restored: Callable[[], None]

    def start(self) -> None:
        self.held: compatcheck.Save = "new"
        self.last = ""
        self.validator: Callable[[compatcheck.Validation], None] | None = None

    def load(self, save: bytes | dict[str, bytes]) -> None:
        print("loading")
        if save == b"refuse":
            raise RefusalError("no")
        if save == b"recover":
            compatcheck.recover("backup")
        if save == b"crash":
            raise RuntimeError("boom")
        if save == b"bait":
            compatcheck.Bait()
        self.held = save
        self.report("restore", "a")
        if self.validator:
            self.validator(compatcheck.Validation(description='d\n"', counts={"/doors": 2}))
        self.restored()

    def resave(self, save: bytes | dict[str, bytes]) -> compatcheck.Save:
        self.load(save)
        return self.held

    def note(self, last: str) -> bool:
        self.last = last
        return True


game = Echo()
part = compatcheck.LiveObject(
    "a", owner="o", guid="g", mod="m", placed=True, unsaved=True, state=1, transient=2, detection="manual", revision=3
)
compatcheck.Adapter(
    start=game.start,
    load=game.load,
    resave=game.resave,
    save=lambda: game.held,
    refuse_on=RefusalError,
    prescan=lambda save: save != b"refuse",
    save_changes=lambda: "changes",
    begin_save=lambda: lambda: "background",
    decode=lambda save: b"d" + save,
    encode=lambda json: b"e" + json,
    write=lambda state: state,
    state=lambda: {"last": game.last, "small": 1.25e-9},
    actions={"add": lambda which, amount: game.note(f"add {which} {amount}")},
    objects=lambda: [part],
    observe=lambda report: setattr(game, "report", report),
    on_restored=lambda listener: setattr(game, "restored", listener),
    set_validator=lambda validator: setattr(game, "validator", validator),
    mark=lambda name: game.note(f"mark {name}"),
    disable_mod=lambda name: game.note(f"disable {name}"),
    register_mod=lambda name: game.note(f"register {name}"),
    losses=lambda: ["hat"],
    find_item=lambda name: name == "axe",
    items=["axe"],
    capture={"a": "entry"}.get,
    capture_by_guid={"a": "entry"}.get,
    apply=lambda name, entry: (name, entry) == ("a", "é"),
    apply_by_guid=lambda _guid, _entry, allowed: game.note("no list" if allowed is None else f"list {len(allowed)}"),
    entry_length=100,
    entry_depth=5,
    self_check=lambda: False,
).serve()
