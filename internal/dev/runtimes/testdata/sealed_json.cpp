// The JSON of sealed.cpp. It is built without coverage, as the other games' parsers are their runtimes' own.
#include <nlohmann/json.hpp>
#include <stdexcept>

using nlohmann::json;

std::string Rewritten(const std::string& bytes, std::string& name) try {
  const json save = json::parse(bytes);
  if (save.at("version") != 1) throw std::invalid_argument("the version is unknown");
  if (!save.at("gold").is_number_integer()) throw std::invalid_argument("the gold is no whole number");
  name = save.at("name");
  return json{{"version", 1}, {"name", name}, {"gold", save.at("gold")}}.dump();
} catch (const json::exception&) {
  throw std::invalid_argument("it is not a save");
}
