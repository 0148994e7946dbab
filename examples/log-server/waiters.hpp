// Lets workers sleep after an empty poll, until Weir says that they would get something.

#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <weir.hpp>

class Waiters {
 public:
  explicit Waiters(weir::Group &group) : group_(group) {}

  // Call it after anything that may have made an event ready.
  void wake_ready() {
    while (auto consumer = group_.next_woken()) wake(*consumer);
  }

  void wake(weir::ConsumerId consumer) {
    std::lock_guard lock(mutex_);
    Waiter &waiter = waiters_[consumer];
    waiter.woken = true;
    waiter.changed.notify_one();
  }

  void wait(weir::ConsumerId consumer, std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    Waiter &waiter = waiters_[consumer];
    waiter.changed.wait_for(lock, longest, [&] { return waiter.woken; });
    waiters_.erase(consumer);
  }

 private:
  struct Waiter {
    std::condition_variable changed;
    bool woken = false;
  };

  weir::Group &group_;
  std::mutex mutex_;
  std::map<weir::ConsumerId, Waiter> waiters_;
};
