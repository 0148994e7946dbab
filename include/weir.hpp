// Weir for C++17: a thin, header-only layer over weir.h, which documents each call and field.
//
// Group and Poll are move-only owners. A refused call throws weir::Error and changes nothing.
// Threads may share a Group, and any of them may close it; a Poll is for one thread at a time.

#ifndef WEIR_HPP
#define WEIR_HPP

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weir.h"

namespace weir {

enum class TopicId : weir_topic_id {};
enum class TopicSetId : weir_topic_set_id {};
enum class QueueId : weir_queue_id {};
enum class ConsumerId : weir_consumer_id {};

enum class Mode { exclusive = WEIR_MODE_EXCLUSIVE, shared = WEIR_MODE_SHARED };
enum class Storage { built_in = WEIR_STORAGE_BUILT_IN, host = WEIR_STORAGE_HOST };
enum class Verdict {
  admit = WEIR_VERDICT_ADMIT,
  defer = WEIR_VERDICT_DEFER,
  blocked = WEIR_VERDICT_BLOCKED,
  discard = WEIR_VERDICT_DISCARD,
};
enum class LossCause {
  other = WEIR_LOSS_OTHER,
  retention = WEIR_LOSS_RETENTION,
  migration = WEIR_LOSS_MIGRATION,
  subscription_dropped = WEIR_LOSS_SUBSCRIPTION_DROPPED,
  unreadable = WEIR_LOSS_UNREADABLE,
  discarded = WEIR_LOSS_DISCARDED,
};

// Records are those of C. An id in one converts with braces: QueueId{delivery.queue}.
using Token = weir_token;
using Event = weir_event;
using Delivery = weir_delivery;
using Outcome = weir_outcome;
using Report = weir_report;
using Candidate = weir_candidate;
using Visit = weir_visit;
using Leader = weir_leader;
using Parked = weir_parked;
using KeyHolder = weir_key_holder;
using Notice = weir_notice;
using QueueStatus = weir_queue_status;
using ConsumerStatus = weir_consumer_status;
using Counters = weir_counters;
using Totals = weir_totals;
using Setting = weir_setting;

// A time on the host's own clock, or `now` for the library's.
using Time = std::chrono::milliseconds;
inline constexpr Time now{WEIR_NOW};

class Error : public std::runtime_error {
 public:
  Error(weir_result code, const char *message) : std::runtime_error(message), code_(code) {}

  // A WEIR_ERROR_* number.
  weir_result code() const noexcept { return code_; }

