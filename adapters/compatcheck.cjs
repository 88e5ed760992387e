// The compatcheck adapter for Node 20 and later: protocol 1, no dependency. MIT licence.
//
//   const { wanted, serve } = require("./compatcheck.cjs"); // or import them
//   let game;
//   if (wanted) serve({
//     start: () => { game = new Game(); },
//     load: (save) => game.load(save.text), // or save.bytes
//     save: () => game.save(),              // text or bytes
//     refuseOn: [BadSave],
//   });
//
// Any hook may be async. It refuses by returning false, or by calling refuse. An exception is a crash, unless refuseOn names it.
// Keep this file out of the game's bundle. For coverage it starts the program again, with itself loaded first.
// So what precedes the import runs twice, unless the game is started with: node --require ./compatcheck.cjs
// Coverage follows source maps, and leaves out node_modules and workers. A line after a call that throws counts as run.
//
// It uses loopback TCP, and TypeScript gets its types with allowJs. An unhandled rejection or a timer's exception crashes
// the request under way; between requests, and during start, it is only logged.
// The canary is the global CompatCheckCanary, and a watch on Object.prototype. Neither reaches another vm context.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
// A headless game often replaces the global timers.
const { setImmediate, setTimeout } = require("node:timers");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { inspect, types } = require("node:util");

/**
 * @template T
 * @typedef {T | PromiseLike<T>} Awaitable
 */

/**
 * @typedef {object} SaveFile A file, or a folder of files. A hook may return one that it was given.
 * @property {Buffer} bytes
 * @property {string} text The bytes, read as UTF-8.
 * @property {Map<string, Buffer>} [files] For a folder, each file's bytes by its path.
 */

/** @typedef {string | ArrayBuffer | ArrayBufferView} Content Text is written as UTF-8. */

/** @typedef {Awaitable<Content | SaveFile | Map<string, Content> | false | void>} Saved A Map is a folder, and false a refusal. */

/**
 * @typedef {object} LiveObject A part of a running game.
 * @property {string | number} id
 * @property {string | number} [owner]
 * @property {string} [guid]
 * @property {string} [mod]
 * @property {boolean} [placed]
 * @property {boolean} [unsaved]
 * @property {unknown} [state]
 * @property {unknown} [transient]
 * @property {string} [detection]
 * @property {number} [revision]
 */

/**
 * @typedef {object} Validation What a game shows its validator of a save with fewer slots.
 * @property {string} [description]
 * @property {string} [engineVersion]
 * @property {Record<string, number>} [counts]
 * @property {boolean} [cancel] The answer.
 */

/**
 * @typedef {object} Hooks Give resave, or load and save. With start too, each further hook switches on its checks.
 * @property {(save: SaveFile) => Saved} [resave]
 * @property {(save: SaveFile) => Saved} [decode] With `format: adapter`, turns a save into JSON text.
 * @property {(json: SaveFile) => Saved} [encode] And back.
 * @property {() => unknown} [start] Begins a new game, on which the other hooks then act.
 * @property {(save: SaveFile) => unknown} [load]
 * @property {(save: SaveFile) => unknown} [prescan]
 * @property {() => Saved} [save]
 * @property {() => Saved} [saveChanges]
 * @property {() => unknown} [state] The state in the shape of today's schema: JSON text, or a value, which may hold a Map, Set, BigInt or NaN.
 * @property {(state: string) => Saved} [write] Makes a save from a state, which is JSON text.
 * @property {Record<string, (which: number, amount: number) => unknown>} [actions] Each takes which thing to act on, modulo how many there are.
 * @property {() => Awaitable<Iterable<LiveObject>>} [objects]
 * @property {(report: (phase: string, subject?: string) => void) => unknown} [observe] Is given, after each start, the function to call at a phase.
 * @property {(restored: () => void) => unknown} [onRestored] Is given, after each start, the function to call after a restore.
 * @property {(id: string) => unknown} [mark]
 * @property {(id: string) => unknown} [disableMod]
 * @property {(id: string) => unknown} [registerMod]
 * @property {() => Awaitable<() => Saved>} [beginSave] Starts a save in the background, and returns the function that waits for it.
 * @property {(validator: ((shown: Validation) => void) | null) => unknown} [setValidator]
 * @property {() => Awaitable<Iterable<string>>} [losses]
 * @property {(id: string) => unknown} [findItem] Returns the item, or anything else that is truthy.
 * @property {string[]} [items]
 * @property {(id: string) => Awaitable<string | null | undefined | false>} [capture] Returns an object's entry, if it has one.
 * @property {(guid: string) => Awaitable<string | null | undefined | false>} [captureByGuid]
 * @property {(id: string, entry: string) => unknown} [apply]
 * @property {(guid: string, entry: string, allowed: string[] | null) => unknown} [applyByGuid]
 * @property {number} [entryLength]
 * @property {number} [entryDepth]
 * @property {() => unknown} [selfCheck]
 * @property {{names: string[], built: () => number}} [canary] A harmless type of the game's, in place of CompatCheckCanary.
 * @property {(abstract new (...args: never[]) => unknown)[]} [refuseOn] The exceptions by which the game says no.
 */

const { COMPATCHECK_TOKEN: token, COMPATCHECK_PORT: port, COMPATCHECK_COVERAGE: coverageSwitch } = process.env;

/** @type {Partial<NodeJS.Module>} In a bundle it has only exports. */
const thisModule = module;

/** Whether compatcheck started this process. */
const wanted = Boolean(token);

class GivenSave {
  /**
   * @param {Buffer} bytes
   * @param {Map<string, Buffer>} [files]
   */
  constructor(bytes, files) {
    this.bytes = bytes;
    this.files = files;
  }

