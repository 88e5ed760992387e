# The compatcheck adapter for Python 3.8 and later: protocol 1, no dependency. MIT licence.
#
#   if compatcheck.wanted():
#       game = Game()
#       compatcheck.Adapter(
#           start=game.reset, load=lambda save: game.load(save.decode()), save=game.save, refuse_on=BadSave
#       ).serve()
#
# A hook refuses by returning False, or by calling refuse. It cannot be async: use asyncio.run. serve ends the process.
# Coverage leaves out installed packages and, before Python 3.12, threads that started before serve.
"""Lets compatcheck drive a game's own loader.

Every hook runs on the thread that calls serve. An exception is a crash, unless refuse_on names it, and so is sys.exit.
"""

from __future__ import annotations

import contextlib
import dataclasses
import dis
import faulthandler
import functools
import inspect
import io
import json
import os
import sys
import threading
import traceback
import types
import warnings
import zlib
from typing import Any, BinaryIO, Callable, Iterable, Iterator, Mapping, NamedTuple, NoReturn, Sequence, Union

__all__ = ["Adapter", "Bait", "Canary", "LiveObject", "Save", "Validation", "recover", "refuse", "wanted"]

# A hook is given a file as bytes, and a folder as a dict of bytes by path. It may return text for bytes, to be written as UTF-8.
Save = Union[bytes, bytearray, str, Mapping[str, Union[bytes, bytearray, str]]]
_GivenSave = Any  # a game has only one of the two kinds, and a union would make it test for the other


def wanted() -> bool:
    """Whether compatcheck started this process."""
    return bool(os.environ.get("COMPATCHECK_TOKEN"))


def refuse(reason: str) -> None:
    """Says, from a hook, that the game refused without an exception."""
    _Server.reply.fail("refused", str(reason))


def recover(reason: str) -> None:
    """Says, from a hook, that the game loaded a backup in the save's place."""
    _Server.reply.fail("recovered", str(reason))


@dataclasses.dataclass
class LiveObject:
    """A part of a running game. Its state and transient are values, not JSON text."""

    id: str
    owner: str = ""
    guid: str = ""
    mod: str = ""
    placed: bool = False
    unsaved: bool = False
    state: object = None
    transient: object = None
    detection: str = ""
    revision: int | None = None


@dataclasses.dataclass
class Validation:
    """What a game shows its validator of a save with fewer slots. The answer is left in cancel."""

    description: str = ""
    engine_version: str = ""
    counts: Mapping[str, int] = dataclasses.field(default_factory=dict)
    cancel: bool = False


class Canary(NamedTuple):
    """A harmless type that no save may get built. The first name is its own, and any others reach it."""

    names: Sequence[str]
    built: Callable[[], int]


class Bait:
    """The canary of a game that names none of its own."""

    built = 0

    def __new__(cls, *_args: object, **_keywords: object) -> Bait:  # serializers leave __init__ out
        Bait.built += 1
        return super().__new__(cls)


def _hook(*parameters: str) -> Any:
    return dataclasses.field(default=None, metadata={"parameters": parameters})


