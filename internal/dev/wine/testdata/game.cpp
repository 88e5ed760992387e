// A game that is a resave command, "game IN OUT", and with no arguments a served one. It builds for Windows and for Linux.
// Version 2 renamed hp to health, and added mana. VERSION has it write a later stamp, and BUG says what it does wrong.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "compatcheck.hpp"

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string Variable(const char* name, const char* otherwise) { return std::getenv(name) ? std::getenv(name) : otherwise; }

const std::string bug = Variable("BUG", "");
const int current = std::stoi(Variable("VERSION", "2"));

// Fails if it finds the slot of an earlier load, or of the user.
void TakeSlots() {
#ifdef _WIN32
  for (const wchar_t* variable : {L"USERPROFILE", L"APPDATA", L"LOCALAPPDATA"}) {
    const fs::path slot = fs::path(_wgetenv(variable)) / "slot";
    const bool taken = fs::exists(slot);
    if (!(std::ofstream(slot) << "overwritten") || taken) std::_Exit(7);
  }
#endif
}

void Misbehave() {
  if (bug == "crashes") *static_cast<volatile int*>(nullptr) = 1;
  if (bug == "hangs") std::this_thread::sleep_for(std::chrono::hours(1));
  if (bug == "grows") {
    const std::string held(256 << 20, 'x');
    std::this_thread::sleep_for(std::chrono::hours(1));
  }
  if (bug == "takes-slots") TakeSlots();
}

std::int32_t Number(const Json& save, const char* key) {
  const Json& value = save.at(key);
  if (!value.is_number_integer() || value.get<double>() != value.get<std::int32_t>()) throw std::invalid_argument(key);
  return value;
}

std::string Resave(const std::string& text) try {
  const Json save = Json::parse(text);
  const int version = Number(save, "version");
  if (version < 1 || version > current) throw std::invalid_argument("version");
  const bool old = version == 1;
  if (old) Misbehave();
  Json today = {{"version", current}, {"name", save.at("name").get<std::string>()}};
  today["health"] = old && bug == "forgets-hp" ? 0 : Number(save, old ? "hp" : "health");
  today["mana"] = old ? 10 : Number(save, "mana");
  return today.dump(1);
} catch (const Json::exception& problem) {
  throw std::invalid_argument(problem.what());
}

int Run(const std::vector<fs::path>& arguments) {
  if (arguments.empty()) {
    compatcheck::Adapter adapter;
    adapter.Resave = [](const compatcheck::SaveFile& save) { return Resave(save.Bytes); };
    return adapter.RefuseOn<std::invalid_argument>().Serve();
  }
  try {
    std::ifstream in(arguments.at(0), std::ios::binary);
    const std::string saved = Resave({std::istreambuf_iterator<char>(in), {}});
    std::ofstream(arguments.at(1)) << saved;  // as text, so with the system's line ends
  } catch (const std::invalid_argument& problem) {
    std::cerr << "cannot load: " << problem.what() << "\n";
    return 65;
  }
  return 0;
}

#ifdef _WIN32
int wmain(int count, wchar_t** words) { return Run({words + 1, words + count}); }
#else
int main(int count, char** words) { return Run({words + 1, words + count}); }
#endif