 private:
  weir_result code_;
};

// As weir_options: a time or count that is zero takes its default.
struct Options {
  std::chrono::milliseconds lease{};
  std::chrono::milliseconds consumer_timeout{};
  std::chrono::milliseconds stall_timeout{};
  std::chrono::milliseconds backoff{};
  std::int64_t max_attempts = 0;
  bool discard_exhausted = false;
  std::int64_t queue_capacity = 0;
  bool round_robin = false;
  bool report_moves = true;
};

// As weir_request: a limit after the budget that is zero is no limit.
struct Request {
  ConsumerId consumer{};
  TopicSetId topics{};
  std::int64_t budget_bytes = 0;
  std::int64_t hard_limit_bytes = 0;
  std::int64_t max_events = 0;
  std::int64_t max_built_in_events = 0;
  bool one_per_region = false;
  std::int64_t timeout_ms = 0;
};

namespace detail {

inline void check(weir_result result) {
  if (result != WEIR_OK) throw Error(result, weir_last_error());
}

template <class Id>
constexpr std::uint64_t raw(Id id) noexcept {
  return static_cast<std::uint64_t>(id);
}

template <class Id>
std::vector<std::uint64_t> raw(const std::vector<Id> &ids) {
  std::vector<std::uint64_t> values;
  for (Id id : ids) values.push_back(raw(id));
  return values;
}

template <class Id>
std::vector<Id> typed(const std::vector<std::uint64_t> &values) {
  std::vector<Id> ids;
  for (std::uint64_t value : values) ids.push_back(Id{value});
  return ids;
}

template <class Id>
std::optional<Id> unless_zero(std::uint64_t value) {
  return value ? std::optional(Id{value}) : std::nullopt;
}

inline std::string terminated(std::string_view name) {
  if (name.find('\0') != name.npos) throw Error(WEIR_ERROR_INVALID_ARGUMENT, "a name holds a NUL");
  return std::string(name);
}

inline weir_request to_c(const Request &r) noexcept {
  return {sizeof(weir_request),  raw(r.consumer),    raw(r.topics),
          r.budget_bytes,        r.hard_limit_bytes, r.max_events,
          r.max_built_in_events, r.one_per_region,   r.timeout_ms};
}

// Each of the next four makes a call with the outputs of its kind as the last arguments.

template <class T, class Call, class... Arguments>
T get(Call call, Arguments... arguments) {
  T value{};
  check(call(arguments..., &value));
  return value;
}

template <class T, class Call, class... Arguments>
T get_sized(Call call, Arguments... arguments) {
  T value{};
  value.struct_size = sizeof value;
  check(call(arguments..., &value));
  return value;
}

// Another thread may lengthen the list between two calls, hence the loop.
template <class T, class Call, class... Arguments>
void get_list(std::vector<T> &items, Call call, Arguments... arguments) {
  std::size_t room, count = items.capacity();
  do {
    items.resize(room = count);
    check(call(arguments..., items.data(), room, &count));
  } while (count > room);
  items.resize(count);
}

template <class Call, class... Arguments>
std::string get_text(Call call, Arguments... arguments) {
  std::string text;
  std::size_t length = 0;
  do {
    text.resize(length);
    check(call(arguments..., text.data(), text.size() + 1, &length));
  } while (length > text.size());
  text.resize(length);
  return text;
}

}  // namespace detail

inline std::int64_t nine_tenths_of(std::int64_t limit_bytes) {
  return detail::get<std::int64_t>(weir_budget_nine_tenths, limit_bytes);
}

// The deliveries of one poll, as a range. Reuse it, and a steady poll allocates nothing.
class Response {
 public:
  explicit Response(std::size_t capacity = 256) : room_(capacity) {
    summary_.struct_size = sizeof summary_;
  }

  const weir_response &summary() const noexcept { return summary_; }
  std::size_t size() const noexcept {
    return room_.empty() ? 0 : static_cast<std::size_t>(summary_.deliveries);
  }
  bool empty() const noexcept { return size() == 0; }
  const Delivery *begin() const noexcept { return room_.data(); }
  const Delivery *end() const noexcept { return begin() + size(); }
  const Delivery &operator[](std::size_t index) const noexcept { return room_[index]; }

 private:
  friend class Group;
  friend class Poll;

  std::vector<Delivery> room_;
  weir_response summary_{};
};

// A poll that the host drives over its own queues. It is cancelled unless it is finished.
class Poll {
 public:
  Poll(Poll &&other) noexcept : group_(other.group_), id_(std::exchange(other.id_, 0)) {}
  Poll &operator=(Poll other) noexcept {
    std::swap(group_, other.group_);
    std::swap(id_, other.id_);
    return *this;
  }
  ~Poll() {
    if (id_) weir_poll_cancel(group_, id_);
  }

  // Fills a vector of the caller's, which can serve poll after poll.
  void list_queues(std::vector<weir_queue_id> &queues) const {
    detail::get_list(queues, weir_poll_list_queues, group_, id_);
  }
  void plan(const std::vector<Report> &reports) {
    detail::check(weir_poll_plan(group_, id_, reports.data(), reports.size()));
  }
  std::optional<Visit> next_queue() {
    auto visit = detail::get<Visit>(weir_poll_next_queue, group_, id_);
    return visit.queue ? std::optional(visit) : std::nullopt;
  }
  [[nodiscard]] Verdict admit(const Candidate &event) {
    return static_cast<Verdict>(detail::get<std::int64_t>(weir_poll_admit, group_, id_, &event));
  }
  [[nodiscard]] bool try_send() {
    return detail::get<std::int64_t>(weir_poll_try_send, group_, id_) != 0;
  }
  // The response grows if the poll has leased more than it has room for.
  void finish(Response &into) {
    auto &room = into.room_;
    auto attempt = [&] {
      return weir_poll_finish(group_, id_, room.data(), room.size(), &into.summary_);
    };
    weir_result result = attempt();
    while (result == WEIR_ERROR_INVALID_ARGUMENT && room.size() < WEIR_MAX_RESPONSE_EVENTS) {
      room.resize(2 * room.size() + 1);
      result = attempt();
    }
    detail::check(result);
    id_ = 0;
  }

