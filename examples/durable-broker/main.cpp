// A durable broker for readings of devices. It stores the lines of its input in SQLite, and four
// workers handle them, each device's in order. One that fails three times becomes a dead letter.
// Kill it at any moment: no line that it has called stored is lost.

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <thread>

#include "broker.hpp"

using namespace std::chrono_literals;

namespace {

constexpr int kWorkers = 4;
constexpr std::size_t kLinesPerCommit = 1000;
constexpr auto kStep = 20ms;

void say(const std::string &what, const std::string &line) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  if (!(std::cout << what + ' ' + line + '\n' << std::flush))
    throw std::runtime_error("cannot write the output");
}

// Put your own work here. This fails unless the value is a number.
bool handle(const std::string &worker, const Record &record) {
  std::this_thread::sleep_for(200us);
  double number;
  if (!(std::istringstream(record.value()) >> number)) return false;
  say(worker, record.line);
  return true;
}

// Lines that arrive together share a commit.
void take_input(Store &store) {
  std::vector<std::string> lines;
  auto commit = [&] {
    store.append(lines);
    for (const std::string &line : lines) say("stored", line);
    lines.clear();
  };
  for (std::string line; std::getline(std::cin, line);) {
    lines.push_back(line);
    if (lines.size() == kLinesPerCommit || std::cin.rdbuf()->in_avail() <= 0) commit();
  }
  commit();
}

// A crash loses nothing, so any error may simply end the process.
[[noreturn]] void fail(const std::exception &error) {
  std::cerr << "durable-broker: " << error.what() << std::endl;
  std::_Exit(1);
}

std::thread start(std::function<void()> work) {
  return std::thread([work] {
    try {
      work();
    } catch (const std::exception &error) {
      fail(error);
    }
  });
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc != 2) {
    std::cerr
        << "usage: durable-broker DATABASE\n"
           "Reads lines of KEY VALUE, and ends once its input has ended and all is settled.\n";
    return 2;
  }
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  std::cerr.tie(nullptr);
  Store store(argv[1]);
  Broker broker(store);
  std::vector<std::thread> workers;
  for (int number = 1; number <= kWorkers; number++) {
    workers.push_back(start([&, name = "worker-" + std::to_string(number)] {
      broker.work(name, [&](const Record &record) { return handle(name, record); });
    }));
  }
  std::atomic<bool> input_has_ended = false;
  std::thread keeper = start([&] {
    for (bool is_done = false; !is_done; std::this_thread::sleep_for(kStep)) {
      bool has_all = input_has_ended;
      is_done = broker.step() && has_all;
    }
    broker.stop();
  });
  start([&] { take_input(store); }).join();
  input_has_ended = true;
  keeper.join();
  for (std::thread &worker : workers) worker.join();
} catch (const std::exception &error) {
  fail(error);
}
