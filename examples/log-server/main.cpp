// Serves a folder of growing *.log files, one Region each, to a pool of workers that copy them.
// Workers join, leave and die as it runs. Kill it at any moment, and it resumes with no line lost.

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>

#include "worker.hpp"

using namespace std::chrono_literals;

namespace {

constexpr auto kStep = 100ms;
constexpr int kStepsPerChange = 5;
constexpr int kFirstWorkers = 3;
// A group remembers a consumer that died, so names are used again.
constexpr int kWorkerNames = 10;
// Reading stops while a queue holds this many events, and its lag is then unknown.
constexpr std::int64_t kEventsAhead = 100'000;

weir::Options options() {
  weir::Options options;
  options.lease = 1s;
  options.consumer_timeout = 1s;
  options.backoff = 100ms;
  return options;
}

// A file's name must not be able to steer the terminal.
std::string printable(std::string name) {
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return name;
}

class Server {
 public:
  explicit Server(Logs logs) : logs_(std::move(logs)) {
    for (int i = 0; i < kFirstWorkers; i++) hire();
  }

  // Offers new lines and stores frontiers. Returns whether every line so far is copied.
  bool step() {
    for (const std::string &name : logs_.names()) {
      if (!regions_.count(name)) {
        std::uint64_t offset = logs_.stored_frontier(name);
        regions_[name] = {group_.add_queue(topic_, name), offset, offset};
      }
    }
    bool caught_up = true;
    for (auto &[name, region] : regions_) {
      offer_new_lines(name, region);
      // In this order, the frontier covers all that the status counts as done.
      weir::QueueStatus status = group_.status(region.queue);
      auto frontier = group_.frontier(region.queue);
      if (frontier && *frontier != region.stored)
        logs_.store_frontier(name, region.stored = *frontier);
      if (status.parked > 0) throw std::runtime_error("cannot copy " + name);
      caught_up &= status.lag == 0;
    }
    waiters_.wake_ready();
    while (auto notice = group_.next_notice()) std::cout << notice->message << '\n';
    return caught_up;
  }

  // In turn: one dies, one joins, one leaves, one joins.
  void change_the_pool() {
    int turn = changes_++ % 4;
    if (turn % 2 == 1) return hire();
    turn == 0 ? workers_.front().die() : workers_.front().leave();
    std::cout << (turn == 0 ? "a worker died\n" : "a worker left\n");
    workers_.pop_front();
  }

  void show() {
    std::cout << '\n';
    row("FILE", "OWNER", "LAG (LINES)", "STATUS");
    for (const auto &[name, region] : regions_) {
      weir::QueueStatus status = group_.status(region.queue);
      std::string owner = status.owner ? group_.name(weir::ConsumerId{status.owner}) : "-";
      std::string lag = status.lag == WEIR_NONE ? "unknown" : std::to_string(status.lag);
      row(printable(name), owner, lag, weir_health_name(status.health));
    }
    std::cout << std::flush;
  }

  std::int64_t lines_offered() const { return lines_offered_; }

 private:
  struct Region {
    weir::QueueId queue;
    std::uint64_t offered, stored;
  };

  void offer_new_lines(const std::string &name, Region &region) {
    if (group_.status(region.queue).ready >= kEventsAhead)
      return group_.set_unoffered(region.queue, std::nullopt);
    std::vector<weir::Event> events = logs_.events_from(name, region.offered, kEventsAhead);
    group_.set_unoffered(region.queue, 0);
    group_.offer(region.queue, events);
    for (const weir::Event &event : events) {
      region.offered = event.id;
      lines_offered_ += event.entries;
    }
  }

  void hire() {
    workers_.emplace_back(group_, waiters_, logs_, topics_,
                          "worker-" + std::to_string(hired_++ % kWorkerNames + 1));
  }

  static void row(std::string_view file, std::string_view owner, std::string_view lag,
                  std::string_view status) {
    std::cout << std::left << std::setw(23) << file << ' ' << std::setw(12) << owner << std::right
              << std::setw(12) << lag << "  " << status << '\n';
  }

  Logs logs_;
  weir::Group group_{options()};
  Waiters waiters_{group_};
  weir::TopicId topic_ = group_.add_topic("logs", weir::Mode::exclusive, weir::Storage::built_in);
  weir::TopicSetId topics_ = group_.topic_set({topic_});
  std::map<std::string, Region> regions_;
  std::list<Worker> workers_;
  int hired_ = 0, changes_ = 0;
  std::int64_t lines_offered_ = 0;
};

}  // namespace

int main(int argc, char **argv) try {
  bool drain = argc == 4 && argv[3] == std::string_view("--drain");
  if (argc != 3 && !drain) {
    std::cerr
        << "usage: log-server IN OUT [--drain]\n"
           "Copies the growing *.log files of IN to OUT. With --drain it ends once caught up.\n";
    return 2;
  }
  Server server(Logs(argv[1], argv[2]));
  for (int step = 1; !server.step() || !drain; step++) {
    if (step % kStepsPerChange == 0) {
      server.show();
      server.change_the_pool();
    }
    std::this_thread::sleep_for(kStep);
  }
  std::cout << "served " << server.lines_offered() << " lines\n";
} catch (const std::exception &error) {
  std::cerr << "log-server: " << printable(error.what()) << '\n';
  return 1;
}