 private:
  friend class Group;
  Poll(weir_group group, weir_poll_id id) noexcept : group_(group), id_(id) {}

  weir_group group_;
  weir_poll_id id_;
};

// One consumer group on one node.
class Group {
 public:
  explicit Group(const Options &o = {}) {
    weir_options options{sizeof options,          o.lease.count(),   o.consumer_timeout.count(),
                         o.stall_timeout.count(), o.backoff.count(), o.max_attempts,
                         o.discard_exhausted,     o.queue_capacity,  o.round_robin,
                         o.report_moves};
    detail::check(weir_group_open(&options, &group_));
    if (!o.report_moves) weir_group_configure(group_, "report-moves", "false");
  }
  Group(Group &&other) noexcept : group_(std::exchange(other.group_, 0)) {}
  Group &operator=(Group other) noexcept {
    std::swap(group_, other.group_);
    return *this;
  }
  ~Group() { close(); }

  void close() noexcept {
    if (group_) weir_group_close(group_);
  }
  // For calls of weir.h.
  weir_group handle() const noexcept { return group_; }

  void tick(Time at = now) { call(weir_group_tick, at.count()); }
  std::optional<Time> next_deadline() const {
    auto deadline_ms = detail::get<std::int64_t>(weir_group_get_next_deadline, group_);
    return deadline_ms == WEIR_NONE ? std::nullopt : std::optional(Time(deadline_ms));
  }
  std::optional<Notice> next_notice() {
    auto notice = detail::get_sized<Notice>(weir_group_next_notice, group_);
    return notice.kind == WEIR_NOTICE_NONE ? std::nullopt : std::optional(notice);
  }
  Counters counters() const { return detail::get_sized<Counters>(weir_group_get_counters, group_); }
  Totals totals(Time at = now) {
    return detail::get_sized<Totals>(weir_group_get_totals, group_, at.count());
  }
  std::int64_t acknowledge_losses() {
    return detail::get<std::int64_t>(weir_group_acknowledge_losses, group_);
  }

  // Settings by name. With no value, a group's goes back to its default and a topic's to the
  // group's.

  void configure(std::string_view name, std::optional<std::string_view> value) {
    call(weir_group_configure, detail::terminated(name).c_str(),
         value ? detail::terminated(*value).c_str() : nullptr);
  }
  void configure(TopicId topic, std::string_view name, std::optional<std::string_view> value) {
    call(weir_topic_configure, detail::raw(topic), detail::terminated(name).c_str(),
         value ? detail::terminated(*value).c_str() : nullptr);
  }
  std::vector<Setting> settings() const { return list<Setting>(weir_group_list_settings); }
  std::vector<Setting> settings(TopicId topic) const {
    return list<Setting>(weir_topic_list_settings, detail::raw(topic));
  }

  // Topics.

  TopicId add_topic(std::string_view name, Mode mode, Storage storage) {
    return id<TopicId>(weir_topic_add, detail::terminated(name).c_str(), static_cast<int>(mode),
                       static_cast<int>(storage));
  }
  void remove(TopicId topic) { call(weir_topic_remove, detail::raw(topic)); }
  TopicId find_topic(std::string_view name) const {
    return id<TopicId>(weir_topic_find, detail::terminated(name).c_str());
  }
  std::string name(TopicId topic) const {
    return detail::get_text(weir_topic_get_name, group_, detail::raw(topic));
  }
  std::vector<TopicId> topics() const { return ids<TopicId>(weir_group_list_topics); }
  Totals totals(TopicId topic, Time at = now) {
    return detail::get_sized<Totals>(weir_topic_get_totals, group_, detail::raw(topic), at.count());
  }
  void set_leaders(TopicId topic, std::int64_t local_node, const std::vector<Leader> &leaders) {
    call(weir_topic_set_leaders, detail::raw(topic), local_node, leaders.data(), leaders.size());
  }
  TopicSetId topic_set(const std::vector<TopicId> &topics) {
    return id<TopicSetId>(weir_topic_set_acquire, detail::raw(topics).data(), topics.size());
  }
  void release(TopicSetId topics) { call(weir_topic_set_release, detail::raw(topics)); }