@dataclasses.dataclass(frozen=True)
class Adapter:
    """Give resave, or load and save. With start too, each further hook switches on its checks."""

    resave: Callable[[_GivenSave], Save | None] | None = _hook("save")
    # With format: adapter, these turn a save into JSON and back.
    decode: Callable[[bytes], Save | None] | None = _hook("save")
    encode: Callable[[bytes], Save | None] | None = _hook("json")
    start: Callable[[], object] | None = _hook()
    # These two refuse by returning False, as do register_mod and self_check.
    load: Callable[[_GivenSave], object] | None = _hook("save")
    prescan: Callable[[_GivenSave], object] | None = _hook("save")
    save: Callable[[], Save | None] | None = _hook()
    save_changes: Callable[[], Save | None] | None = _hook()
    # The game's state in the shape of today's schema: JSON text, or what json.dumps takes, with sets and dataclasses.
    state: Callable[[], object] | None = _hook()
    # Makes a save from such a state, which is given as JSON text.
    write: Callable[[str], Save | None] | None = _hook("state")
    # The exceptions by which the game says no.
    refuse_on: type[BaseException] | tuple[type[BaseException], ...] = ()

    # Each takes which thing to act on, modulo how many there are, and an amount.
    actions: Mapping[str, Callable[[int, int], object]] = dataclasses.field(default_factory=dict)
    objects: Callable[[], Iterable[LiveObject]] | None = _hook()
    # These two are given, after each start, the function to call with a phase and its subject, or after a restore.
    observe: Callable[[Callable[[str, str], None]], object] | None = _hook("report")
    on_restored: Callable[[Callable[[], None]], object] | None = _hook("listener")
    mark: Callable[[str], object] | None = _hook("id")
    disable_mod: Callable[[str], object] | None = _hook("id")
    register_mod: Callable[[str], object] | None = _hook("id")
    # Starts a save in the background, and returns the function that waits for it.
    begin_save: Callable[[], Callable[[], Save | None]] | None = _hook()
    # Replaces the game's validator. None leaves it with none.
    set_validator: Callable[[Callable[[Validation], None] | None], object] | None = _hook("validator")
    losses: Callable[[], Iterable[str]] | None = _hook()
    find_item: Callable[[str], bool] | None = _hook("id")
    items: Sequence[str] = ()

    # These two return an object's entry, or None.
    capture: Callable[[str], str | None] | None = _hook("id")
    capture_by_guid: Callable[[str], str | None] | None = _hook("guid")
    apply: Callable[[str, str], bool] | None = _hook("id", "entry")
    apply_by_guid: Callable[[str, str, list[str] | None], bool] | None = _hook("guid", "entry", "allowed")
    entry_length: int = 0
    entry_depth: int = 0
    self_check: Callable[[], object] | None = _hook()
    canary: Canary | None = Canary([f"{__name__}.Bait"], lambda: Bait.built)  # noqa: RUF009

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            hook = getattr(self, field.name)
            if hook is not None and field.metadata:
                _check_hook(field.name, hook, field.metadata["parameters"])
        for name, action in self.actions.items():
            _check_hook(f"the action {name}", action, ("which", "amount"))
        refusals = self.refuse_on if isinstance(self.refuse_on, tuple) else (self.refuse_on,)
        if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in refusals):
            raise TypeError("refuse_on must be an exception class, or a tuple of them")
        if self.resave is None and (self.load is None or self.save is None):
            raise TypeError("the adapter needs resave, or both load and save")
        if self.state is None and (self.objects or self.on_restored):
            raise TypeError("objects and on_restored need state")

    def serve(self) -> NoReturn:
        """Answers over standard input and output until compatcheck has finished, and then ends the process."""
        if not wanted():
            sys.exit("compatcheck adapter: this is for compatcheck to start; name it as target.serve")
        requests, replies = _take_streams()
        faulthandler.enable(2)  # a crash in native code then names its line of Python
        with contextlib.suppress(BrokenPipeError):
            _Server(self).run(requests, replies)
        os._exit(0)  # sys.exit would wait for the game's threads


def _check_hook(name: str, hook: Any, parameters: Sequence[str]) -> None:
    """Finds now what would later look like a crash of the game."""
    try:
        inspect.signature(hook, follow_wrapped=False).bind(*parameters)
    except ValueError:
        pass  # some built-in functions have no signature
    except TypeError as error:
        raise TypeError(f"{name} must be a function of ({', '.join(parameters)}): {error}") from None


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps both for the protocol. The game then reads nothing, and what it or any library prints goes to standard error."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            # A line must reach the log during its own request, and a pipe on Windows has a narrower encoding than a console.
            stream.reconfigure(line_buffering=True, errors="backslashreplace")
    return requests, replies


class _MisuseError(BaseException):
    """A mistake in the hook-up. It is no Exception, so that the game does not catch it."""

    @staticmethod
    def of(hook: str, result: object, expected: str) -> _MisuseError:
        return _MisuseError(f"the hook {hook} gave {type(result).__name__}, where {expected} is needed")


