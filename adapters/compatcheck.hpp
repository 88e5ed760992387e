// The compatcheck adapter for C++: protocol 1, C++11, no dependency. MIT licence.
//
//   if (compatcheck::Adapter::Wanted()) {
//     Game game;
//     compatcheck::Adapter adapter;
//     adapter.Start = [&] { game = Game(); };
//     adapter.Load = [&](const compatcheck::SaveFile& save) { return game.Load(save.Bytes); };
//     adapter.Save = [&] { return game.Save(); };
//     return adapter.RefuseOn<BadSave>().Serve();
//   }
//
// Every hook runs on the thread that calls Serve. A hook refuses by returning false, or by calling Refuse.
// An exception is a crash, unless RefuseOn names it. The header also builds without exceptions and RTTI.
// For coverage, build on Linux with -g -fsanitize-coverage=trace-pc (GCC 12 or later), or =trace-pc,no-prune (clang 13 or later).
// Fuzzing follows every file that has those flags, so leave them off a parser where you can. Without -g or no-prune it is
// still guided, but no unreached lines are listed. A block that throws counts to its end.
// The adapter talks over standard input and output, and sends whatever the game prints to standard error.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define COMPATCHECK_EXCEPTIONS
#endif

// The function that counts must not be counted itself, which older compilers cannot be told. GCC can also keep it quick in a debug build.
#if defined(__linux__) && defined(__clang__) && __clang_major__ >= 13
#define COMPATCHECK_UNCOUNTED no_sanitize("coverage")
#elif defined(__linux__) && !defined(__clang__) && defined(__GNUC__) && __GNUC__ >= 12
#define COMPATCHECK_UNCOUNTED no_sanitize_coverage, optimize("O2")
#endif