  // Queues of both kinds.

  QueueId add_queue(TopicId topic, std::string_view region) {
    return id<QueueId>(weir_queue_add, detail::raw(topic), detail::terminated(region).c_str());
  }
  std::vector<QueueId> add_queues(TopicId topic, const std::vector<std::string_view> &regions) {
    std::vector<std::string> names;
    std::vector<const char *> pointers;
    for (std::string_view region : regions) names.push_back(detail::terminated(region));
    for (const std::string &region : names) pointers.push_back(region.c_str());
    std::vector<weir_queue_id> added(regions.size());
    call(weir_queue_add_many, detail::raw(topic), pointers.data(), pointers.size(), added.data());
    return detail::typed<QueueId>(added);
  }
  void remove(QueueId queue) { call(weir_queue_remove, detail::raw(queue)); }
  QueueId find_queue(TopicId topic, std::string_view region) const {
    return id<QueueId>(weir_queue_find, detail::raw(topic), detail::terminated(region).c_str());
  }
  std::string name(QueueId queue) const {
    return detail::get_text(weir_queue_get_name, group_, detail::raw(queue));
  }
  std::vector<QueueId> queues() const { return ids<QueueId>(weir_group_list_queues); }
  void set_active(QueueId queue, bool active) {
    call(weir_queue_set_active, detail::raw(queue), active);
  }
  void seek(QueueId queue) { call(weir_queue_seek, detail::raw(queue)); }
  void set_last_owner(QueueId queue, std::string_view name, Time at = now) {
    call(weir_queue_set_last_owner, detail::raw(queue), detail::terminated(name).c_str(),
         at.count());
  }
  std::optional<ConsumerId> owner(QueueId queue) const {
    return detail::unless_zero<ConsumerId>(
        id<std::uint64_t>(weir_queue_get_owner, detail::raw(queue)));
  }
  QueueStatus status(QueueId queue, Time at = now) {
    return detail::get_sized<QueueStatus>(weir_queue_get_status, group_, detail::raw(queue),
                                          at.count());
  }
  void report_loss(QueueId queue, LossCause cause, std::optional<std::int64_t> entries) {
    call(weir_queue_report_loss, detail::raw(queue), static_cast<int>(cause),
         entries.value_or(WEIR_NONE));
  }

  // Consumers.