class _Message:
    def __init__(self, verb: str = "ok") -> None:
        self.verb = verb
        self.fields: list[tuple[str, bytes]] = []

    def add(self, name: str, *texts: object) -> None:
        for text in texts:
            self.fields.append((name, str(text).encode("utf-8", "backslashreplace")))

    def fail(self, verb: str, reason: str) -> None:
        """The first refusal stands, unless something worse follows."""
        if self.verb == "ok" or verb == "error" or (verb == "crashed" and self.verb != "error"):
            self.verb = verb
            self.fields = [field for field in self.fields if field[0] not in ("reason", "trace")]
            self.add("reason", " ".join(reason.splitlines()))

    def all(self, name: str) -> list[bytes]:
        return [data for key, data in self.fields if key == name]

    def texts(self, name: str) -> list[str]:
        return [data.decode("utf-8", "surrogateescape") for data in self.all(name)]

    def text(self, name: str) -> str:
        return "".join(self.texts(name))

    def save(self) -> _GivenSave:
        if self.all("folder"):
            return dict(zip(self.texts("file"), self.all("save")))
        return b"".join(self.all("save"))

    def inner(self, name: str) -> _Message | None:
        if not self.all(name):
            return None
        inner = _Message(self.text(name))
        prefix = name + "-"
        inner.fields = [(key[len(prefix) :], data) for key, data in self.fields if key.startswith(prefix)]
        return inner

    @staticmethod
    def read(stream: BinaryIO) -> _Message | None:
        """Returns None when compatcheck has gone."""
        header = stream.readline()
        if not header.endswith(b"\n"):
            return None
        _token, verb, *sizes = header.decode().split()
        message = _Message(verb)
        for size in sizes:
            name, _, length = size.partition("=")
            data = stream.read(int(length))
            if len(data) < int(length):
                return None
            message.fields.append((name, data))
        return message

    def write(self, stream: BinaryIO, token: str) -> None:
        fields = self.fields.copy()  # a background save may report events from another thread
        sizes = "".join([f" {name}={len(data)}" for name, data in fields])
        stream.write(b"".join([f"@{token} {self.verb}{sizes}\n".encode(), *[data for _, data in fields]]))
        stream.flush()


def _json(hook: str, value: object) -> str:
    def simpler(part: object) -> object:
        if isinstance(part, (set, frozenset)):
            return sorted(part, key=repr)  # their own order differs between processes
        if dataclasses.is_dataclass(part):
            return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}
        raise _MisuseError.of(hook, part, "a value that JSON can hold")

    try:
        return json.dumps(value, default=simpler)
    except (TypeError, ValueError) as error:
        raise _MisuseError(f"the hook {hook} gave what JSON cannot hold: {error}") from None


def _bytes(hook: str, data: object) -> bytes:
    if isinstance(data, str):
        return data.encode()  # it fails on half a surrogate pair, as the game's own write would
    if isinstance(data, (bytes, bytearray, memoryview)):
        return bytes(data)
    raise _MisuseError.of(hook, data, "a file as bytes or str, or a folder as a dict of those,")


def _finished(hook: str, result: object) -> object:
    if isinstance(result, (types.CoroutineType, types.GeneratorType)):
        raise _MisuseError(f"the hook {hook} gave a {type(result).__name__}, which has not run; run it to its end in the hook")
    return result


def _message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""


