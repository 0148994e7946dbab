package io.weir;

import static io.weir.Arguments.present;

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
    final Bell bell;

    Poller(long id, TopicSet topics, Bell bell) {
      this.bell = bell;
      this.id = id;
      this.topics = topics;
    }
  }

  private final Group group;
  private final Directory<?> directory;
  private final Bells bells;
  private final Map<String, Poller> pollers = new ConcurrentHashMap<>();

  Roster(Group group, Directory<?> directory, Bells bells) {
    this.bells = bells;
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
    Poller poller = new Poller(id, topics, bells.of(id));
    Poller earlier = pollers.put(request.consumer(), poller);
    if (earlier != null && earlier.id != id) {
      bells.forget(earlier.id);
    }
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
    Optional.ofNullable(pollers.remove(name)).ifPresent(poller -> bells.forget(poller.id));
  }

  /** Empty if the consumer has not polled, or is forgotten. */
  Optional<Bell> bell(String name) {
    return Optional.ofNullable(pollers.get(present(name, "the consumer's name")))
        .map(poller -> poller.bell);
  }

  void forgetIdle() {
    for (Optional<String> name = group.forgetIdleConsumer();
        name.isPresent();
        name = group.forgetIdleConsumer()) {
      forget(name.get());
    }
  }
}