  get text() {
    return this.bytes.toString();
  }
}

/** A fault of the hook-up, which the game is not blamed for. */
class Mistake extends Error {}

// Messages

class Message {
  /** @param {string} verb */
  constructor(verb) {
    this.verb = verb;
    /** @type {[string, string | Buffer][]} */
    this.fields = [];
  }

  /**
   * @param {string} name
   * @param {string | Buffer} data
   */
  add(name, data) {
    this.fields.push([name, data]);
  }

  /**
   * @param {string} name
   * @param {Iterable<unknown>} [items]
   */
  addEach(name, items = []) {
    for (const item of items) this.add(name, String(item));
  }

  /** @param {string} name */
  all(name) {
    return this.fields.filter((field) => field[0] === name).map((field) => bytesOf(field[1]));
  }

  /** @param {string} name */
  has(name) {
    return this.fields.some((field) => field[0] === name);
  }

  /** @param {string} name */
  text(name) {
    return this.all(name)[0]?.toString() ?? "";
  }

  save() {
    const contents = this.all("save");
    if (!this.has("folder")) return new GivenSave(contents[0]);
    return new GivenSave(Buffer.alloc(0), new Map(this.all("file").map((name, i) => [name.toString(), contents[i]])));
  }

  /**
   * The request that this one carries under a name.
   * @param {string} name
   */
  inner(name) {
    const inner = new Message(this.text(name));
    for (const [outerName, data] of this.fields) {
      if (outerName.startsWith(`${name}-`)) inner.add(outerName.slice(name.length + 1), data);
    }
    return inner;
  }

  encode() {
    const sizes = this.fields.map(([name, data]) => ` ${name}=${Buffer.byteLength(data)}`);
    const parts = [`@${token} ${this.verb}${sizes.join("")}\n`, ...this.fields.map((field) => field[1])];
    // Text needs no buffer. Halves of a surrogate pair must not meet, or they would take fewer bytes than was said.
    const isText = parts.every((part) => typeof part === "string" && !/^[\udc00-\udfff]/.test(part));
    return isText ? parts.join("") : Buffer.concat(parts.map(bytesOf));
  }
}

/** Puts requests together from whatever pieces they arrive in. */
class Reader {
  #header = "";
  /** @type {Message | undefined} */
  #request;
  #field = 0;
  #filled = 0;