class _Server:
    reply = _Message()  # the one being made, where refuse and recover find it

    def __init__(self, hooks: Adapter) -> None:
        self.hooks = hooks
        self.games = 0
        self.meanwhile: _Message | None = None
        self.wait_for_save: Callable[[], object] | None = None
        self.coverage = _Coverage()
        self.verbs = {verb: answer for hook, verb, answer in self.answers() if hook}

    def answers(self) -> Iterator[tuple[object, str, Callable[[_Message], object]]]:
        """Yields each verb, after the hook that it needs."""
        hooks = self.hooks
        yield hooks.resave, "resave", self.resave
        yield hooks.write, "write", lambda m: self.give("write", m.text("state"))
        yield hooks.decode, "decode", lambda m: self.give("decode", m.save())
        yield hooks.encode, "encode", lambda m: self.give("encode", m.save())
        yield hooks.start, "start", lambda _: self.start()
        yield hooks.load, "load", self.load
        yield hooks.prescan, "prescan", lambda m: self.refuse_if_false("prescan", m.save())
        yield hooks.save, "save", lambda _: self.give("save")
        yield hooks.save_changes, "save-changes", lambda _: self.give("save_changes")
        yield hooks.begin_save, "begin-save", lambda _: self.begin_save()
        yield hooks.begin_save, "finish-save", lambda _: self.finish_save()
        yield hooks.state, "look", lambda _: self.look()
        yield hooks.actions, "act", self.act
        yield hooks.mark, "mark", lambda m: self.call("mark", m.text("name"))
        yield hooks.set_validator, "validator", lambda m: self.call("set_validator", self.validator(m.text("name")))
        yield hooks.disable_mod, "disable-mod", lambda m: self.call("disable_mod", m.text("name"))
        yield hooks.register_mod, "register-mod", lambda m: self.refuse_if_false("register_mod", m.text("name"))
        yield hooks.find_item, "find-item", lambda m: self.decide("find_item", m.text("name"))
        yield hooks.capture, "capture", lambda m: self.capture("capture", m.text("name"))
        yield hooks.capture_by_guid, "capture-by-guid", lambda m: self.capture("capture_by_guid", m.text("name"))
        yield hooks.apply, "apply", lambda m: self.decide("apply", m.text("name"), m.text("text"))
        yield hooks.apply_by_guid, "apply-by-guid", self.apply_by_guid
        yield hooks.self_check, "self-check", lambda _: self.refuse_if_false("self_check")
        yield True, "coverage", lambda m: self.coverage.tell(self.reply, by_line=bool(m.all("lines")))

    def hello(self) -> _Message:
        hooks = self.hooks
        hello = _Message("hello")
        hello.add("protocol", 1)
        hello.add("verb", *self.verbs)
        hello.add("action", *hooks.actions)
        hello.add("item", *hooks.items)
        hello.add("entry-length", hooks.entry_length)
        hello.add("entry-depth", hooks.entry_depth)
        if hooks.canary:
            hello.add("canary", *hooks.canary.names)
        reports = {"objects": hooks.objects, "events": hooks.observe, "restored": hooks.on_restored, "losses": hooks.losses}
        hello.add("reports", *[name for name, hook in reports.items() if hook])
        return hello

    def run(self, requests: BinaryIO, replies: BinaryIO) -> None:
        token = os.environ["COMPATCHECK_TOKEN"]
        is_counting = os.environ.get("COMPATCHECK_COVERAGE") == "1"
        count_canaries = self.hooks.canary.built if self.hooks.canary else int
        self.hello().write(replies, token)
        while request := _Message.read(requests):
            if is_counting:
                self.coverage.switch_on()
            self.meanwhile = request.inner("meanwhile")
            before = count_canaries()
            reply = self.answer(request)
            if built := count_canaries() - before:
                reply.add("canaries", built)
            reply.write(replies, token)

    def answer(self, request: _Message) -> _Message:
        reply = _Server.reply = _Message()
        try:
            if request.verb not in self.verbs:
                raise _MisuseError(f"the game has no hook for {request.verb}")
            self.verbs[request.verb](request)
        except _MisuseError as error:
            reply.fail("error", str(error))  # a reply that the protocol lacks ends the run, with no finding
        except self.hooks.refuse_on as error:
            reply.fail("refused", _message_of(error) or type(error).__name__)
        except BaseException as error:
            reply.fail("crashed", ": ".join(filter(None, [type(error).__name__, _message_of(error)])))
            reply.add("trace", traceback.format_exc())
        return reply

    def call(self, hook: str, *arguments: object) -> object:
        return _finished(hook, getattr(self.hooks, hook)(*arguments))

    def each(self, hook: str, kind: type) -> list[Any]:
        result = getattr(self.hooks, hook)()
        if isinstance(result, str) or not isinstance(result, Iterable):
            raise _MisuseError.of(hook, result, "a list")
        items = list(result)
        for item in items:
            if not isinstance(item, kind):
                raise _MisuseError.of(hook, item, f"for each item a {kind.__name__}")
        return items

    def refuse_if_false(self, hook: str, *arguments: object) -> None:
        if self.call(hook, *arguments) is False:
            refuse("")

    def decide(self, hook: str, *arguments: object) -> None:
        is_done = self.call(hook, *arguments)
        if not isinstance(is_done, bool) and self.reply.verb == "ok":
            raise _MisuseError.of(hook, is_done, "True or False")
        if not is_done:
            refuse("")

    def give(self, hook: str, *arguments: object) -> None:
        self.add_save(hook, self.call(hook, *arguments))

    def add_save(self, hook: str, save: object) -> None:
        reply = self.reply
        if reply.verb != "ok":
            return
        if not isinstance(save, Mapping):
            reply.fields.append(("save", _bytes(hook, save)))
            return
        reply.add("folder", "")
        for path, data in save.items():
            reply.add("file", str(path).replace(os.sep, "/"))
            reply.fields.append(("save", _bytes(hook, data)))

    def resave(self, request: _Message) -> None:
        save = self.call("resave", request.save())
        try:
            self.add_save("resave", save)
        except UnicodeEncodeError:
            self.reply.add("saving", "")
            raise

    def start(self) -> None:
        self.games += 1
        game = self.games  # a game that is a singleton keeps its old listeners, which must fall silent

        def report(phase: str, subject: str = "") -> None:
            if game == self.games:
                self.report(phase, subject)

        def restored() -> None:
            if game == self.games:
                self.reply.add("restored", self.state())

        self.wait_for_save = None
        self.call("start")
        if self.hooks.observe:
            self.call("observe", report)
        if self.hooks.on_restored:
            self.call("on_restored", restored)

    def load(self, request: _Message) -> None:
        self.refuse_if_false("load", request.save())
        if self.hooks.losses and self.reply.verb == "ok":
            self.reply.add("loss", *self.each("losses", str))

    def begin_save(self) -> None:
        wait = self.call("begin_save")
        if callable(wait):
            self.wait_for_save = wait
        elif self.reply.verb == "ok":
            raise _MisuseError.of("begin_save", wait, "the function that waits for the save")

    def finish_save(self) -> None:
        if self.wait_for_save:
            self.add_save("begin_save", self.wait_for_save())
        else:
            refuse("no save was begun")

    def state(self) -> str:
        state = self.call("state")
        if state is None:
            raise _MisuseError.of("state", state, "the game's state")
        return state if isinstance(state, str) else _json("state", state)

    def look(self) -> None:
        self.reply.add("state", self.state())
        if self.hooks.objects:
            for part in self.each("objects", LiveObject):
                members = {name: value for name, value in vars(part).items() if value is not None}
                self.reply.add("object", _json("objects", members))

    def act(self, request: _Message) -> None:
        name = request.text("name")
        _finished(name, self.hooks.actions[name](int(request.text("which")), int(request.text("amount"))))

    def capture(self, hook: str, name: str) -> None:
        entry = self.call(hook, name)
        if entry is not None and not isinstance(entry, str):
            raise _MisuseError.of(hook, entry, "str or None")
        if entry:
            self.reply.add("text", entry)
        else:
            refuse("")

    def apply_by_guid(self, request: _Message) -> None:
        allowed = None if request.all("no-list") else request.texts("allowed")
        self.decide("apply_by_guid", request.text("name"), request.text("text"), allowed)

    def validator(self, name: str) -> Callable[[Validation], None] | None:
        def validate(shown: Validation) -> None:
            if not isinstance(shown, Validation):
                raise _MisuseError.of("set_validator", shown, "a Validation for the validator")
            members = {"description": shown.description, "engineVersion": shown.engine_version, "counts": dict(shown.counts)}
            self.reply.add("validation", _json("set_validator", {**members, "cancel": shown.cancel}))
            if name != "silent":
                shown.cancel = name == "cancels"

        return None if name == "none" else validate

    def report(self, phase: str, subject: str) -> None:
        outer = self.reply
        outer.add("event", f"{phase} {subject}")
        request = self.meanwhile
        if request is None or phase == "log" or not subject:
            return
        self.meanwhile = None
        inner = self.answer(request)
        _Server.reply = outer
        if inner.verb in ("crashed", "error"):
            outer.fail(inner.verb, inner.text("reason"))
            outer.add("trace", *inner.texts("trace"))
        outer.add("meanwhile", "ok" if inner.verb == "ok" else "refused")
        outer.add("meanwhile-text", inner.text("text"))