  ConsumerId add_consumer(std::string_view name) {
    return id<ConsumerId>(weir_consumer_add, detail::terminated(name).c_str());
  }
  ConsumerId find_consumer(std::string_view name) const {
    return id<ConsumerId>(weir_consumer_find, detail::terminated(name).c_str());
  }
  std::string name(ConsumerId consumer) const {
    return detail::get_text(weir_consumer_get_name, group_, detail::raw(consumer));
  }
  std::vector<ConsumerId> consumers() const { return ids<ConsumerId>(weir_group_list_consumers); }
  void join(const std::vector<ConsumerId> &consumers, TopicSetId topics, Time at = now) {
    call(weir_consumer_join, detail::raw(consumers).data(), consumers.size(), detail::raw(topics),
         at.count());
  }
  void keep_alive(ConsumerId consumer, TopicId topic, Time at = now) {
    call(weir_consumer_keep_alive, detail::raw(consumer), detail::raw(topic), at.count());
  }
  void heartbeat(ConsumerId consumer, Time at = now) {
    call(weir_consumer_heartbeat, detail::raw(consumer), at.count());
  }
  void set_done_at_poll(ConsumerId consumer, bool done) {
    call(weir_consumer_set_done_at_poll, detail::raw(consumer), std::int64_t{done});
  }
  void leave(ConsumerId consumer, Time at = now) {
    call(weir_consumer_leave, detail::raw(consumer), at.count());
  }
  void unsubscribe(ConsumerId consumer, TopicId topic, Time at = now) {
    call(weir_consumer_unsubscribe, detail::raw(consumer), detail::raw(topic), at.count());
  }
  void evict(ConsumerId consumer, Time at = now) {
    call(weir_consumer_evict, detail::raw(consumer), at.count());
  }
  void release(ConsumerId consumer, bool failed, Time at = now) {
    call(weir_consumer_release, detail::raw(consumer), failed, at.count());
  }
  std::optional<ConsumerId> forget_idle_consumer() {
    return detail::unless_zero<ConsumerId>(id<std::uint64_t>(weir_consumer_forget_idle));
  }
  std::optional<ConsumerId> next_woken(Time at = now) {
    return detail::unless_zero<ConsumerId>(id<std::uint64_t>(weir_group_next_woken, at.count()));
  }
  std::vector<QueueId> owned(ConsumerId consumer) const {
    return ids<QueueId>(weir_consumer_list_queues, detail::raw(consumer));
  }
  std::vector<TopicId> subscribed(ConsumerId consumer) const {
    return ids<TopicId>(weir_consumer_list_topics, detail::raw(consumer));
  }
  ConsumerStatus status(ConsumerId consumer, Time at = now) {
    return detail::get_sized<ConsumerStatus>(weir_consumer_get_status, group_,
                                             detail::raw(consumer), at.count());
  }
  std::string explain(ConsumerId consumer, Time at = now) {
    return detail::get_text(weir_consumer_explain, group_, detail::raw(consumer), at.count());
  }

  // Built-in queues. Settling one token returns whether it took effect.

  void offer(QueueId queue, const std::vector<Event> &events, Time at = now) {
    call(weir_queue_offer, detail::raw(queue), events.data(), events.size(), at.count());
  }
  // Each event with the key at its index.
  void offer_keyed(QueueId queue, const std::vector<Event> &events,
                   const std::vector<std::uint64_t> &keys, Time at = now) {
    if (keys.size() != events.size())
      throw std::invalid_argument("there must be one key for each event");
    call(weir_queue_offer_keyed, detail::raw(queue), events.data(), keys.data(), events.size(),
         at.count());
  }
  void offer_first(QueueId queue, const Event &event, Time at = now) {
    call(weir_queue_offer_first, detail::raw(queue), &event, at.count());
  }
  void offer_next(QueueId queue, const Event &event, Time at = now) {
    call(weir_queue_offer_next, detail::raw(queue), &event, at.count());
  }
  void set_unoffered(QueueId queue, std::optional<std::int64_t> entries, Time at = now) {
    call(weir_queue_set_unoffered, detail::raw(queue), entries.value_or(WEIR_NONE), at.count());
  }
  void poll(const Request &request, Response &into, Time at = now) {
    weir_request in_c = detail::to_c(request);
    call(weir_poll_run, &in_c, at.count(), into.room_.data(), into.room_.size(), &into.summary_);
  }
  bool ack(Token token, Time at = now) { return settle(weir_delivery_ack, token, at); }
  bool nack(Token token, Time at = now) { return settle(weir_delivery_nack, token, at); }
  bool reject(Token token, Time at = now) { return settle(weir_delivery_reject, token, at); }
  bool nack_with_delay(Token token, std::chrono::milliseconds delay, Time at = now) {
    return detail::get<Outcome>(weir_delivery_nack_with_delay, group_, token, delay.count(),
                                at.count())
               .queue != 0;
  }
  bool hand_back(Token token, Time at = now) { return settle(weir_delivery_hand_back, token, at); }
  bool renew(Token token, Time at = now) { return settle(weir_delivery_renew, token, at); }
  bool hand_back_resized(Token token, std::int64_t size_bytes, Time at = now) {
    return detail::get<Outcome>(weir_delivery_hand_back_resized, group_, token, size_bytes,
                                at.count())
               .queue != 0;
  }
  bool nack_partly_read(Token token, std::int64_t position, Time at = now) {
    return detail::get<Outcome>(weir_delivery_nack_partly_read, group_, token, position, at.count())
               .queue != 0;
  }
  std::vector<Outcome> ack(const std::vector<Token> &tokens, Time at = now) {
    std::vector<Outcome> outcomes(tokens.size());
    call(weir_delivery_ack, tokens.data(), tokens.size(), at.count(), outcomes.data());
    return outcomes;
  }
  std::optional<std::uint64_t> frontier(QueueId queue) const {
    std::uint64_t event_id = 0;
    bool found = detail::get<std::int64_t>(weir_queue_get_frontier, group_, detail::raw(queue),
                                           &event_id) != 0;
    return found ? std::optional(event_id) : std::nullopt;
  }
  std::optional<std::uint64_t> first_unsettled(QueueId queue, std::uint64_t key) const {
    std::uint64_t event_id = 0;
    bool found = detail::get<std::int64_t>(weir_queue_get_first_unsettled, group_,
                                           detail::raw(queue), key, &event_id) != 0;
    return found ? std::optional(event_id) : std::nullopt;
  }
  std::vector<KeyHolder> key_holders(QueueId queue, Time at = now) {
    return list<KeyHolder>(weir_queue_list_key_holders, detail::raw(queue), at.count());
  }
  std::int64_t retry_all(QueueId queue, Time at = now) {
    return detail::get<std::int64_t>(weir_queue_retry_all, group_, detail::raw(queue), at.count());
  }
  std::int64_t discard_all(QueueId queue, Time at = now) {
    return detail::get<std::int64_t>(weir_queue_discard_all, group_, detail::raw(queue),
                                     at.count());
  }
  std::int64_t discard_key(QueueId queue, std::uint64_t key, Time at = now) {
    return detail::get<std::int64_t>(weir_queue_discard_key, group_, detail::raw(queue), key,
                                     at.count());
  }
  std::int64_t withdraw_key(QueueId queue, std::uint64_t key, Time at = now) {
    return detail::get<std::int64_t>(weir_queue_withdraw_key, group_, detail::raw(queue), key,
                                     at.count());
  }
  std::vector<Parked> parked(QueueId queue) const {
    return list<Parked>(weir_queue_list_parked, detail::raw(queue));
  }
  void retry(QueueId queue, std::uint64_t event_id, Time at = now) {
    call(weir_queue_retry, detail::raw(queue), event_id, at.count());
  }
  void discard(QueueId queue, std::uint64_t event_id, Time at = now) {
    call(weir_queue_discard, detail::raw(queue), event_id, at.count());
  }

