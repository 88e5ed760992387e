// A game in two files, whose load runs on a thread of its own.
#include <thread>

#include "compatcheck.hpp"

int Migrate(int version);

int main() {
  compatcheck::Adapter adapter;
  adapter.Resave = [](const compatcheck::SaveFile& save) {
    std::thread(Migrate, std::atoi(save.Bytes.c_str())).join();
    return save;
  };
  return adapter.Serve();
}
