#include "compatcheck.hpp"

namespace rules {

struct Purse {
  std::string owner;
  int gold;
  void FromVersion1();
};

void Purse::FromVersion1() {
  gold *= 100;
}

template <class Number>
Number Twice(Number n) {
  return n * 2;
}

}  // namespace rules

int Migrate(int version) {
  rules::Purse purse{"Ada", 1};
  if (version < 2) {
    purse.FromVersion1();
    purse.gold += static_cast<int>(rules::Twice(0.5));
  }
  return rules::Twice(purse.gold);
}
