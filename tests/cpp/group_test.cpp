#include <gtest/gtest.h>

#include <thread>
#include <weir.hpp>

namespace {

using namespace std::chrono_literals;

static_assert(!std::is_copy_constructible_v<weir::Group> &&
              !std::is_copy_assignable_v<weir::Group>);
static_assert(!std::is_copy_constructible_v<weir::Poll> && !std::is_copy_assignable_v<weir::Poll>);
static_assert(std::is_nothrow_move_constructible_v<weir::Group> &&
              std::is_nothrow_move_assignable_v<weir::Group>);
static_assert(!std::is_convertible_v<weir::TopicId, weir::QueueId>);

#define EXPECT_CONTAINS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

#define EXPECT_REFUSED(call, number, cause)       \
  try {                                           \
    call;                                         \
    ADD_FAILURE() << #call " did not throw";      \
  } catch (const weir::Error &error) {            \
    EXPECT_EQ(error.code(), WEIR_ERROR_##number); \
    EXPECT_CONTAINS(error.what(), cause);         \
  }

struct Scene {
  explicit Scene(const weir::Options &options = {}, weir::Storage storage = weir::Storage::built_in)
      : group(options), topic(group.add_topic("t", weir::Mode::exclusive, storage)) {}

  weir::Token receive(weir::Time at = 0ms) {
    group.poll(request, response, at);
    EXPECT_EQ(response.size(), 1u);
    return response[0].token;
  }

  weir::Group group;
  weir::TopicId topic;
  weir::QueueId queue = group.add_queue(topic, "r");
  weir::Request request{group.add_consumer("c"), group.topic_set({topic}), 60};
  weir::Response response;
};

TEST(Group, KeepsTheOrderOfEachKey) {
  Scene s;
  EXPECT_THROW(s.group.offer_keyed(s.queue, {{1, 60, 1, 0}}, {}, 0ms), std::invalid_argument);
  s.group.offer_keyed(s.queue, {{1, 60, 1, 0}, {2, 60, 1, 0}, {3, 60, 1, 0}}, {7, 7, 8}, 0ms);
  s.group.nack(s.receive(), 0ms);
  s.receive();
  EXPECT_EQ(s.response[0].event_id, 3u);
  EXPECT_EQ(s.group.key_holders(s.queue, 0ms).at(0).keys, 1);
  EXPECT_EQ(s.group.first_unsettled(s.queue, 7), 1u);
  EXPECT_EQ(s.group.discard_key(s.queue, 7, 0ms), 2);
  EXPECT_EQ(s.group.first_unsettled(s.queue, 7), std::nullopt);
  s.group.set_done_at_poll(s.request.consumer, true);
  s.group.poll(s.request, s.response, 0ms);
  EXPECT_TRUE(s.group.key_holders(s.queue, 0ms).empty());
  EXPECT_EQ(s.group.withdraw_key(s.queue, 8, 0ms), 1);
}

TEST(Group, WakesAConsumerAndGivesATrend) {
  Scene s;
  weir::Response response;
  s.group.poll(s.request, response, 1s);
  EXPECT_EQ(s.group.next_woken(1s), std::nullopt);
  s.group.offer(s.queue, {{1, 30, 600, 0}}, 2s);
  EXPECT_EQ(s.group.next_woken(2s), s.request.consumer);
  EXPECT_EQ(s.group.totals(2s).trend.direction, WEIR_NONE);
  weir_trend trend = s.group.status(s.queue, 13s).trend;
  EXPECT_STREQ(weir_direction_name(trend.direction), "falling_behind");
  EXPECT_EQ(trend.change * 1000 / trend.over_ms, 50);

  s.group.report_loss(s.queue, weir::LossCause::retention, 3);
  EXPECT_EQ(s.group.totals(13s).unacknowledged_losses, 1);
  EXPECT_EQ(s.group.acknowledge_losses(), 1);
  EXPECT_EQ(s.group.status(s.queue, 13s).unacknowledged_losses, 0);
}

TEST(Group, ClosesWithItsLastOwner) {
  weir::Group first, second;
  weir_group kept = first.handle(), replaced = second.handle();
  {
    weir::Group third = std::move(first);
    second = std::move(third);
  }
  EXPECT_EQ(weir_group_tick(replaced, 0), WEIR_ERROR_CLOSED);
  EXPECT_EQ(weir_group_tick(kept, 0), WEIR_OK);
  EXPECT_REFUSED(first.tick(), CLOSED, "closed");
  { weir::Group last = std::move(second); }
  EXPECT_EQ(weir_group_tick(kept, 0), WEIR_ERROR_CLOSED);
}

TEST(Group, PassesEachOptionOn) {
  weir::Group group({1min, 2s, 3ms, 4ms, 5, true, 6, false, true});
  weir_options read{};
  read.struct_size = sizeof read;
  ASSERT_EQ(weir_group_get_options(group.handle(), &read), WEIR_OK);
  EXPECT_EQ((std::vector{read.lease_ms, read.consumer_timeout_ms, read.stall_timeout_ms,
                         read.backoff_ms, read.max_attempts, read.exhausted, read.queue_capacity,
                         read.order, read.report_moves}),
            (std::vector<std::int64_t>{60'000, 2'000, 3, 4, 5, WEIR_EXHAUSTED_DISCARD, 6,
                                       WEIR_ORDER_LAG, 1}));
  EXPECT_REFUSED(weir::Group(weir::Options{-1s}), INVALID_ARGUMENT, "lease_ms is -1000");
}

TEST(Group, TakesNamesThatAreNotTerminated) {
  Scene s;
  std::string_view text = "alice and bob";
  auto alice = s.group.add_consumer(text.substr(0, 5));
  EXPECT_EQ(s.group.name(alice), "alice");
  EXPECT_EQ(s.group.find_consumer("alice"), alice);
  EXPECT_EQ(s.group.find_topic(s.group.name(s.topic)), s.topic);
  std::string longest(WEIR_MAX_NAME_BYTES, 'x');
  auto added = s.group.add_queues(s.topic, {longest, text.substr(10)});
  EXPECT_EQ(s.group.name(added[0]), longest);
  EXPECT_EQ(s.group.find_queue(s.topic, "bob"), added[1]);
  EXPECT_REFUSED(s.group.add_consumer({"a\0b", 3}), INVALID_ARGUMENT, "NUL");
  EXPECT_REFUSED(s.group.find_topic("u"), NOT_FOUND, "topic \"u\"");
}

TEST(Group, FollowsConsumersAndRegions) {
  Scene s;
  auto c = s.request.consumer, d = s.group.add_consumer("d");
  EXPECT_EQ(s.group.owner(s.queue), std::nullopt);
  s.group.join({c}, s.request.topics);
  s.group.join({d, c}, s.request.topics);
  EXPECT_EQ(s.group.owner(s.queue), c);
  EXPECT_EQ(s.group.owned(c), std::vector{s.queue});
  EXPECT_EQ(s.group.subscribed(c), std::vector{s.topic});
  // Some node's id makes the deal give this node's Region to d.
  for (int node = 2; node < 20 && s.group.owner(s.queue) != d; node++)
    s.group.set_leaders(s.topic, node, {{1, 1}, {node, 1}});
  EXPECT_EQ(s.group.status(d).regions, 1);

  while (s.group.next_notice()) continue;
  s.group.evict(d);
  EXPECT_CONTAINS(s.group.next_notice().value().message, "\"d\" stopped polling");
  EXPECT_CONTAINS(s.group.next_notice().value().message, "moved from consumer \"d\"");
  EXPECT_FALSE(s.group.next_notice());
  EXPECT_EQ(s.group.forget_idle_consumer(), d);
  EXPECT_EQ(s.group.consumers(), std::vector{c});
  s.group.set_active(s.queue, false);
  EXPECT_EQ(s.group.status(s.queue).health, WEIR_HEALTH_INACTIVE);
  s.group.unsubscribe(c, s.topic);
  EXPECT_EQ(s.group.status(c).live, 0);
  s.group.leave(c);
  s.group.release(s.request.topics);
  s.group.remove(s.queue);
  EXPECT_TRUE(s.group.queues().empty());
  s.group.remove(s.topic);
  EXPECT_TRUE(s.group.topics().empty());
}

TEST(BuiltInQueue, DeliversWithinTheBudget) {
  Scene s;
  s.group.offer(s.queue, {{1, 30, 1, 0}, {2, 30, 1, 0}, {3, 30, 1, 0}});
  s.group.set_unoffered(s.queue, 4);
  s.group.poll(s.request, s.response);
  std::vector<weir::Token> tokens{0};
  for (const weir::Delivery &delivery : s.response) tokens.push_back(delivery.token);
  EXPECT_EQ(s.response.summary().reason, WEIR_REASON_BUDGET_FULL);
  EXPECT_CONTAINS(s.group.explain(s.request.consumer), "a larger budget.");
  EXPECT_EQ(s.group.frontier(s.queue), std::nullopt);

  auto outcomes = s.group.ack(tokens);
  ASSERT_EQ(outcomes.size(), 3u);
  EXPECT_EQ(outcomes[0].queue, 0u);
  EXPECT_EQ(weir::QueueId{outcomes[2].queue}, s.queue);
  EXPECT_EQ(s.group.frontier(s.queue), 2u);
  EXPECT_EQ(s.group.status(s.queue).lag, 5);
  EXPECT_EQ(weir::nine_tenths_of(67'108'864), 60'397'977);
}

TEST(BuiltInQueue, RunsOnTheHostsClock) {
  Scene s({30s});
  EXPECT_EQ(s.group.next_deadline(), std::nullopt);
  s.group.offer(s.queue, {{7, 10, 1, 0}}, 0s);
  weir::Token token = s.receive();
  EXPECT_TRUE(s.group.renew(token, 10s));
  EXPECT_EQ(s.group.next_deadline(), 40s);
  s.group.tick(40s);
  EXPECT_FALSE(s.group.nack(token, 40s));
  EXPECT_TRUE(s.group.hand_back(s.receive(), 40s));
  EXPECT_TRUE(s.group.nack_partly_read(s.receive(), 1, 40s));
  EXPECT_TRUE(s.group.hand_back_resized(s.receive(), 20, 40s));
  EXPECT_TRUE(s.group.ack(s.receive(), 40s));
  EXPECT_EQ(s.response[0].attempt, 2);
  EXPECT_EQ(s.response[0].size_bytes, 20);
}

TEST(BuiltInQueue, AcksNothingThatWasGivenBack) {
  Scene s;
  s.group.offer(s.queue, {{7, 10, 1, 0}}, 0s);
  weir::Token unsent = s.receive();
  EXPECT_TRUE(s.group.hand_back(unsent, 0s));
  EXPECT_FALSE(s.group.ack(unsent, 0s));
  weir::Token failed = s.receive();
  EXPECT_TRUE(s.group.nack(failed, 0s));
  EXPECT_EQ(s.group.ack(std::vector{failed}, 0s).at(0).queue, 0u);
  s.group.tick(100ms);
  EXPECT_TRUE(s.group.ack(s.receive(), 0s));
}

TEST(Group, RestoresKeepsAndReleasesAConsumer) {
  Scene s;
  weir::ConsumerId consumer = s.request.consumer;
  s.group.set_last_owner(s.queue, "c", 0s);
  s.group.join({s.group.add_consumer("other")}, s.request.topics, 0s);
  s.group.offer(s.queue, {{7, 10, 1, 0}}, 0s);
  s.receive();
  s.group.offer_next(s.queue, {8, 60, 1, 0}, 0s);
  s.group.heartbeat(consumer, 50s);
  s.group.keep_alive(consumer, s.topic, 50s);
  EXPECT_TRUE(s.group.status(consumer, 100s).live);
  s.group.release(consumer, true, 100s);
  s.receive(100s);
  EXPECT_EQ(s.response[0].event_id, 7u);
  EXPECT_EQ(s.response[0].attempt, 2);
}

TEST(BuiltInQueue, ParksRetriesAndDiscards) {
  weir::Options options;
  options.max_attempts = 1;
  Scene s(options);
  s.group.offer_first(s.queue, {7, 10, 1, 0});
  s.group.nack(s.receive());
  EXPECT_EQ(s.group.parked(s.queue).at(0).event.id, 7u);
  s.group.retry(s.queue, 7);
  s.group.nack(s.receive());
  s.group.discard(s.queue, 7);
  EXPECT_EQ(s.group.counters().discarded, 1);
  s.group.seek(s.queue);
  EXPECT_EQ(s.group.frontier(s.queue), std::nullopt);
}

TEST(BuiltInQueue, DelaysRejectsAndUnparksInBulk) {
  Scene s;
  s.group.offer(s.queue, {{1, 10, 1, 0}}, 0ms);
  EXPECT_TRUE(s.group.nack_with_delay(s.receive(), 50ms, 0ms));
  EXPECT_TRUE(s.group.reject(s.receive(50ms), 50ms));
  EXPECT_EQ(s.group.retry_all(s.queue, 50ms), 1);
  EXPECT_TRUE(s.group.reject(s.receive(50ms), 50ms));
  EXPECT_EQ(s.group.discard_all(s.queue, 50ms), 1);
}

TEST(Poll, DrivesTheHostsQueues) {
  Scene s({}, weir::Storage::host);
  weir::Report report{};
  report.ready = 2;
  s.group.report(s.queue, report);
  EXPECT_EQ(s.group.status(s.queue).lag, 2);

  weir::Poll poll = s.group.begin_poll(s.request);
  std::vector<weir_queue_id> queues;
  poll.list_queues(queues);
  poll.plan(std::vector(queues.size(), report));
  std::vector<weir::Verdict> verdicts;
  while (auto visit = poll.next_queue()) {
    EXPECT_EQ(weir::QueueId{visit->queue}, s.queue);
    verdicts.push_back(poll.admit({1, 40, 0}));
    if (verdicts.back() == weir::Verdict::defer) {
      EXPECT_TRUE(poll.try_send());
    }
  }
  poll.finish(s.response);
  EXPECT_EQ(verdicts, (std::vector{weir::Verdict::admit, weir::Verdict::defer}));
  EXPECT_EQ(s.response.summary().bytes, 80);
  s.group.committed(s.queue, 1);
  s.group.handed_back(s.queue);
  EXPECT_EQ(s.group.counters().deferrals, 2);
}

TEST(Poll, HandsItsEventsBackUnlessFinished) {
  Scene s;
  s.group.offer(s.queue, {{7, 10, 1, 0}});
  {
    weir::Poll first = s.group.begin_poll(s.request);
    first.plan({});
    EXPECT_FALSE(first.next_queue());
    weir::Poll second = std::move(first);
    EXPECT_EQ(s.group.status(s.queue).in_flight, 1);
  }
  s.receive();
  EXPECT_EQ(s.response[0].attempt, 1);
}

TEST(Poll, GrowsAResponseThatIsTooSmall) {
  Scene s;
  s.group.configure("response-target-ms", "off");
  s.group.offer(s.queue, std::vector<weir::Event>(1000, {7, 0, 1, 0}));
  weir::Poll poll = s.group.begin_poll(s.request);
  poll.plan({});
  EXPECT_FALSE(poll.next_queue());
  poll.finish(s.response);
  EXPECT_EQ(s.response.size(), 1000u);
}

TEST(Poll, MayOutliveItsGroup) {
  std::optional<Scene> s(std::in_place);
  weir::Poll poll = s->group.begin_poll(s->request);
  s.reset();
  EXPECT_REFUSED(poll.plan({}), CLOSED, "closed");
}

TEST(Failure, APanicIsAnExceptionAndOtherGroupsGoOn) {
  Scene failed, other;
  ASSERT_EQ(weir_group_force_panic(failed.group.handle()), WEIR_ERROR_PANICKED);
  EXPECT_REFUSED(failed.group.tick(), PANICKED, "open a new one");
  other.group.offer(other.queue, {{7, 10, 1, 0}});
  EXPECT_TRUE(other.group.ack(other.receive()));
}

TEST(Group, IsConfiguredByName) {
  Scene s;
  s.group.configure("lease-ms", "2 min");
  s.group.configure(s.topic, "lease-ms", "30s");
  EXPECT_STREQ(s.group.settings().front().value, "120000");
  EXPECT_STREQ(s.group.settings(s.topic).front().value, "30000");
  s.group.configure(s.topic, "lease-ms", std::nullopt);
  EXPECT_STREQ(s.group.settings(s.topic).front().value, "120000");
  EXPECT_REFUSED(s.group.configure("lease", "1s"), INVALID_ARGUMENT, "lease-ms");
}

TEST(Group, CountsLosses) {
  Scene s;
  s.group.offer(s.queue, {{7, 10, 3, 0}});
  s.group.report_loss(s.queue, weir::LossCause::retention, 40);
  s.group.report_loss(s.queue, weir::LossCause::migration, std::nullopt);
  EXPECT_EQ(s.group.status(s.queue).losses.entries_by_cause[WEIR_LOSS_RETENTION], 40);
  EXPECT_EQ(s.group.totals(s.topic).lag, 3);
  s.group.remove(s.topic);
  EXPECT_EQ(s.group.totals().losses.uncounted, 1);
}

TEST(Failure, CloseRacesWithCallsOnOtherThreads) {
  for (int round = 0; round < 20; round++) {
    Scene s;
    auto work = [&](int number) {
      weir::Response response;
      for (int step = 0;; step++) {
        if (step == 20 + round + number) s.group.close();
        s.group.add_queue(s.topic, std::to_string(number) + "/" + std::to_string(step));
        s.group.offer(s.group.queues().back(), {{1, 10, 1, 0}});
        s.group.poll(s.request, response);
        for (const weir::Delivery &delivery : response) s.group.ack(delivery.token);
        s.group.begin_poll(s.request).plan({});
        s.group.explain(s.request.consumer);
      }
    };
    std::vector<std::thread> threads;
    for (int number = 0; number < 8; number++) {
      threads.emplace_back([&, number] { EXPECT_REFUSED(work(number), CLOSED, "closed"); });
    }
    for (std::thread &thread : threads) thread.join();
  }
}

}  // namespace