  /**
   * Returns the request that a piece ends, if any. The next is sent only after its reply.
   * @param {Buffer} piece
   */
  read(piece) {
    let at = 0;
    if (!this.#request) {
      const end = piece.indexOf(10);
      this.#header += piece.toString("latin1", 0, end < 0 ? piece.length : end);
      if (end < 0) return undefined;
      this.#request = this.#begin();
      at = end + 1;
    }
    const request = this.#request;
    for (; this.#field < request.fields.length; this.#field++) {
      const data = bytesOf(request.fields[this.#field][1]);
      const copied = piece.copy(data, this.#filled, at);
      at += copied;
      this.#filled += copied;
      if (this.#filled < data.length) return undefined;
      this.#filled = 0;
    }
    this.#request = undefined;
    return request;
  }

  #begin() {
    const [, verb, ...words] = this.#header.split(" ");
    const request = new Message(verb);
    for (const word of words) {
      const [name, size] = word.split("=");
      // Not from the shared pool, so that bytes.buffer is the save and nothing else.
      request.add(name, Buffer.allocUnsafeSlow(Number(size)));
    }
    this.#header = "";
    this.#field = 0;
    return request;
  }
}

class Reply extends Message {
  /** @type {Promise<unknown>[]} What the game's calls to the adapter have left to finish. */
  unfinished = [];
  /** @type {Message | undefined} A request to try at the first event of an object. */
  meanwhile;
  saving = false;

  constructor() {
    super("ok");
  }

  /**
   * The first failure stands, but for a graver one. "mistake" is no reply of the protocol's, so compatcheck stops and shows its reason.
   * @param {string} verb
   * @param {string} reason
   * @param {string} [trace]
   */
  fail(verb, reason, trace) {
    const gravity = (/** @type {string} */ name) => ["ok", "refused", "crashed", "mistake"].indexOf(name === "recovered" ? "refused" : name);
    if (gravity(verb) <= gravity(this.verb)) return;
    this.verb = verb;
    this.fields = this.fields.filter(([name]) => name !== "reason" && name !== "trace");
    this.add("reason", reason);
    if (trace) this.add("trace", trace);
    if (this.saving) this.add("saving", "");
  }

  /** @param {unknown} thrown */
  crash(thrown) {
    if (!isError(thrown)) return this.fail("crashed", `${typeof thrown}: ${brief(thrown)}`);
    // A subclass is called Error unless it names itself.
    const type = thrown.name === "Error" ? thrown.constructor.name : thrown.name;
    this.fail("crashed", `${type || "Error"}: ${thrown.message}`, String(thrown.stack ?? ""));
  }

  /**
   * Returns whether the request is still going well.
   * @param {unknown} result
   */
  refuseIfFalse(result) {
    if (result === false) this.fail("refused", "");
    return this.verb === "ok";
  }

  /**
   * @param {string} hook
   * @param {unknown} save
   */
  give(hook, save) {
    if (!this.refuseIfFalse(save)) return;
    const content = save instanceof GivenSave ? (save.files ?? save.bytes) : save;
    if (!types.isMap(content)) return this.add("save", contentOf(hook, content));
    this.add("folder", "");
    for (const [name, file] of content) {
      this.add("file", String(name));
      this.add("save", contentOf(hook, file));
    }
  }

  /**
   * @param {string} hook
   * @param {unknown} entry
   */
  giveEntry(hook, entry) {
    if (this.refuseIfFalse(Boolean(entry))) this.add("text", contentOf(hook, entry));
  }
}

/** @param {string | Buffer} data */
function bytesOf(data) {
  return typeof data === "string" ? Buffer.from(data) : data;
}

/** @param {unknown} value */
function brief(value) {
  return inspect(value, { depth: 0, breakLength: Infinity }).slice(0, 200);
}

/**
 * This and the other tests of a type also know values from another vm context.
 * @param {unknown} value
 * @returns {value is Error}
 */
function isError(value) {
  return value instanceof Error || types.isNativeError(value);
}

/**
 * @param {string} hook
 * @param {unknown} value
 */
function contentOf(hook, value) {
  if (typeof value === "string") return value;
  if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (types.isAnyArrayBuffer(value)) return Buffer.from(value);
  throw new Mistake(`the hook ${hook} has to return text or bytes, and not ${brief(value)}`);
}

/**
 * @template T
 * @param {string} hook
 * @param {Iterable<T>} value
 */
function listOf(hook, value) {
  if (typeof value === "object" && value && Symbol.iterator in value) return [...value];
  throw new Mistake(`the hook ${hook} has to return a list, and not ${brief(value)}`);
}

// State

/** @param {unknown} state */
function stateAsJson(state) {
  if (typeof state === "string") return state;
  if (typeof state === "object" && state) return toJson("state", state);
  throw new Mistake(`the hook state has to return an object or JSON text, and not ${brief(state)}`);
}

/**
 * Unlike JSON.stringify it loses nothing, so that a game's writer can be held against it, and it takes any depth.
 * @param {string} hook
 * @param {unknown} root
 */
function toJson(hook, root) {
  let json = "";
  /** @type {{holder: object, members: Iterator<[unknown, unknown]>, isList: boolean, comma: string}[]} */
  const open = [];
  const holders = new Set();
  const begin = (/** @type {any} */ given) => {
    const value = typeof given === "object" && typeof given?.toJSON === "function" && !ArrayBuffer.isView(given) ? given.toJSON() : given;
    if (typeof value !== "object" || value === null) {
      json += typeof value === "number" || typeof value === "bigint" ? String(value) : (JSON.stringify(value) ?? "null");
      return;
    }
    if (holders.has(given)) throw new Mistake(`the hook ${hook} returned a value that holds itself; give a link as an id`);
    holders.add(given);
    const isList = !types.isMap(value) && Symbol.iterator in value;
    const members = isList ? [...value].entries() : (types.isMap(value) ? value : Object.entries(value))[Symbol.iterator]();
    open.push({ holder: given, members, isList, comma: "" });
    json += isList ? "[" : "{";
  };
  begin(root);
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const { done, value: member } = top.members.next();
    if (done) {
      json += top.isList ? "]" : "}";
      holders.delete(top.holder);
      open.pop();
    } else if (top.isList || !["undefined", "function", "symbol"].includes(typeof member[1])) {
      json += top.isList ? top.comma : `${top.comma}${JSON.stringify(String(member[0]))}:`;
      top.comma = ",";
      begin(member[1]);
    }
  }
  return json;
}

// The canary

let canariesBuilt = 0;

/** A harmless global, for a loader that looks a save's type names up there. It only counts. */
class CompatCheckCanary {
  constructor() {
    canariesBuilt++;
  }

  // Some loaders build nothing, and only give an object the prototype. That shows when it is saved.
  toJSON() {
    canariesBuilt++;
    return { ...this };
  }
}

/** The member that a damaged save tries to give every object, through `__proto__`. */
const pollutant = "compatCheckCanary";

const ownCanary = {
  names: [CompatCheckCanary.name, `__proto__.${pollutant}`],
  built() {
    if (Object.hasOwn(Object.prototype, pollutant)) {
      Reflect.deleteProperty(Object.prototype, pollutant);
      canariesBuilt++;
    }
    return canariesBuilt;
  },
};

// Serving

/** @type {Reply | undefined} The reply that is being made. */
let current;

/**
 * Says, from a hook, that the game refused.
 * @param {string} [reason]
 */
function refuse(reason = "") {
  current?.fail("refused", String(reason));
}

/**
 * Says, from a hook, that the game loaded a backup in the save's place.
 * @param {string} [reason]
 */
function recover(reason = "") {
  current?.fail("recovered", String(reason));
}

/** Says, from resave, that the load is over, so that a failure after it is the writer's. */
function saving() {
  if (current) current.saving = true;
}

/** @typedef {(request: Message, reply: Reply) => unknown} Verb */

class Adapter {
  #hooks;
  #canary;
  /** @type {Map<string, Verb>} */
  #verbs = new Map();
  #games = 0;
  /** @type {(() => Saved) | undefined} */
  #finishSave;
  /** @type {((thrown: unknown) => void) | undefined} */
  #interrupt;

  /** @param {Hooks} hooks */
  constructor(hooks) {
    this.#hooks = hooks;
    this.#canary = hooks.canary ?? ownCanary;
    // A verb is offered only if its hook is there.
    const all = /** @type {Required<Hooks>} */ (hooks);
    this.#offerSaves(all);
    this.#offerPlay(all);
  }

  /**
   * @param {unknown} hook
   * @param {string} name
   * @param {Verb} verb
   */
  #offer(hook, name, verb) {
    if (hook) this.#verbs.set(name, verb);
  }

  /** @param {Required<Hooks>} h */
  #offerSaves(h) {
    this.#offer(h.resave, "resave", async (m, reply) => reply.give("resave", await h.resave(m.save())));
    this.#offer(h.write, "write", async (m, reply) => reply.give("write", await h.write(m.text("state"))));
    this.#offer(h.decode, "decode", async (m, reply) => reply.give("decode", await h.decode(m.save())));
    this.#offer(h.encode, "encode", async (m, reply) => reply.give("encode", await h.encode(m.save())));
    this.#offer(h.start, "start", () => this.#start());
    this.#offer(h.load, "load", async (m, reply) => {
      if (reply.refuseIfFalse(await h.load(m.save())) && h.losses) reply.addEach("loss", listOf("losses", await h.losses()));
    });
    this.#offer(h.prescan, "prescan", async (m, reply) => reply.refuseIfFalse(await h.prescan(m.save())));
    this.#offer(h.save, "save", async (_, reply) => reply.give("save", await h.save()));
    this.#offer(h.saveChanges, "save-changes", async (_, reply) => reply.give("saveChanges", await h.saveChanges()));
    this.#offer(h.beginSave, "begin-save", async (_, reply) => {
      const finish = await h.beginSave();
      if (!reply.refuseIfFalse(finish)) return;
      if (typeof finish !== "function") throw new Mistake(`the hook beginSave has to return a function, and not ${brief(finish)}`);
      this.#finishSave = finish;
    });
    this.#offer(h.beginSave, "finish-save", async (_, reply) => {
      if (this.#finishSave) reply.give("beginSave", await this.#finishSave());
      else reply.fail("refused", "no save was begun");
    });
  }

  /** @param {Required<Hooks>} h */
  #offerPlay(h) {
    this.#offer(h.state, "look", async (_, reply) => {
      reply.add("state", stateAsJson(await h.state()));
      if (h.objects) reply.addEach("object", listOf("objects", await h.objects()).map(objectAsJson));
    });
    this.#offer(h.actions, "act", (m) => h.actions[m.text("name")](Number(m.text("which")), Number(m.text("amount"))));
    this.#offer(h.mark, "mark", (m) => h.mark(m.text("name")));
    this.#offer(h.setValidator, "validator", (m) => h.setValidator(validatorNamed(m.text("name"))));
    this.#offer(h.disableMod, "disable-mod", (m) => h.disableMod(m.text("name")));
    this.#offer(h.registerMod, "register-mod", async (m, reply) => reply.refuseIfFalse(await h.registerMod(m.text("name"))));
    this.#offer(h.findItem, "find-item", async (m, reply) => reply.refuseIfFalse(Boolean(await h.findItem(m.text("name")))));
    this.#offer(h.capture, "capture", async (m, reply) => reply.giveEntry("capture", await h.capture(m.text("name"))));
    this.#offer(h.captureByGuid, "capture-by-guid", async (m, reply) => reply.giveEntry("captureByGuid", await h.captureByGuid(m.text("name"))));
    this.#offer(h.apply, "apply", async (m, reply) => reply.refuseIfFalse(await h.apply(m.text("name"), m.text("text"))));
    this.#offer(h.applyByGuid, "apply-by-guid", async (m, reply) => {
      const allowed = m.has("no-list") ? null : m.all("allowed").map(String);
      reply.refuseIfFalse(await h.applyByGuid(m.text("name"), m.text("text"), allowed));
    });
    this.#offer(h.selfCheck, "self-check", async (_, reply) => reply.refuseIfFalse(await h.selfCheck()));
  }

  hello() {
    const h = this.#hooks;
    const hello = new Message("hello");
    hello.add("protocol", "1");
    hello.addEach("verb", [...this.#verbs.keys(), "coverage"]);
    hello.addEach("action", Object.keys(h.actions ?? {}));
    hello.addEach("item", h.items);
    hello.addEach("canary", this.#canary.names);
    hello.add("entry-length", String(h.entryLength ?? 0));
    hello.add("entry-depth", String(h.entryDepth ?? 0));
    for (const [name, hook] of Object.entries({ objects: h.objects, events: h.observe, restored: h.onRestored, losses: h.losses })) {
      if (hook) hello.add("reports", name);
    }
    return hello;
  }

  /**
   * @param {Message} request
   * @param {(reply: Message) => void} send
   */
  answer(request, send) {
    if (request.verb === "coverage") return send(coverageReply(request));
    const reply = new Reply();
    const canariesBefore = this.#canary.built();
    const timersBefore = countTimers();
    const finish = () => {
      if (current !== reply) return;
      current = undefined;
      this.#interrupt = undefined;
      const canaries = this.#canary.built() - canariesBefore;
      if (canaries) reply.add("canaries", String(canaries));
      send(reply);
    };
    // Node reports an unhandled rejection only when the microtasks have run out, and a timer of no delay takes 1 ms.
    const finishSoon = () => (countTimers() > timersBefore ? setTimeout(() => setImmediate(finish), 1) : setImmediate(finish));
    // The hook may be waiting for what has just failed, so the reply does not wait for the hook.
    const interrupt = (/** @type {unknown} */ thrown) => {
      reply.crash(thrown);
      finishSoon();
    };
    // What is left of the last game may still fail while a new one starts.
    this.#interrupt = request.verb === "start" ? undefined : interrupt;
    if (request.has("meanwhile")) reply.meanwhile = request.inner("meanwhile");
    current = reply;
    this.#attempt(request, reply).then(finishSoon);
  }

  /**
   * Takes an exception or a rejection that nothing has caught.
   * @param {unknown} thrown
   */
  stray(thrown) {
    if (this.#interrupt) this.#interrupt(thrown);
    else process.stderr.write(`Uncaught, and no request's fault: ${inspect(thrown)}\n`);
  }

  /**
   * @param {Message} request
   * @param {Reply} reply
   */
  async #attempt(request, reply) {
    try {
      const verb = this.#verbs.get(request.verb);
      if (!verb) throw new Mistake(`there is no hook for ${request.verb}`);
      await verb(request, reply);
      while (reply.unfinished.length > 0) await reply.unfinished.shift();
    } catch (thrown) {
      if (thrown instanceof Mistake) reply.fail("mistake", thrown.message);
      else if (!this.#hooks.refuseOn?.some((type) => thrown instanceof type)) reply.crash(thrown);
      else reply.fail("refused", isError(thrown) ? String(thrown.message) : brief(thrown));
    }
  }

  async #start() {
    // A game that is a singleton keeps its old listeners, which must fall silent.
    const game = ++this.#games;
    this.#finishSave = undefined;
    await this.#hooks.start?.();
    await this.#hooks.observe?.((phase, subject = "") => {
      if (current && game === this.#games) this.#report(current, phase, subject);
    });
    await this.#hooks.onRestored?.(() => {
      if (current && game === this.#games) this.#restored(current);
    });
  }

  /**
   * @param {Reply} reply
   * @param {string} phase
   * @param {string} subject
   */
  #report(reply, phase, subject) {
    reply.add("event", `${phase} ${subject}`);
    const request = reply.meanwhile;
    if (!request || phase === "log" || subject === "" || !this.#verbs.has(request.verb)) return;
    reply.meanwhile = undefined;
    const inner = new Reply();
    current = inner;
    const tried = this.#attempt(request, inner);
    current = reply;
    reply.unfinished.push(tried.then(() => {
      if (inner.verb === "crashed" || inner.verb === "mistake") reply.fail(inner.verb, inner.text("reason"), inner.text("trace"));
      reply.add("meanwhile", inner.verb === "ok" ? "ok" : "refused");
      reply.add("meanwhile-text", inner.text("text"));
    }));
  }

  /** @param {Reply} reply */
  #restored(reply) {
    const state = this.#hooks.state?.();
    const read = async () => {
      // The load goes on to change the state, so there is no await unless there has to be.
      reply.add("restored", stateAsJson(types.isPromise(state) ? await state : state));
    };
    const reading = read();
    reading.catch(() => {}); // it is awaited later
    reply.unfinished.push(reading);
  }
}

