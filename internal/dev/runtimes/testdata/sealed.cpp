// A game that crashes only for a name with four particular characters at its start.
#include <stdexcept>

#include "compatcheck.hpp"

// In sealed_json.cpp.
std::string Rewritten(const std::string& bytes, std::string& name);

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
  std::string name;
  const std::string saved = Rewritten(file.Bytes, name);
  Greet(name.c_str());
  return saved;
}

int main() {
  compatcheck::Adapter adapter;
  adapter.Resave = Resave;
  return adapter.RefuseOn<std::invalid_argument>().Serve();
}
