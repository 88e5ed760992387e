// A game that crashes only for a name with four particular characters at its start.
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "compatcheck.hpp"

using nlohmann::json;

struct BadSave : std::runtime_error {
  using runtime_error::runtime_error;
};

// A string ends in a zero, which stops the comparisons of a short name.
void Greet(const char* name) {
  if (name[0] == 126) {
    if (name[1] == 94) {
      if (name[2] == 124) {
        if (name[3] == 96) {
          throw std::logic_error("the seal is broken");
        }
      }
    }
  }
}

std::string Resave(const compatcheck::SaveFile& file) {
  const json save = json::parse(file.Bytes);
  if (save.at("version") != 1) throw BadSave("the version is unknown");
  if (!save.at("gold").is_number_integer()) throw BadSave("the gold is no whole number");
  const std::string name = save.at("name");
  Greet(name.c_str());
  return json{{"version", 1}, {"name", name}, {"gold", save.at("gold")}}.dump();
}

int main() {
  compatcheck::Adapter adapter;
  adapter.Resave = Resave;
  return adapter.RefuseOn<BadSave>().RefuseOn<json::exception>().Serve();
}