function countTimers() {
  return process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
}

/** @param {LiveObject} object */
function objectAsJson(object) {
  return toJson("objects", { ...object, owner: object?.owner?.toString() });
}

/** @param {string} name */
function validatorNamed(name) {
  if (name === "none") return null;
  return (/** @type {Validation} */ shown) => {
    current?.add("validation", toJson("setValidator", shown));
    if (name !== "silent") shown.cancel = name === "cancels";
  };
}

/** @type {(value: unknown) => boolean} */
const isFunction = (value) => typeof value === "function";

/** @type {(value: unknown, test: (item: unknown) => boolean) => boolean} */
const isListOf = (value, test) => Array.isArray(value) && value.every(test);

/** @type {(value: unknown) => boolean} */
const isNames = (value) => isListOf(value, (name) => typeof name === "string");

/** @type {[names: string, kind: string, fits: (value: any) => boolean][]} */
const hookKinds = [
  ["resave decode encode start load prescan save saveChanges state write objects observe onRestored mark", "a function", isFunction],
  ["disableMod registerMod beginSave setValidator losses findItem capture captureByGuid apply applyByGuid selfCheck", "a function", isFunction],
  ["actions", "an object of functions", (value) => value?.constructor?.name === "Object" && Object.values(value).every(isFunction)],
  ["items", "an array of strings", isNames],
  ["entryLength entryDepth", "an integer", Number.isInteger],
  ["canary", "{names, built}", (value) => isNames(value?.names) && isFunction(value.built)],
  ["refuseOn", "an array of classes", (value) => isListOf(value, (type) => typeof type === "function" && Boolean(type.prototype))],
];

