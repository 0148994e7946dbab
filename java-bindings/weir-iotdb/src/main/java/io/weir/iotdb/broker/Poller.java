package io.weir.iotdb.broker;

import io.weir.Budget;
import io.weir.PollRequest;
import io.weir.Response;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Runs a poll. An empty one is answered at once: a client that is closed during a request cuts its
 * socket, and then sends neither its last commit nor its close.
 */
final class Poller {
  private final Group group;
  private final OptionalInt pipeEventsPerPoll;
  private final long responseBytes;

  Poller(Group group, OptionalInt pipeEventsPerPoll, long responseBytes) {
    this.group = group;
    this.responseBytes = responseBytes;
    this.pipeEventsPerPoll = pipeEventsPerPoll;
  }

  List<Object> poll(Poll poll, Map<String, Topic> topics) {
    // The budget sees only first pages, but the client holds all pages of a response at once.
    Budget budget =
        poll.budget(Math.min(responseBytes, Budget.nineTenthsOf(poll.frameBytes()).bytes()))
            .withMaxBuiltInEvents(pipeEventsPerPoll.orElse(topics.size()));
    PollRequest request = new PollRequest(poll.consumer(), topics.keySet(), budget);
    topics.values().forEach(topic -> topic.beforePoll(poll));
    Optional<Object> error = takeError(poll, topics.values());
    while (!error.isPresent()) {
      Response<Object> response = group.broker().poll(request);
      if (response.size() > 0) {
        return deliver(poll, topics, response);
      }
      error = takeError(poll, topics.values());
      if (!error.isPresent() && !findsMore(poll, topics.values())) {
        return Collections.emptyList();
      }
    }
    return Collections.singletonList(error.get());
  }

  private static Optional<Object> takeError(Poll poll, Collection<Topic> topics) {
    for (Topic topic : topics) {
      Optional<Object> error = topic.takeError(poll);
      if (error.isPresent()) {
        return error;
      }
    }
    return Optional.empty();
  }

  private static boolean findsMore(Poll poll, Collection<Topic> topics) {
    if (poll.isDue()) {
      return false;
    }
    boolean more = false;
    for (Topic topic : topics) {
      more |= topic.replenish(poll);
    }
    return more;
  }

  private static List<Object> deliver(
      Poll poll, Map<String, Topic> topics, Response<Object> response) {
    List<Object> events = new ArrayList<>(response.size());
    for (int i = 0; i < response.size(); i++) {
      Object event = topics.get(response.topic(i)).deliver(poll, response, i);
      if (event != null) {
        events.add(event);
      }
    }
    return events;
  }
}
