// The same saves, as a tutorial would write them. Do not copy this.

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "compatcheck.hpp"

using nlohmann::json;

enum class Ship { Scout, Freighter, Fighter };
NLOHMANN_JSON_SERIALIZE_ENUM(Ship, {{Ship::Scout, "scout"}, {Ship::Freighter, "freighter"}, {Ship::Fighter, "fighter"}})

struct Profile {
  std::string pilot = "Ada";
  Ship ship = Ship::Scout;
  int64_t score = 0;
  double accuracy = std::nan("");  // before the first race
  int prize = 10;

  void Buy(Ship bought) {
    ship = bought;
    prize = ship == Ship::Fighter ? 30 : 10;
  }

  void Race() {
    score += prize;
    accuracy = 0.5;
  }
};

std::string SaveProfile(const Profile& p) {
  return json{{"version", 3}, {"pilot", p.pilot}, {"ship", p.ship}, {"score", p.score}, {"accuracy", p.accuracy}}.dump();
}

Profile LoadProfile(const std::string& text) {
  const json save = json::parse(text);
  return {save.at("pilot"), save.at("ship"), save.value("score", 0), save.value("accuracy", std::nan(""))};
}

struct Ghost {
  std::string track;
  uint32_t fuel = 0, shield = 0;
  std::vector<int16_t> turns;

  template <class Archive>
  void serialize(Archive& archive, uint32_t version) {
    archive(track, fuel, shield);
    if (version >= 3) archive(turns);
  }
};
CEREAL_CLASS_VERSION(Ghost, 3)

std::string ResaveGhost(const std::string& bytes) {
  Ghost ghost;
  std::istringstream in(bytes);
  std::ostringstream out;
  cereal::BinaryInputArchive{in}(ghost);
  cereal::BinaryOutputArchive{out}(ghost);
  return out.str();
}

int main(int argc, char** argv) {
  compatcheck::Adapter adapter;
  Profile profile;
  if (argc > 1 && argv[1] == std::string("ghost")) {
    adapter.Resave = [](const compatcheck::SaveFile& save) { return ResaveGhost(save.Bytes); };
  } else {
    adapter.Start = [&] { profile = Profile(); };
    adapter.Load = [&](const compatcheck::SaveFile& save) {
      profile = LoadProfile(save.Bytes);
      return true;
    };
    adapter.Save = [&] { return SaveProfile(profile); };
    adapter.Actions["buy"] = [&](int which, int) { profile.Buy(which % 2 ? Ship::Freighter : Ship::Fighter); };
    adapter.Actions["race"] = [&](int, int) { profile.Race(); };
  }
  return adapter.RefuseOn<json::exception>().RefuseOn<cereal::Exception>().Serve();
}