/** @param {Hooks} hooks */
function mistakeIn(hooks) {
  if (typeof hooks !== "object" || !hooks) return "serve takes an object of hooks";
  for (const [name, value] of Object.entries(hooks)) {
    const [, kind, fits] = hookKinds.find(([names]) => names.split(" ").includes(name)) ?? [];
    if (!fits) return `there is no hook ${name}; there are ${hookKinds.map(([names]) => names).join(" ")}`;
    if (value !== undefined && !fits(value)) return `${name} has to be ${kind}, and not ${brief(value)}`;
  }
  if (!hooks.resave && !(hooks.load && hooks.save)) return "give resave, or both load and save";
  if (!hooks.state && (hooks.objects || hooks.onRestored)) return "objects and onRestored need state";
  return undefined;
}

/**
 * @param {string} problem
 * @returns {never}
 */
function quit(problem) {
  fs.writeSync(2, `compatcheck adapter: ${problem}\n`);
  process.exit(2);
}

/**
 * Answers compatcheck until it has finished, and then ends the process. It returns at once, as the answers need the event loop.
 * @param {Hooks} hooks
 */
function serve(hooks) {
  if (!wanted) quit("this is for compatcheck to start; name it as target.serve");
  if (!port) quit("compatcheck could open no port on 127.0.0.1");
  const mistake = mistakeIn(hooks);
  if (mistake) quit(mistake);
  if (!hooks.canary) Object.defineProperty(globalThis, CompatCheckCanary.name, { value: CompatCheckCanary, configurable: true });
  const adapter = new Adapter(hooks);
  const reader = new Reader();
  const buffer = Buffer.alloc(1 << 16);
  const send = (/** @type {Message} */ message) => void socket.write(message.encode());
  const callback = (/** @type {number} */ size) => {
    const request = reader.read(buffer.subarray(0, size));
    if (request) adapter.answer(request, send);
    return true;
  };
  // The standard streams stay the game's, as its workers and child processes may print at any moment.
  const socket = net.connect({ host: "127.0.0.1", port: Number(port), noDelay: true, onread: { buffer, callback } }, () => {
    process.on("uncaughtException", (thrown) => adapter.stray(thrown));
    process.on("unhandledRejection", (thrown) => adapter.stray(thrown));
    coverage?.take(); // so far no hook has run
    send(adapter.hello());
  });
  socket.on("error", (error) => quit(`the connection to compatcheck failed: ${error.message}`));
  socket.on("close", () => process.exit(0));
}

