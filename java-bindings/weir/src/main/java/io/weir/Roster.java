package io.weir;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** A broker's cache of consumer ids. An entry may be stale: the group then refuses it. */
final class Roster {
  /** A consumer's id, and the topics that it polled last. */
  static final class Poller {
    final long id;
    final TopicSet topics;

    Poller(long id, TopicSet topics) {
      this.id = id;
      this.topics = topics;
    }
  }

  private final Group group;
  private final Directory<?> directory;
  private final Map<String, Poller> pollers = new ConcurrentHashMap<>();

  Roster(Group group, Directory<?> directory) {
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
    Poller poller = new Poller(group.addConsumer(request.consumer()), topics);
    pollers.put(request.consumer(), poller);
    return poller;
  }

  void join(Set<String> topics, Collection<String> names) {
    Racing.retrying(
        () -> {
          long set = directory.topicSet(topics).id;
          group.join(set, names.stream().mapToLong(group::addConsumer).toArray());
          return null;
        });
  }

  /** A consumer that goes meanwhile is not found, like one that had gone before. */
  <T> T ask(String name, LongFunction<T> question) {
    return Racing.retrying(() -> question.apply(group.findConsumer(name)));
  }

  /** Asks the group, since the cache may lack a consumer or still have one. */
  OptionalLong find(String name) {
    try {
      return OptionalLong.of(group.findConsumer(name));
    } catch (NotFoundException e) {
      return OptionalLong.empty();
    }
  }

  void forget(String name) {
    pollers.remove(name);
  }

  void forgetIdle() {
    for (Optional<String> name = group.forgetIdleConsumer();
        name.isPresent();
        name = group.forgetIdleConsumer()) {
      forget(name.get());
    }
  }
}