namespace compatcheck {

// A file, or a folder of files by path. A hook can return a string or a map in its place.
struct SaveFile {
  SaveFile(std::string bytes = "") : Bytes(std::move(bytes)) {}
  SaveFile(std::map<std::string, std::string> files) : Files(std::move(files)), IsFolder(true) {}
  std::string Bytes;
  std::map<std::string, std::string> Files;
  bool IsFolder = false;
};

// A part of a running game. Only ID is required. State and Transient are JSON.
struct LiveObject {
  std::string ID, Owner, GUID, Mod, State, Transient, Detection;
  bool Placed = false, Unsaved = false;
  long long Revision = -1;  // below 0 if it has no counter
};

// What a game shows its validator of a save with fewer slots. Cancel is the answer.
struct Validation {
  std::string Description, EngineVersion;
  std::map<std::string, int> Counts;
  bool Cancel = false;
};

namespace detail {

using Text = const std::string&;

inline std::string Variable(const char* name) {
#ifdef _MSC_VER
#pragma warning(suppress : 4996)
#endif
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Keeps standard output for the protocol, so that what any thread prints goes to standard error.
inline std::pair<std::FILE*, std::FILE*> TakeStreams() {
  std::fflush(stdout);
#ifdef _WIN32
  const int in = _dup(0), out = _dup(1);
  _dup2(2, 1);
  _setmode(in, _O_BINARY);
  _setmode(out, _O_BINARY);
  return {_fdopen(in, "rb"), _fdopen(out, "wb")};
#else
  const int in = dup(0), out = dup(1);
  dup2(2, 1);
  return {fdopen(in, "rb"), fdopen(out, "wb")};
#endif
}

struct Message {
  std::string verb = "ok";
  std::vector<std::pair<std::string, std::string>> fields;

  std::vector<std::string> All(Text name) const {
    std::vector<std::string> all;
    for (const auto& field : fields)
      if (field.first == name) all.push_back(field.second);
    return all;
  }
  bool Has(Text name) const { return !All(name).empty(); }
  std::string Get(Text name) const {
    for (const auto& field : fields)
      if (field.first == name) return field.second;
    return "";
  }
  int Number(Text name) const { return static_cast<int>(std::atoll(Get(name).c_str()) & 0x7fffffff); }

  SaveFile Save() const {
    if (!Has("folder")) return Get("save");
    const auto paths = All("file"), contents = All("save");
    std::map<std::string, std::string> files;
    for (size_t i = 0; i < paths.size(); ++i) files[paths[i]] = contents[i];
    return files;
  }

  Message Inner(Text name) const {
    Message inner;
    inner.verb = Get(name);
    for (const auto& field : fields)
      if (field.first.rfind(name + "-", 0) == 0) inner.fields.emplace_back(field.first.substr(name.size() + 1), field.second);
    return inner;
  }

  // Returns false when compatcheck has gone.
  bool Read(std::FILE* from) {
    std::vector<std::string> words(1);
    for (int c; (c = std::getc(from)) != '\n';) {
      if (c == EOF) return false;
      if (c == ' ' || c == '=') words.emplace_back();
      else words.back() += static_cast<char>(c);
    }
    if (words.size() < 2) return false;
    verb = words[1];
    fields.clear();
    for (size_t i = 2; i + 1 < words.size(); i += 2) {
      std::string data(static_cast<size_t>(std::atoll(words[i + 1].c_str())), '\0');
      if (std::fread(&data[0], 1, data.size(), from) != data.size()) return false;
      fields.emplace_back(words[i], std::move(data));
    }
    return true;
  }

  void Write(std::FILE* to) const {
    std::string whole = "@" + Variable("COMPATCHECK_TOKEN") + " " + verb;
    for (const auto& field : fields) whole += " " + field.first + "=" + std::to_string(field.second.size());
    whole += '\n';
    for (const auto& field : fields) whole += field.second;
    std::fwrite(whole.data(), 1, whole.size(), to);
    std::fflush(to);
  }
};

inline std::string Quote(Text text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\') json += c;
    else json += std::string("\\u00") + "0123456789abcdef"[c >> 4] + "0123456789abcdef"[c & 15];
  }
  return json + '"';
}

inline std::string Flag(bool flag) { return flag ? "true" : "false"; }

// Leaves out a member whose JSON is empty.
inline std::string Members(const std::map<std::string, std::string>& members) {
  std::string json;
  for (const auto& member : members)
    if (!member.second.empty()) json += (json.empty() ? "" : ",") + Quote(member.first) + ":" + member.second;
  return "{" + json + "}";
}

inline std::string Json(const LiveObject& o) {
  return Members({{"id", Quote(o.ID)}, {"owner", Quote(o.Owner)}, {"guid", Quote(o.GUID)}, {"mod", Quote(o.Mod)},
                  {"placed", Flag(o.Placed)}, {"unsaved", Flag(o.Unsaved)}, {"state", o.State}, {"transient", o.Transient},
                  {"detection", Quote(o.Detection)}, {"revision", o.Revision < 0 ? "" : std::to_string(o.Revision)}});
}

inline std::string Json(const Validation& v) {
  std::map<std::string, std::string> counts;
  for (const auto& count : v.Counts) counts[count.first] = std::to_string(count.second);
  return Members({{"description", Quote(v.Description)}, {"engineVersion", Quote(v.EngineVersion)},
                  {"counts", Members(counts)}, {"cancel", Flag(v.Cancel)}});
}

#ifdef COMPATCHECK_UNCOUNTED

// The blocks that ran, as a hash table whose filled slots are also a list. Any thread may add to it.
// It has builtins for std::atomic, whose functions would be counted.
struct Trace {
  enum { kNeverCalled, kIdle, kCounting };
  enum : size_t { kSlots = 1 << 20, kProbes = 64 };
  struct Slot {
    size_t address;
    Slot* next;
  };
  int state;
  Slot *slots, *filled;
};

// These two are weak, so that any number of files and libraries may include the header.
extern Trace trace;
__attribute__((weak, visibility("default"))) Trace trace;

// The compiler puts a call of this in each block.
extern "C" void __sanitizer_cov_trace_pc();
extern "C" __attribute__((weak, used, visibility("default"), COMPATCHECK_UNCOUNTED)) void __sanitizer_cov_trace_pc() {
  const int state = __atomic_load_n(&trace.state, __ATOMIC_ACQUIRE);
  if (__builtin_expect(state == Trace::kIdle, 1)) return;
  if (state == Trace::kNeverCalled) return __atomic_store_n(&trace.state, Trace::kIdle, __ATOMIC_RELAXED);
  const size_t address = reinterpret_cast<size_t>(__builtin_return_address(0));
  for (size_t probe = 0; probe < Trace::kProbes; ++probe) {
    Trace::Slot* slot = &trace.slots[(address / 4 + probe) % Trace::kSlots];
    size_t held = __atomic_load_n(&slot->address, __ATOMIC_RELAXED);
    if (held == 0 && __atomic_compare_exchange_n(&slot->address, &held, address, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
      slot->next = nullptr;
      while (!__atomic_compare_exchange_n(&trace.filled, &slot->next, slot, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) continue;
      return;
    }
    if (held == address) return;
  }
}

class Coverage {
 public:
  static bool IsBuiltIn() { return __atomic_load_n(&trace.state, __ATOMIC_RELAXED) != Trace::kNeverCalled; }

  // The table is never freed, as the game's threads may outlive the adapter.
  void Prepare() {
    if (!IsBuiltIn() || Variable("COMPATCHECK_COVERAGE") != "1" || trace.slots) return;
    trace.slots = static_cast<Trace::Slot*>(std::calloc(Trace::kSlots, sizeof(Trace::Slot)));
#ifdef __clang__
    const size_t shallow = BlocksOfBranch(0);
    isPruned_ = shallow > 0 && BlocksOfBranch(2) == shallow;
#endif
  }

  void Count(bool on) {
    if (trace.slots) __atomic_store_n(&trace.state, on ? Trace::kCounting : Trace::kIdle, __ATOMIC_RELEASE);
  }

  // Tells what ran since the last call, by offsets in files, which are the same wherever those are loaded.
  Message Take(bool lines) {
    Message reply;
    if (lines && isPruned_) {
      reply.verb = "refused";
      reply.fields.emplace_back("reason", "clang has left some blocks uncounted; build with -fsanitize-coverage=trace-pc,no-prune");
      return reply;
    }
    Drain([&](size_t address) { Note(address, lines); });
    std::string points;
    for (Mapping& mapping : mappings_) {
      if (!lines) points += mapping.ran;
      if (lines && !mapping.ran.empty()) {
        reply.fields.emplace_back("program", mapping.path);
        reply.fields.emplace_back("offsets", mapping.ran);
      }
      mapping.ran.clear();
    }
    if (!lines) reply.fields.emplace_back("points", points);
    return reply;
  }

 private:
  // The code of the program, or of a shared library.
  struct Mapping {
    size_t start, end, offset;
    std::string path, name, ran;
  };
  std::vector<Mapping> mappings_;
  Mapping* last_ = nullptr;
  bool isPruned_ = false;

  template <class Visit>
  static void Drain(Visit visit) {
    for (Trace::Slot* slot = __atomic_exchange_n(&trace.filled, nullptr, __ATOMIC_ACQUIRE); slot;) {
      Trace::Slot* next = slot->next;
      visit(__atomic_exchange_n(&slot->address, 0, __ATOMIC_RELEASE));
      slot = next;
    }
  }

#ifdef __clang__
  // The way for 2 has one block more than that for 0, which is of the kind that clang prunes. The empty asm keeps each apart.
  __attribute__((noinline)) static void Branch(int wanted) {
    const volatile int depth = wanted;
    if (depth == 0) {
      __asm__ volatile("" : : "i"(0));
    } else if (depth == 1) {
      __asm__ volatile("" : : "i"(1));
    } else {
      __asm__ volatile("" : : "i"(2));
    }
  }

  __attribute__((noinline)) size_t BlocksOfBranch(int depth) {
    Count(true);
    Branch(depth);
    Count(false);
    size_t blocks = 0;
    Drain([&](size_t) { ++blocks; });
    return blocks;
  }
#endif

  __attribute__((COMPATCHECK_UNCOUNTED)) void Note(size_t address, bool lines) {
    if (!last_ || address < last_->start || address >= last_->end) last_ = MappingOf(address);
    if (!last_) return;
    char text[24];
    char* const end = text + sizeof text;
    char* first = end;
    *--first = '\n';
    for (size_t rest = address - last_->start + last_->offset; rest > 0; rest /= 10) *--first = static_cast<char>('0' + rest % 10);
    if (!lines) last_->ran += last_->name;
    last_->ran.append(first, static_cast<size_t>(end - first));
  }

  Mapping* MappingOf(size_t address) {
    for (Mapping& mapping : mappings_)
      if (address >= mapping.start && address < mapping.end) return &mapping;
    std::FILE* maps = std::fopen("/proc/self/maps", "r");
    if (!maps) return nullptr;
    Mapping found{};
    char line[8192], path[4096];
    while (found.path.empty() && std::fgets(line, sizeof line, maps)) {
      const int read = std::sscanf(line, "%zx-%zx %*s %zx %*s %*s %4095[^\n]", &found.start, &found.end, &found.offset, path);
      if (read == 4 && address >= found.start && address < found.end) found.path = path;
    }
    std::fclose(maps);
    if (found.path.empty()) return nullptr;
    found.name = found.path.substr(found.path.rfind('/') + 1) + "+";
    mappings_.push_back(found);
    return &mappings_.back();
  }
};

#else

struct Coverage {
  static bool IsBuiltIn() { return false; }
  void Prepare() {}
  void Count(bool) {}
  Message Take(bool) { return {}; }
};

#endif

}  // namespace detail

// Give Resave, or Load and Save. With Start too, each further hook switches on its checks.
class Adapter {
 public:
  using Text = detail::Text;
  using Reporter = std::function<void(Text phase, Text subject)>;
  using Validator = std::function<void(Validation&)>;

  std::function<SaveFile(const SaveFile&)> Resave;
  // With format: adapter, these turn a save into JSON and back.
  std::function<SaveFile(const SaveFile&)> Decode, Encode;
  std::function<void()> Start;
  std::function<bool(const SaveFile&)> Load, Prescan;
  std::function<SaveFile()> Save, SaveChanges;
  // The game's state as JSON, in the shape of today's schema. Write makes a save from such a state.
  std::function<std::string()> State;
  std::function<SaveFile(Text state)> Write;

  // Each takes which thing to act on, modulo how many there are, and an amount.
  std::map<std::string, std::function<void(int which, int amount)>> Actions;
  std::function<std::vector<LiveObject>()> Objects;
  // These two are given, after each Start, the function to call at a phase, or after a restore.
  std::function<void(Reporter)> Observe;
  std::function<void(std::function<void()>)> OnRestored;
  std::function<void(Text id)> Mark, DisableMod;
  // Starts a save in the background, and returns the function that waits for it.
  std::function<std::function<SaveFile()>()> BeginSave;
  // Replaces the game's validator. An empty one leaves it with none.
  std::function<void(Validator)> SetValidator;
  std::function<std::vector<std::string>()> Losses;
  std::function<bool(Text id)> RegisterMod, FindItem;
  std::vector<std::string> Items;

  // Returns an object's entry, or "".
  std::function<std::string(Text id)> Capture, CaptureByGUID;
  std::function<bool(Text id, Text entry)> Apply;
  std::function<bool(Text guid, Text entry, const std::vector<std::string>* allowed)> ApplyByGUID;
  int EntryLength = 0, EntryDepth = 0;
  std::function<bool()> SelfCheck;
  // A harmless type that no save may get built. The first name is its own, and any others reach it.
  struct {
    std::vector<std::string> Names;
    std::function<int()> Built;
  } Canary;

  // Whether compatcheck started this process.
  static bool Wanted() { return !detail::Variable("COMPATCHECK_TOKEN").empty(); }

  // These say, from a hook, that the game refused, or loaded a backup in the save's place.
  void Refuse(Text reason) { Fail("refused", reason); }
  void Recover(Text reason) { Fail("recovered", reason); }

#ifdef COMPATCHECK_EXCEPTIONS
  // Declares the exception by which the game says no. It must have what().
  template <class Exception>
  Adapter& RefuseOn() {
    const auto inner = run_;
    run_ = [this, inner](const Message& request) {
      try {
        inner(request);
      } catch (const Exception& e) {
        Refuse(e.what());
      }
    };
    return *this;
  }
#endif

  // Answers over standard input and output until compatcheck has finished, and returns an exit code.
  int Serve() {
    if (!Wanted()) return Complain("this is for compatcheck to start; name it as target.serve");
    if (!State && (Objects || OnRestored)) return Complain("Objects and OnRestored need State");
    const auto streams = detail::TakeStreams();
    if (!streams.first || !streams.second) return Complain("the game has no standard input and output");
    OfferSaves();
    OfferPlay();
    coverage_.Prepare();
    Greet();
    Take().Write(streams.second);
    for (Message request; request.Read(streams.first);) Answer(request).Write(streams.second);
    return 0;
  }

 private:
  using Message = detail::Message;
  using Request = const Message&;
  using Lock = std::lock_guard<std::recursive_mutex>;

  std::map<std::string, std::function<void(Request)>> verbs_;
  std::function<void(Request)> run_ = [this](Request m) { verbs_.at(m.verb)(m); };
  std::function<SaveFile()> finishSave_;
  std::atomic<int> games_{0};
  std::recursive_mutex mutex_;  // a background save may report events from another thread
  Message reply_, meanwhile_;
  detail::Coverage coverage_;

  static int Complain(const char* problem) {
    std::fprintf(stderr, "compatcheck adapter: %s\n", problem);
    return 2;
  }

  void Add(Text name, Text data) {
    Lock lock(mutex_);
    reply_.fields.emplace_back(name, data);
  }

  Message Take() {
    Lock lock(mutex_);
    Message taken;
    std::swap(taken, reply_);
    return taken;
  }

  void Fail(Text verb, Text reason) {
    Lock lock(mutex_);
    if (reply_.verb != "ok" && verb != "crashed") return;
    reply_.verb = verb;
    reply_.fields.emplace(reply_.fields.begin(), "reason", reason);
  }

  bool RefuseUnless(bool done) {
    if (!done) Refuse("");
    return reply_.verb == "ok";
  }

  void OfferSaves() {
    if (Resave) verbs_["resave"] = [this](Request m) { Give(Resave(m.Save())); };
    if (Write) verbs_["write"] = [this](Request m) { Give(Write(m.Get("state"))); };
    if (Decode) verbs_["decode"] = [this](Request m) { Give(Decode(m.Save())); };
    if (Encode) verbs_["encode"] = [this](Request m) { Give(Encode(m.Save())); };
    if (Start) verbs_["start"] = [this](Request) { StartGame(); };
    if (Load) verbs_["load"] = [this](Request m) { LoadAndListLosses(m); };
    if (Prescan) verbs_["prescan"] = [this](Request m) { RefuseUnless(Prescan(m.Save())); };
    if (Save) verbs_["save"] = [this](Request) { Give(Save()); };
    if (SaveChanges) verbs_["save-changes"] = [this](Request) { Give(SaveChanges()); };
    if (BeginSave) verbs_["begin-save"] = [this](Request) { finishSave_ = BeginSave(); };
    if (BeginSave) verbs_["finish-save"] = [this](Request) { finishSave_ ? Give(finishSave_()) : Refuse("no save was begun"); };
  }

  void OfferPlay() {
    if (State) verbs_["look"] = [this](Request) { Look(); };
    if (!Actions.empty()) verbs_["act"] = [this](Request m) { Actions.at(m.Get("name"))(m.Number("which"), m.Number("amount")); };
    if (Mark) verbs_["mark"] = [this](Request m) { Mark(m.Get("name")); };
    if (SetValidator) verbs_["validator"] = [this](Request m) { SetValidator(ValidatorNamed(m.Get("name"))); };
    if (DisableMod) verbs_["disable-mod"] = [this](Request m) { DisableMod(m.Get("name")); };
    if (RegisterMod) verbs_["register-mod"] = [this](Request m) { RefuseUnless(RegisterMod(m.Get("name"))); };
    if (FindItem) verbs_["find-item"] = [this](Request m) { RefuseUnless(FindItem(m.Get("name"))); };
    if (Capture) verbs_["capture"] = [this](Request m) { GiveEntry(Capture(m.Get("name"))); };
    if (CaptureByGUID) verbs_["capture-by-guid"] = [this](Request m) { GiveEntry(CaptureByGUID(m.Get("name"))); };
    if (Apply) verbs_["apply"] = [this](Request m) { RefuseUnless(Apply(m.Get("name"), m.Get("text"))); };
    if (ApplyByGUID) verbs_["apply-by-guid"] = [this](Request m) {
      const auto allowed = m.All("allowed");
      RefuseUnless(ApplyByGUID(m.Get("name"), m.Get("text"), m.Has("no-list") ? nullptr : &allowed));
    };
    if (SelfCheck) verbs_["self-check"] = [this](Request) { RefuseUnless(SelfCheck()); };
  }

  void Greet() {
    reply_.verb = "hello";
    Add("protocol", "1");
    for (const auto& verb : verbs_) Add("verb", verb.first);
    if (detail::Coverage::IsBuiltIn()) Add("verb", "coverage");
    for (const auto& action : Actions) Add("action", action.first);
    for (Text item : Items) Add("item", item);
    for (Text name : Canary.Names) Add("canary", name);
    Add("entry-length", std::to_string(EntryLength));
    Add("entry-depth", std::to_string(EntryDepth));
    if (Objects) Add("reports", "objects");
    if (Observe) Add("reports", "events");
    if (OnRestored) Add("reports", "restored");
    if (Losses) Add("reports", "losses");
  }

  Message Answer(Request request) {
    if (request.verb == "coverage") return coverage_.Take(request.Has("lines"));
    {
      Lock lock(mutex_);
      meanwhile_ = request.Inner("meanwhile");
    }
    const int before = Canary.Built ? Canary.Built() : 0;
    coverage_.Count(true);
    Attempt(request);
    coverage_.Count(false);
    if (Canary.Built) Add("canaries", std::to_string(Canary.Built() - before));
    return Take();
  }

  void Attempt(Request request) {
#ifdef COMPATCHECK_EXCEPTIONS
    try {
      run_(request);
    } catch (const std::exception& e) {
      Fail("crashed", std::string("uncaught exception: ") + e.what());
    } catch (...) {
      Fail("crashed", "uncaught exception, not derived from std::exception");
    }
#else
    run_(request);
#endif
  }

  void StartGame() {
    const int game = ++games_;  // a game that is a singleton keeps its old listeners, which must fall silent
    finishSave_ = nullptr;
    Start();
    if (Observe) Observe([this, game](Text phase, Text subject) { if (game == games_) Report(phase, subject); });
    if (OnRestored) OnRestored([this, game] { if (game == games_) Add("restored", State()); });
  }

  void LoadAndListLosses(Request request) {
    if (!RefuseUnless(Load(request.Save())) || !Losses) return;
    for (Text loss : Losses()) Add("loss", loss);
  }

  void Look() {
    Add("state", State());
    if (!Objects) return;
    for (const auto& object : Objects()) Add("object", detail::Json(object));
  }

  void Give(const SaveFile& save) {
    if (!save.IsFolder) return Add("save", save.Bytes);
    Add("folder", "");
    for (const auto& file : save.Files) {
      Add("file", file.first);
      Add("save", file.second);
    }
  }

  void GiveEntry(Text entry) {
    if (RefuseUnless(!entry.empty())) Add("text", entry);
  }

  Validator ValidatorNamed(Text name) {
    if (name == "none") return nullptr;
    return [this, name](Validation& shown) {
      Add("validation", detail::Json(shown));
      if (name != "silent") shown.Cancel = name == "cancels";
    };
  }

  void Report(Text phase, Text subject) {
    Lock lock(mutex_);
    Add("event", phase + " " + subject);
    if (phase == "log" || subject.empty() || !verbs_.count(meanwhile_.verb)) return;
    const Message request = meanwhile_, outer = Take();
    meanwhile_.verb.clear();
    Attempt(request);
    const Message inner = Take();
    reply_ = outer;
    if (inner.verb == "crashed") Fail(inner.verb, inner.Get("reason"));
    Add("meanwhile", inner.verb == "ok" ? "ok" : "refused");
    Add("meanwhile-text", inner.Get("text"));
  }
};

}  // namespace compatcheck
