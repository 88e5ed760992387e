// A game that gives every hook, and keeps whatever it is given.
#include <stdexcept>

#include "compatcheck.hpp"

using namespace compatcheck;
using std::string;
using Text = const string&;

int main() {
  Adapter adapter;
  SaveFile held;
  Adapter::Reporter report;
  Adapter::Validator validator;
  std::function<void()> restored;
  string last;
  int canaries = 0;
  adapter.Start = [&] { held = string("new"), last = "", validator = nullptr; };
  adapter.Load = [&](const SaveFile& save) {
    std::puts("loading");
    if (save.Bytes == "refuse") throw std::invalid_argument("no");
    if (save.Bytes == "recover") {
      adapter.Recover("backup");
    }
    if (save.Bytes == "crash") throw std::runtime_error("boom");
    canaries += save.Bytes == "bait";
    held = save;
    report("restore", "a");
    Validation shown;
    shown.Description = "d\n\"", shown.Counts["/doors"] = 2;
    if (validator) validator(shown);
    restored();
    return true;
  };
  adapter.Resave = [&](const SaveFile& save) {
    adapter.Load(save);
    return held;
  };
  adapter.Prescan = [](const SaveFile& save) { return save.Bytes != "refuse"; };
  adapter.Save = [&] { return held; };
  adapter.SaveChanges = [] { return string("changes"); };
  adapter.BeginSave = [] { return [] { return string("background"); }; };
  adapter.Decode = [](const compatcheck::SaveFile& save) { return "d" + save.Bytes; };
  adapter.Encode = [](const compatcheck::SaveFile& json) { return "e" + json.Bytes; };
  adapter.Write = [](Text state) { return state; };
  adapter.State = [&] { return "{\"last\":\"" + last + "\",\"small\":1.25e-9}"; };
  adapter.Actions["add"] = [&](int which, int amount) { last = "add " + std::to_string(which) + " " + std::to_string(amount); };
  adapter.Objects = [] {
    LiveObject o;
    o.ID = "a", o.Owner = "o", o.GUID = "g", o.Mod = "m", o.Placed = o.Unsaved = true, o.State = "1", o.Transient = "2", o.Detection = "manual", o.Revision = 3;
    return std::vector<LiveObject>{o};
  };
  adapter.Observe = [&](Adapter::Reporter f) { report = f; };
  adapter.OnRestored = [&](std::function<void()> f) { restored = f; };
  adapter.SetValidator = [&](Adapter::Validator f) { validator = f; };
  adapter.Mark = [&](Text id) { last = "mark " + id; };
  adapter.DisableMod = [&](Text id) { last = "disable " + id; };
  adapter.RegisterMod = [&](Text id) { return last = "register " + id, true; };
  adapter.Losses = [] { return std::vector<string>{"hat"}; };
  adapter.FindItem = [](Text id) { return id == "axe"; };
  adapter.Items = {"axe"};
  adapter.Capture = adapter.CaptureByGUID = [](Text id) { return id == "a" ? "entry" : ""; };
  adapter.Apply = [](Text id, Text entry) { return id + entry == "aé"; };
  adapter.ApplyByGUID = [&](Text, Text, const std::vector<string>* allowed) {
    return last = allowed ? "list " + std::to_string(allowed->size()) : "no list", true;
  };
  adapter.EntryLength = 100, adapter.EntryDepth = 5;
  adapter.SelfCheck = [] { return false; };
  adapter.Canary.Names = {"Bait"};
  adapter.Canary.Built = [&] { return canaries; };
  return adapter.RefuseOn<std::invalid_argument>().Serve();
}