// Coverage

/** @typedef {import("node:inspector").Profiler.FunctionCoverage} FunctionCoverage */
/** @typedef {import("node:inspector").Profiler.CoverageRange} Range */
/** @typedef {import("node:inspector").Debugger.ScriptParsedEventDataType} ParsedScript */
/** @typedef {{file: string, line: number}} Place */
/** @typedef {{code: Set<number>, ran: Set<number>, functions: Set<string>}} SourceFile */

/** Finds words and literals. It captures those that are code, and skips comments and the words that only open a block. */
const tokens = new RegExp([
  /\/\/.*|\/\*[^]*?\*\/|(?:else|try|finally|do)(?![\w$])/.source,
  `(${[
    /[\w$\u0080-\uffff]+/,
    /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"/,
    /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'/,
    /`[^`\\]*(?:\\[^][^`\\]*)*`/,
    /\/(?<=(?:[(,=:[!&|?{;>]|return)\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//,
  ].map((part) => part.source).join("|")})`,
].join("|"), "g");

/**
 * Returns the path of a URL or a path, if that is a source file of the game's own.
 * @param {string} name
 * @param {URL} base
 */
function ownFile(name, base) {
  try {
    const file = path.isAbsolute(name) ? path.resolve(name) : fileURLToPath(new URL(name, base));
    const isInstalled = path.relative("", file).split(path.sep).includes("node_modules");
    const isAdapter = file === thisModule.filename || path.basename(file) === "compatcheck.cjs";
    return !isInstalled && !isAdapter && fs.statSync(file).isFile() ? file : undefined;
  } catch {
    return undefined; // it is the runtime's, or was made up by a bundler
  }
}

/**
 * Returns the index of the last number that is at most a limit, or -1.
 * @param {number[]} sorted
 * @param {number} limit
 */
