"""A game whose saves name what goes wrong in it. An argument names a mistake in its hook-up."""

from __future__ import annotations

import json
import os
import sys
import threading
from typing import Any, Callable, Iterator

import compatcheck


def overflow() -> int:
    return overflow() + 1


def shout() -> str:
    os.write(1, f"@{os.environ['COMPATCHECK_TOKEN']} refused\n".encode())
    return sys.stdin.read() or "quiet"


def letters() -> Iterator[str]:
    yield "a"


async def later() -> str:
    return "late"


class Gate:
    def opens(self, save: bytes) -> str:
        is_open = save[0] == ord("a") and save[1] == ord("b") and save[2] == ord("c")
        return json.dumps([is_open, *letters()])

    def unused(self) -> Callable[[], int]:
        def inner() -> int:
            return 1

        return inner


MISHAPS: dict[bytes, Callable[[], Any]] = {
    b"exit": lambda: sys.exit(0),
    b"overflow": overflow,
    b"shout": shout,
    b"surrogate": lambda: "\ud800",
    b"number": lambda: 7,
    b"coroutine": later,
}


def resave(save: bytes) -> Any:
    if save in MISHAPS:
        return MISHAPS[save]()
    return Gate().opens(save)


HOOKUPS: dict[str, dict[str, Any]] = {"": {}, "name": {"laod": resave}, "parameters": {"load": shout}}
adapter = compatcheck.Adapter(resave=resave, **HOOKUPS["".join(sys.argv[1:])])
threading.Thread(target=threading.Event().wait).start()
adapter.serve()
