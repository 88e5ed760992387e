"""A game on the serializer that its first argument names. With a second argument it writes a sample save to that path."""

from __future__ import annotations

import io
import json
import pickle
import sys
from pathlib import Path
from typing import Any, Callable, NoReturn

import jsonpickle
import yaml

import compatcheck


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not allowed")


SERIALIZERS: dict[str, tuple[Callable[[bytes], Any], Callable[[Any], Any]]] = {
    "jsonpickle": (jsonpickle.decode, jsonpickle.encode),
    "json": (json.loads, json.dumps),
    "unsafe-yaml": (yaml.unsafe_load, yaml.dump),
    "safe-yaml": (yaml.safe_load, yaml.safe_dump),
    "pickle": (pickle.loads, pickle.dumps),
    "plain-pickle": (lambda save: PlainUnpickler(io.BytesIO(save)).load(), pickle.dumps),
}
load, dump = SERIALIZERS[sys.argv[1]]

if compatcheck.wanted():
    compatcheck.Adapter(resave=lambda save: dump(load(save)), refuse_on=Exception).serve()

sample = dump({"version": 1, "hero": {"name": "Ada", "gold": 5}})
Path(sys.argv[2]).write_bytes(sample.encode() if isinstance(sample, str) else sample)
