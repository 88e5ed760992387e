// A space racer with two kinds of save: a profile in JSON, and the ghost of a best run in cereal's binary.

#include <algorithm>
#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

#include "compatcheck.hpp"

using nlohmann::json;

constexpr uint32_t kVersion = 3;

struct BadSave : std::runtime_error {
  using runtime_error::runtime_error;
};

void Require(bool holds, const char* otherwise) {
  if (!holds) throw BadSave(otherwise);
}

struct Profile {
  std::string pilot = "Ada", ship = "scout";
  int64_t score = 0;
  std::optional<double> accuracy;  // none before the first shot; NaN would be written as null, and not read

  // The prize is worked out from the ship each time, so that a load has nothing to rebuild.
  void Race() { score += std::min<int64_t>(ship == "fighter" ? 30 : 10, INT64_MAX - score); }

  std::string Save() const {
    return json{{"version", kVersion}, {"pilot", pilot}, {"ship", ship}, {"score", score}, {"accuracy", accuracy ? json(*accuracy) : json()}}.dump();
  }

  static Profile Load(const std::string& text) {
    const json save = json::parse(text);
    const int64_t version = Whole(save.at("version"));
    Require(version >= 1 && version <= kVersion, "the version is unknown");
    Profile p{save.at("pilot"), save.at("ship"), Whole(save.at("score")), std::nullopt};
    if (version < 2 && p.ship == "hauler") p.ship = "freighter";
    Require(p.ship == "scout" || p.ship == "freighter" || p.ship == "fighter", "the ship is unknown");
    if (version >= 3 && !save.at("accuracy").is_null()) p.accuracy = save.at("accuracy").get<double>();
    return p;
  }

  // get<int64_t> alone would convert any number, whatever is lost.
  static int64_t Whole(const json& number) {
    Require(number.is_number_unsigned() && number.get<uint64_t>() <= INT64_MAX, "a number is out of range");
    return number;
  }
};

struct Ghost {
  std::string track;
  uint32_t fuel = 0, shield = 0;
  std::vector<int16_t> turns;

  std::string Save() const {
    std::ostringstream out;
    cereal::BinaryOutputArchive{out}(kVersion, track, fuel, shield, turns);
    return out.str();
  }

  static Ghost Load(const std::string& bytes) {
    std::istringstream in(bytes);
    cereal::BinaryInputArchive archive(in);
    // cereal would allocate whatever length the file states.
    const auto readSized = [&](auto& items) {
      cereal::size_type count;
      archive(cereal::make_size_tag(count));
      Require(count <= bytes.size() / sizeof items[0], "a length is larger than the file");
      items.resize(count);
      archive(cereal::binary_data(items.data(), count * sizeof items[0]));
    };
    Ghost g;
    uint32_t version;
    archive(version);
    Require(version >= 1 && version <= kVersion, "the version is unknown");
    readSized(g.track);
    archive(g.fuel, g.shield);
    if (version < 2) std::swap(g.fuel, g.shield);
    if (version >= 3) readSized(g.turns);
    return g;
  }
};

template <class Kind>
int Serve(Kind& game, compatcheck::Adapter& adapter) {
  adapter.Start = [&] { game = Kind(); };
  adapter.Load = [&](const compatcheck::SaveFile& save) {
    game = Kind::Load(save.Bytes);
    return true;
  };
  adapter.Save = [&] { return game.Save(); };
  return adapter.RefuseOn<BadSave>().RefuseOn<json::exception>().RefuseOn<cereal::Exception>().Serve();
}

int main(int argc, char** argv) {
  compatcheck::Adapter adapter;
  Ghost ghost;
  if (argc > 1 && argv[1] == std::string("ghost")) return Serve(ghost, adapter);
  Profile profile;
  adapter.Actions["buy"] = [&](int which, int) { profile.ship = which % 2 ? "freighter" : "fighter"; };
  adapter.Actions["race"] = [&](int, int) { profile.Race(); };
  return Serve(profile, adapter);
}
