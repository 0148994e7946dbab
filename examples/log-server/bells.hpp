// Lets workers sleep after an empty poll, until Weir says that they would get something.

#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <weir.hpp>

class Bells {
 public:
  explicit Bells(weir::Group &group) : group_(group) {}

  // Call it after anything that may have made an event ready.
  void ring() {
    while (auto consumer = group_.next_woken()) wake(*consumer);
  }

  void wake(weir::ConsumerId consumer) {
    std::lock_guard lock(mutex_);
    Bell &bell = bells_[consumer];
    bell.rung = true;
    bell.sound.notify_one();
  }

  void wait(weir::ConsumerId consumer, std::chrono::milliseconds longest) {
    std::unique_lock lock(mutex_);
    Bell &bell = bells_[consumer];
    bell.sound.wait_for(lock, longest, [&] { return bell.rung; });
    bells_.erase(consumer);
  }

 private:
  struct Bell {
    std::condition_variable sound;
    bool rung = false;
  };

  weir::Group &group_;
  std::mutex mutex_;
  std::map<weir::ConsumerId, Bell> bells_;
};