# Python 3.8 names the main script from here, and a game may leave for another folder.
_FIRST_FOLDER = os.getcwd()


@functools.lru_cache(maxsize=None)
def _own_path(filename: str) -> str | None:
    """Returns the whole path of a source file, if it is the game's own."""
    path = os.path.normpath(os.path.join(_FIRST_FOLDER, filename))
    library = os.path.dirname(os.path.realpath(traceback.__file__))
    is_foreign = (
        filename.startswith("<")
        or filename == _hook.__code__.co_filename
        or os.path.realpath(path).startswith(library + os.sep)
        or not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))
    )
    return None if is_foreign else path


class _Probe:
    """What has run of one code object."""

    def __init__(self, code: types.CodeType, path: str) -> None:
        self.code = code  # while it lives, no other can have its id
        self.path = path
        self.label = f"\n{zlib.crc32(os.fsencode(path)):x}:{code.co_firstlineno}:"
        self.lines: set[int] = set()
        self.offsets: set[int] = set()
        # Lines alone cannot tell the parts of `a and b` apart. So where a line forks within itself, instructions are watched too.
        self.forked_lines: set[int] = set()
        self.arms: set[int] = set()
        starts = dict(dis.findlinestarts(code))
        # From Python 3.14, a NOT_TAKEN on the same line follows every jump.
        instructions = [each for each in dis.get_instructions(code) if each.opname != "NOT_TAKEN"]
        line = code.co_firstlineno
        for jump, following in zip(instructions, instructions[1:]):
            line = starts.get(jump.offset) or line
            if "JUMP" in jump.opname and "_IF_" in jump.opname and following.offset not in starts:
                self.forked_lines.add(line)
                self.arms.update((following.offset, jump.argval))
        self.tracer = self.trace  # bound once, and not for each event

    def trace(self, frame: types.FrameType, event: str, _argument: object) -> Any:
        if event == "line":
            line = frame.f_lineno
            self.lines.add(line)
            frame.f_trace_opcodes = line in self.forked_lines
        elif event == "opcode":
            self.offsets.add(frame.f_lasti)
        return self.tracer

    def take(self) -> tuple[set[int], set[int]]:
        """Returns the lines and the arms that ran, and forgets them."""
        lines, offsets = self.lines, self.offsets
        self.lines, self.offsets = set(), set()
        return lines, offsets & self.arms


