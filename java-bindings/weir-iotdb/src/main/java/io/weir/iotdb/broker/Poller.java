package io.weir.iotdb.broker;

import io.weir.Budget;
import io.weir.PollRequest;
import io.weir.Response;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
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
    Optional<Object> error = takeError(poll, topics.values());
    if (error.isPresent()) {
      return Collections.singletonList(error.get());
    }
    topics.values().forEach(topic -> topic.beforePoll(poll));
    Response<Object> response;
    do {
      response = group.broker().poll(request);
      error = response.size() == 0 ? takeError(poll, topics.values()) : Optional.empty();
    } while (response.size() == 0 && !error.isPresent() && findsMore(poll, topics.values()));
    return error.isPresent()
        ? Collections.singletonList(error.get())
        : deliver(poll, topics, response, budget.bytes());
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
      Poll poll, Map<String, Topic> topics, Response<Object> response, long budgetBytes) {
    Map<String, List<Integer>> indexesByTopic = new LinkedHashMap<>();
    for (int index = 0; index < response.size(); index++) {
      indexesByTopic.computeIfAbsent(response.topic(index), name -> new ArrayList<>()).add(index);
    }
    List<Object> messages = new ArrayList<>();
    indexesByTopic.forEach(
        (name, indexes) -> messages.addAll(topics.get(name).deliver(poll, response, indexes)));
    long spareBytes = Math.min(budgetBytes, poll.frameBytes() - response.bytes());
    for (Topic topic : topics.values()) {
      spareBytes = topic.addWatermarks(poll, spareBytes, messages);
    }
    return messages;
  }
}