  // The host's own queues.

  [[nodiscard]] Poll begin_poll(const Request &request, Time at = now) {
    weir_request in_c = detail::to_c(request);
    return Poll(group_, id<weir_poll_id>(weir_poll_begin, &in_c, at.count()));
  }
  void report(QueueId queue, const Report &report, Time at = now) {
    call(weir_queue_report, detail::raw(queue), &report, at.count());
  }
  void committed(QueueId queue, std::uint64_t event_id) {
    call(weir_queue_committed, detail::raw(queue), event_id);
  }
  void handed_back(QueueId queue) { call(weir_queue_handed_back, detail::raw(queue)); }

 private:
  template <class Call, class... Arguments>
  void call(Call function, Arguments... arguments) {
    detail::check(function(group_, arguments...));
  }

  template <class Id, class Call, class... Arguments>
  Id id(Call function, Arguments... arguments) const {
    return Id{detail::get<std::uint64_t>(function, group_, arguments...)};
  }

  template <class T, class Call, class... Arguments>
  std::vector<T> list(Call function, Arguments... arguments) const {
    std::vector<T> items;
    detail::get_list(items, function, group_, arguments...);
    return items;
  }

  template <class Id, class Call, class... Arguments>
  std::vector<Id> ids(Call function, Arguments... arguments) const {
    return detail::typed<Id>(list<std::uint64_t>(function, arguments...));
  }

  template <class Call>
  bool settle(Call function, Token token, Time at) {
    return detail::get<Outcome>(function, group_, &token, std::size_t{1}, at.count()).queue != 0;
  }

  weir_group group_ = 0;
};

}  // namespace weir

#endif  // WEIR_HPP