function lastUpTo(sorted, limit) {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * Returns the offsets at which code that ran starts and stops, by turns. V8 lists only the blocks whose count is not their parent's.
 * @param {Range[]} ranges In order, each before those inside it.
 */
function edgesOf(ranges) {
  /** @type {number[]} */
  const edges = [];
  /** @type {Range[]} */
  const open = [];
  const turnAt = (/** @type {number} */ offset) => {
    const runs = (open.at(-1)?.count ?? 0) > 0;
    if (runs === (edges.length % 2 === 1)) return;
    if (edges.at(-1) === offset) edges.pop();
    else edges.push(offset);
  };
  const closeUpTo = (/** @type {number} */ offset) => {
    for (let top = open.at(-1); top && top.endOffset <= offset; top = open.at(-1)) {
      open.pop();
      turnAt(top.endOffset);
    }
  };
  for (const range of ranges) {
    closeUpTo(range.startOffset);
    open.push(range);
    turnAt(range.startOffset);
  }
  closeUpTo(Infinity);
  return edges;
}

/** A script's source map, which knows only the files that are the game's own. */
class Origins {
  #map;
  #base;
  #root;
  /** @type {Map<string, string | undefined>} */
  #files = new Map();

  /**
   * @param {string} address
   * @param {URL} script
   */
  constructor(address, script) {
    const url = new URL(address, script);
    const isInline = url.protocol === "data:";
    const inline = address.slice(address.indexOf(",") + 1);
    const decode = () => (/^[^,]*;base64,/.test(address) ? Buffer.from(inline, "base64").toString() : decodeURIComponent(inline));
    const payload = JSON.parse(isInline ? decode() : fs.readFileSync(url, "utf8"));
    this.#base = isInline ? script : url;
    this.#root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, "/") : "";
    this.#map = new (require("node:module").SourceMap)(payload);
    /** @type {string[]} */
    const sources = payload.sources ?? payload.sections.flatMap((/** @type {any} */ section) => section.map.sources);
    for (const source of sources) this.#files.set(source, this.#resolve(this.#root + source));
    if (![...this.#files.values()].some(Boolean)) throw new Error("none of its sources is a file of the game's");
  }

  /** @param {string} source */
  #resolve(source) {
    // webpack names a source from the project's folder, which is taken to be the working one or the one above the map.
    const inProject = /^webpack:\/\/[^/]*\/(.*)/.exec(source)?.[1];
    if (inProject === undefined) return ownFile(source, this.#base);
    return ownFile(inProject, workingFolder()) ?? ownFile(`../${inProject}`, this.#base);
  }

  /**
   * @param {number} line Counted from 0, as the column is.
   * @param {number} column
   * @returns {Place | undefined}
   */
  of(line, column) {
    const entry = this.#map.findEntry(line, column);
    if (!("generatedLine" in entry) || entry.generatedLine !== line) return undefined;
    const file = this.#files.get(entry.originalSource);
    return file ? { file, line: entry.originalLine + 1 } : undefined;
  }
}

function workingFolder() {
  return pathToFileURL(process.cwd() + path.sep);
}

/** A text that V8 has compiled, which holds some of the game's own code. */
class Script {
  #source;
  #file;
  #origins;
  #firstLine;
  #lineStarts = [0];
  /** @type {Map<number, {range: Range, name: string, first?: Place}>} V8 lists a function only while it or the one around it runs. */
  #functions = new Map();
  /** @type {Map<string, {offsets: number[], lines: number[]}> | undefined} */
  #tokensByFile;

  /**
   * @param {ParsedScript} parsed
   * @param {string} source
   * @param {string | undefined} file
   * @param {Origins | undefined} origins
   */
  constructor(parsed, source, file, origins) {
    this.#source = source;
    this.#file = file;
    this.#origins = origins;
    this.#firstLine = parsed.startLine + 1;
    for (const end of source.matchAll(/\r\n?|\n/g)) this.#lineStarts.push(end.index + end[0].length);
    /** It is short, as every point starts with it. */
    this.name = require("node:crypto").createHash("sha256").update(parsed.url).digest("base64").slice(0, 6);
  }

  /** @param {number} offset */
  #placeOf(offset) {
    const line = lastUpTo(this.#lineStarts, offset);
    if (this.#origins) return this.#origins.of(line, offset - this.#lineStarts[line]);
    return this.#file && line + this.#firstLine > 0 ? { file: this.#file, line: line + this.#firstLine } : undefined;
  }

  /**
   * Yields the offset of each token of code.
   * @param {number} from
   * @param {number} to
   */
  *#tokensIn(from, to) {
    for (const match of this.#source.slice(from, to).matchAll(tokens)) {
      if (match[1]) yield from + match.index;
    }
  }

  /** @param {Range} range */
  #firstPlaceIn({ startOffset, endOffset }) {
    const atStart = this.#placeOf(startOffset);
    if (atStart) return atStart;
    // A map may have nothing for the words before a function's name.
    const line = lastUpTo(this.#lineStarts, startOffset);
    for (const offset of this.#tokensIn(startOffset, Math.min(endOffset, startOffset + 80, this.#lineStarts[line + 1] ?? Infinity))) {
      const place = this.#placeOf(offset);
      if (place) return place;
    }
    return undefined;
  }

  /** @param {Range} range */
  #lastPlaceIn({ startOffset, endOffset }) {
    return this.#placeOf(endOffset - 1) ?? [...this.#tokensIn(startOffset, endOffset)].map((offset) => this.#placeOf(offset)).findLast(Boolean);
  }

  /**
   * Notes a function, and returns whether it is the game's own.
   * @param {FunctionCoverage} counted
   */
  note({ functionName: name, ranges: [range] }) {
    // Two functions may start together, or end together.
    const key = range.startOffset * (this.#source.length + 1) + range.endOffset;
    let known = this.#functions.get(key);
    if (!known) {
      known = { range: { ...range, count: 0 }, name, first: this.#firstPlaceIn(range) };
      this.#functions.set(key, known);
    }
    return Boolean(known.first);
  }

  #findTokens() {
    /** @type {Map<string, {offsets: number[], lines: number[]}>} */
    const byFile = new Map();
    for (const offset of this.#tokensIn(0, this.#source.length)) {
      const place = this.#placeOf(offset);
      if (!place) continue;
      const found = byFile.get(place.file) ?? { offsets: [], lines: [] };
      byFile.set(place.file, found);
      found.offsets.push(offset);
      found.lines.push(place.line);
    }
    return byFile;
  }

  /**
   * A line ran if any token on it did. It is code if it has a token, and is in a function or ran.
   * @param {FunctionCoverage[]} counted
   * @param {Map<string, SourceFile>} files
   */
  addLines(counted, files) {
    this.#tokensByFile ??= this.#findTokens();
    const ranges = [...[...this.#functions.values()].map((known) => known.range), ...counted.flatMap((one) => one.ranges)];
    const edges = edgesOf(ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset));
    for (const [name, { offsets, lines }] of this.#tokensByFile) {
      const ran = lines.filter((_, i) => lastUpTo(edges, offsets[i]) % 2 === 0);
      if (ran.length === 0) continue;
      const file = files.get(name) ?? { code: new Set(), ran: new Set(), functions: new Set() };
      files.set(name, file);
      const inFunctions = this.#addFunctions(name, file);
      for (const line of ran) file.ran.add(line);
      for (const line of lines) {
        if (inFunctions.has(line) || file.ran.has(line)) file.code.add(line);
      }
    }
  }

  /**
   * Returns the lines that they span.
   * @param {string} fileName
   * @param {SourceFile} file
   */
  #addFunctions(fileName, file) {
    const spanned = new Set();
    for (const { range, name, first } of this.#functions.values()) {
      if (first?.file !== fileName) continue;
      // V8 also counts a whole script as a function, and a class's initialisers as one such as <static_initializer>.
      const isWhole = name === "" && range.startOffset === 0 && range.endOffset >= this.#source.length;
      const last = isWhole || name.startsWith("<") ? undefined : this.#lastPlaceIn(range);
      if (last?.file !== fileName || last.line < first.line) continue;
      file.functions.add(`${first.line} ${last.line} ${name.replace(/\s+/g, " ")}`);
      for (let line = first.line; line <= last.line; line++) spanned.add(line);
    }
    return spanned;
  }
}

/** After so many requests for points, and none for lines, a process is taken to be a fuzzer's. */
const pointsOfAFuzzer = 50;

/** V8's block counters. Only code that is compiled after this has started has them. */
class Coverage {
  #session = new (require("node:inspector").Session)();
  /** @type {Map<string, ParsedScript>} */
  #parsed = new Map();
  /** @type {Map<string, Script | undefined>} By name and hash, as a game may run one text again for each new game. */
  #scripts = new Map();
  #pointsInARow = 0;

  constructor() {
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params }) => {
      if (params.url && !params.url.startsWith("node:")) this.#parsed.set(params.scriptId, params);
    });
    // The debugger gives each script's text as it was run. It stays on, as V8 drops the counters with it.
    this.#ask("Debugger.enable");
    this.#ask("Debugger.setSkipAllPauses", { skip: true });
    this.#ask("Profiler.enable");
    this.#countExactly();
  }

  /** Optimised code does not count its calls, so V8 leaves out an optimised function whose blocks all ran equally often. */
  #countExactly() {
    require("node:v8").setFlagsFromString("--no-turbofan --no-maglev");
    this.#ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true }); // which also discards optimised code
  }

  /** A fuzzer gains more from twice the speed than it loses with such functions, which it has long since seen. */
  #countQuickly() {
    const canOptimise = "WebAssembly" in globalThis; // --jitless takes both away
    if (canOptimise) require("node:v8").setFlagsFromString("--turbofan");
  }

  /**
   * A session with its own thread is answered at once.
   * @param {string} method
   * @param {object} [params]
   * @returns {any}
   */
  #ask(method, params = {}) {
    /** @type {{error?: Error | null, result?: object}} */
    let answer = {};
    this.#session.post(method, params, (error, result) => {
      answer = { error, result };
    });
    if (answer.error) throw answer.error;
    return answer.result;
  }

  /** @param {string} id */
  #script(id) {
    const parsed = this.#parsed.get(id);
    if (!parsed) return undefined;
    const key = `${parsed.url} ${parsed.hash}`;
    if (!this.#scripts.has(key)) this.#scripts.set(key, this.#open(parsed));
    return this.#scripts.get(key);
  }

  /** @param {ParsedScript} parsed */
  #open(parsed) {
    const url = parsed.url.startsWith("file:") ? new URL(parsed.url) : pathToFileURL(parsed.url);
    if (path.relative("", fileURLToPath(url)).split(path.sep).includes("node_modules")) return undefined;
    const file = ownFile(url.href, url);
    let origins;
    try {
      if (parsed.sourceMapURL) origins = new Origins(parsed.sourceMapURL, url);
    } catch (error) {
      process.stderr.write(`compatcheck adapter: the source map of ${parsed.url} is not used: ${error}\n`);
    }
    if (!file && !origins) return undefined;
    return new Script(parsed, this.#ask("Debugger.getScriptSource", { scriptId: parsed.scriptId }).scriptSource, file, origins);
  }

  /** Returns the game's own functions, with their counts since the last time. */
  take() {
    /** @type {import("node:inspector").Profiler.ScriptCoverage[]} */
    const all = this.#ask("Profiler.takePreciseCoverage").result;
    return all.flatMap(({ scriptId, functions }) => {
      const script = this.#script(scriptId);
      return script ? [{ script, counted: functions.filter((one) => script.note(one)) }] : [];
    });
  }

  /** A point is a stretch of a function that ran with no gap, so each branch that is newly taken makes a new one. */
  points() {
    if (++this.#pointsInARow === pointsOfAFuzzer) this.#countQuickly();
    let points = "";
    for (const { script, counted } of this.take()) {
      for (const { ranges } of counted) {
        const edges = edgesOf(ranges);
        for (let i = 0; i < edges.length; i += 2) points += `${script.name} ${edges[i]} ${edges[i + 1]}\n`;
      }
    }
    return points;
  }

  lines() {
    /** @type {Map<string, SourceFile>} */
    const files = new Map();
    for (const { script, counted } of this.take()) script.addLines(counted, files);
    if (this.#pointsInARow >= pointsOfAFuzzer) this.#countExactly();
    this.#pointsInARow = 0;
    return files;
  }
}

/** @param {Message} request */
function coverageReply(request) {
  const reply = new Reply();
  const inOrder = (/** @type {Set<number>} */ lines) => [...lines].sort((a, b) => a - b).join(" ");
  try {
    if (!request.has("lines")) {
      reply.add("points", coverage?.points() ?? "");
      return reply;
    }
    for (const [name, file] of coverage?.lines() ?? []) {
      reply.add("file", name);
      reply.add("ran", inOrder(file.ran));
      reply.add("code", inOrder(file.code));
      reply.add("functions", [...file.functions].join("\n"));
    }
  } catch (thrown) {
    reply.crash(thrown);
  }
  return reply;
}

/**
 * Modules that are loaded already have no counters, nor has one that imports this. So the program is run again, with this preloaded.
 * @param {string} adapter
 * @returns {never}
 */
function restart(adapter) {
  const command = ["--require", adapter, ...process.execArgv, ...process.argv.slice(1)];
  const { error, signal, status } = require("node:child_process").spawnSync(process.execPath, command, { stdio: "inherit" });
  if (error) quit(`cannot start the program again for coverage: ${error.message}`);
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

function startCoverage() {
  if (!wanted || coverageSwitch !== "1" || !require("node:worker_threads").isMainThread) return undefined;
  // In a bundle this is no file of its own, and can only count what is compiled from now on.
  const { filename, isPreloading } = thisModule;
  if (filename && !isPreloading && !process.execArgv.includes(filename)) restart(filename);
  return new Coverage();
}

const coverage = startCoverage();

module.exports = { wanted, serve, refuse, recover, saving, CompatCheckCanary };
