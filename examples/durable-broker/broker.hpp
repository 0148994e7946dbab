// Hands the stored events to workers, each key in order, and stores how far they have come.

#pragma once

#include <atomic>
#include <functional>
#include <set>
#include <weir.hpp>

#include "../log-server/waiters.hpp"
#include "store.hpp"

class Broker {
 public:
  // Returns whether it has dealt with the record. After a crash it may get one again.
  using Handler = std::function<bool(const Record &)>;

  explicit Broker(Store &store) : store_(store) {
    group_.configure("max-attempts", "3");
    group_.configure("exhausted", "discard");
  }

  // For one thread to call often. Returns whether all that is stored is settled.
  bool step() {
    // In this order, the checkpoint covers all that the status counts as settled.
    auto unsettled = static_cast<std::uint64_t>(group_.status(queue_).lag);
    checkpoint();
    bool has_more = offer(kWindow - unsettled);
    // This also finds the backoffs that have ended, and the keys that may now be borrowed.
    waiters_.wake_ready();
    return unsettled == 0 && !has_more;
  }

  // For each worker's thread, until stop().
  void work(const std::string &name, const Handler &handle) {
    weir::Request request{group_.add_consumer(name), topics_, kBudgetBytes};
    weir::Response response;
    while (!stopping_) {
      group_.poll(request, response);
      waiters_.wake_ready();
      if (response.empty()) waiters_.wait(request.consumer, kLongestWait);
      work_through(response, handle);
    }
  }

  void stop() {
    stopping_ = true;
    for (weir::ConsumerId consumer : group_.consumers()) waiters_.wake(consumer);
  }

 private:
  // Weir knows of at most this many events. The rest of a backlog waits on the disk.
  static constexpr std::uint64_t kWindow = 10'000;
  static constexpr std::int64_t kBudgetBytes = 64 * 1024;
  static constexpr std::chrono::seconds kLongestWait{10};

  // A restart needs no code: settled events are deleted, so it offers whatever is left.
  bool offer(std::uint64_t most) {
    std::vector<weir::Event> events;
    std::vector<std::uint64_t> keys;
    for (const Record &record : store_.after(last_offered_, most)) {
      events.push_back({record.id, static_cast<std::int64_t>(record.line.size()), 1, 0});
      keys.push_back(std::hash<std::string>()(record.key()));
      last_offered_ = record.id;
    }
    group_.offer_keyed(queue_, events, keys);
    return !events.empty();
  }

  // The frontier passes a discarded event once its notice is read, so both are stored together.
  void checkpoint() {
    std::vector<std::uint64_t> dead;
    while (auto notice = group_.next_notice()) {
      if (notice->kind == WEIR_NOTICE_DISCARDED) dead.push_back(notice->event_id);
    }
    store_.settle(dead, group_.frontier(queue_).value_or(0));
  }

  void work_through(const weir::Response &response, const Handler &handle) {
    std::set<std::string> failed_keys;
    for (const weir::Delivery &delivery : response) {
      // If this worker outlasted its lease, another may have settled the event.
      std::optional<Record> record = store_.find(delivery.event_id);
      if (!record || failed_keys.count(record->key())) {
        group_.hand_back(delivery.token);
      } else if (handle(*record)) {
        group_.ack(delivery.token);
      } else {
        group_.nack(delivery.token);
        failed_keys.insert(record->key());
      }
    }
  }

  Store &store_;
  weir::Group group_;
  Waiters waiters_{group_};
  weir::TopicId topic_ = group_.add_topic("events", weir::Mode::exclusive, weir::Storage::built_in);
  weir::TopicSetId topics_ = group_.topic_set({topic_});
  weir::QueueId queue_ = group_.add_queue(topic_, "all");
  std::uint64_t last_offered_ = 0;
  std::atomic<bool> stopping_ = false;
};
