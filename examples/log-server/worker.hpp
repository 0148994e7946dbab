// A consumer on a thread of its own.

#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "logs.hpp"
#include "waiters.hpp"

class Worker {
 public:
  Worker(weir::Group &group, Waiters &waiters, const Logs &logs, weir::TopicSetId topics,
         const std::string &name)
      : group_(group),
        waiters_(waiters),
        logs_(logs),
        request_{group.add_consumer(name), topics, kBudgetBytes} {
    thread_ = std::async(std::launch::async, [this] { work(); });
  }

  ~Worker() { stopping_ = true; }

  // Stops without a word, perhaps holding events. Weir finds out by its timeouts.
  void die() {
    stopping_ = true;
    waiters_.wake(request_.consumer);
    thread_.get();
  }

  void leave() {
    die();
    group_.leave(request_.consumer);
  }

 private:
  static constexpr std::int64_t kBudgetBytes = 16 * 1024;
  // Stands for real work, so that there is lag to watch.
  static constexpr std::chrono::milliseconds kPause{20};
  // Well within the consumer timeout, since only a poll keeps an idle worker live.
  static constexpr std::chrono::milliseconds kLongestWait{400};

  void work() {
    // snippet: work
    weir::Response response;
    while (!stopping_) {
      group_.poll(request_, response);
      waiters_.wake_ready();
      if (response.empty()) waiters_.wait(request_.consumer, kLongestWait);
      for (const weir::Delivery &delivery : response) {
        std::this_thread::sleep_for(kPause);
        if (stopping_) return;
        if (logs_.copy(group_.name(weir::QueueId{delivery.queue}), delivery)) {
          group_.ack(delivery.token);
        } else {
          group_.nack(delivery.token);
        }
      }
    }
    // end snippet
  }

  weir::Group &group_;
  Waiters &waiters_;
  const Logs &logs_;
  const weir::Request request_;
  std::atomic<bool> stopping_{false};
  // Last, so that its destructor joins the thread before the other members go.
  std::future<void> thread_;
};