class _Outline:
    """The functions of a source file, and their lines. What runs as the file is imported is no hook's, and is left out."""

    def __init__(self, path: str) -> None:
        self.lines: set[int] = set()
        self.functions: list[str] = []
        # The code that ran may have been compiled from a file that is not there, or that is not Python.
        with contextlib.suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings(), open(path, "rb") as source:
            warnings.simplefilter("ignore")
            self.visit(compile(source.read(), path, "exec", dont_inherit=True), "", is_in_function=False)

    def visit(self, code: types.CodeType, outer: str, *, is_in_function: bool) -> int:
        """Returns the code's last line."""
        is_named = not code.co_name.startswith("<")  # as a module, a lambda and a comprehension are not
        is_function = bool(code.co_flags & inspect.CO_OPTIMIZED) and (is_named or code.co_name == "<lambda>")
        name = f"{outer}.{code.co_name}".lstrip(".") if is_named else outer
        lines = {code.co_firstlineno, *[line for _, line in dis.findlinestarts(code) if line]}
        last = max(lines)
        for inner in code.co_consts:
            if isinstance(inner, types.CodeType) and inner.co_name != "__annotate__":  # which Python 3.14 makes of annotations
                last = max(last, self.visit(inner, name, is_in_function=is_in_function or is_function))
        if is_function or is_in_function:
            self.lines |= lines
        if is_function:
            self.functions.append(f"{code.co_firstlineno} {last} {name if is_named else ''}")
        return last


