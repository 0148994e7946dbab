package io.weir;

import static io.weir.Arguments.present;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/** A broker's cache of consumer ids. An entry may be stale: the group then refuses it. */
final class ConsumerCache {
  /** A consumer's id, and the topics that it polled last. */
  static final class Poller {
    final long id;
    final TopicSet topics;
    final Waiter waiter;

    Poller(long id, TopicSet topics, Waiter waiter) {
      this.waiter = waiter;
      this.id = id;
      this.topics = topics;
    }
  }

  private final Group group;
  private final Directory<?> directory;
  private final Waiters waiters;
  private final Map<String, Poller> pollers = new ConcurrentHashMap<>();

  ConsumerCache(Group group, Directory<?> directory, Waiters waiters) {
    this.waiters = waiters;
    this.group = group;
    this.directory = directory;
  }

  Poller poller(PollRequest request) {
    Poller known = pollers.get(request.consumer());
    return known != null && known.topics.standsFor(request.topics()) ? known : refresh(request);
  }

  Poller refresh(PollRequest request) {
    // The topics first, so that a poll of an unknown one adds no consumer.
    TopicSet topics = directory.topicSet(request.topics());
    long id = group.addConsumer(request.consumer());
    Poller poller = new Poller(id, topics, waiters.of(id));
    Poller earlier = pollers.put(request.consumer(), poller);
    if (earlier != null && earlier.id != id) {
      waiters.forget(earlier.id);
    }
    return poller;
  }

  void join(Set<String> topics, Collection<String> names) {
    StaleIds.retrying(
        () -> {
          long set = directory.topicSet(topics).id;
          group.join(set, names.stream().mapToLong(group::addConsumer).toArray());
          return null;
        });
  }

  /** A consumer that goes meanwhile is not found, like one that had gone before. */
  <T> T ask(String name, LongFunction<T> question) {
    return StaleIds.retrying(() -> question.apply(group.findConsumer(name)));
  }

  /** Returns whether it was known. It asks the group, since the cache may lack the consumer. */
  boolean ifKnown(String name, LongConsumer call) {
    long id;
    try {
      id = group.findConsumer(name);
    } catch (NotFoundException e) {
      return false;
    }
    return StaleIds.unlessGone(() -> call.accept(id));
  }

  void forget(String name) {
    Optional.ofNullable(pollers.remove(name)).ifPresent(poller -> waiters.forget(poller.id));
  }

  /** Empty if the consumer has not polled, or is forgotten. */
  Optional<Waiter> waiter(String name) {
    return Optional.ofNullable(pollers.get(present(name, "the consumer's name")))
        .map(poller -> poller.waiter);
  }

  void forgetIdle() {
    for (Optional<String> name = group.forgetIdleConsumer();
        name.isPresent();
        name = group.forgetIdleConsumer()) {
      forget(name.get());
    }
  }
}