class _Coverage:
    def __init__(self) -> None:
        self.probes: dict[int, _Probe] = {}  # by id, as equal code may be in two files
        self.outlines: dict[str, _Outline] = {}
        self.tool: int | None = None

    def probe(self, code: types.CodeType) -> _Probe | None:
        probe = self.probes.get(id(code))
        if probe is None and (path := _own_path(code.co_filename)):
            probe = self.probes[id(code)] = _Probe(code, path)
        return probe

    if sys.version_info >= (3, 12):

        def switch_on(self) -> None:
            """Each place is reported once and then runs at full speed, until tell restarts the events."""
            if self.tool is not None:
                return
            monitoring, events = sys.monitoring, sys.monitoring.events
            tool = self.tool = next(free for free in (monitoring.COVERAGE_ID, 3, 4) if monitoring.get_tool(free) is None)

            def on_entry(code: types.CodeType, _offset: int) -> object:
                if probe := self.probe(code):
                    monitoring.set_local_events(tool, code, events.LINE | (events.INSTRUCTION if probe.arms else 0))
                return monitoring.DISABLE

            def on_line(code: types.CodeType, line: int) -> object:
                self.probes[id(code)].lines.add(line)
                return monitoring.DISABLE

            def on_instruction(code: types.CodeType, offset: int) -> object:
                self.probes[id(code)].offsets.add(offset)
                return monitoring.DISABLE

            monitoring.use_tool_id(tool, "compatcheck")
            monitoring.register_callback(tool, events.PY_START, on_entry)
            monitoring.register_callback(tool, events.PY_RESUME, on_entry)
            monitoring.register_callback(tool, events.LINE, on_line)
            monitoring.register_callback(tool, events.INSTRUCTION, on_instruction)
            monitoring.set_events(tool, events.PY_START | events.PY_RESUME)

    else:

        def switch_on(self) -> None:
            """Is called for each request, as a stack overflow inside a tracer removes it."""
            threading.settrace(self.on_entry)
            sys.settrace(self.on_entry)

        def on_entry(self, frame: types.FrameType, _event: str, _argument: object) -> Any:
            probe = self.probe(frame.f_code)
            return probe and probe.tracer

    def tell(self, reply: _Message, *, by_line: bool) -> None:
        probes = [probe for probe in list(self.probes.values()) if probe.lines]
        if by_line:
            self.tell_lines(reply, probes)
        else:
            self.tell_points(reply, probes)
        if sys.version_info >= (3, 12):
            sys.monitoring.restart_events()

    def tell_points(self, reply: _Message, probes: list[_Probe]) -> None:
        points = []
        for probe in probes:
            lines, arms = probe.take()
            points.append(probe.label + probe.label.join([*map(str, lines), *map("+{}".format, arms)]))
        reply.add("points", "".join(points).lstrip())

    def tell_lines(self, reply: _Message, probes: list[_Probe]) -> None:
        ran: dict[str, set[int]] = {}
        for probe in probes:
            lines, _ = probe.take()
            if probe.code.co_flags & inspect.CO_OPTIMIZED:  # importing a file runs the first line of functions that were never called
                ran.setdefault(probe.path, set()).update(lines, [probe.code.co_firstlineno])
        for path, lines in ran.items():
            if path not in self.outlines:
                self.outlines[path] = _Outline(path)
            outline = self.outlines[path]
            if lines & outline.lines:
                reply.add("file", path)
                reply.add("ran", " ".join(map(str, sorted(lines & outline.lines))))
                reply.add("code", " ".join(map(str, sorted(outline.lines))))
                reply.add("functions", "\n".join(outline.functions))
