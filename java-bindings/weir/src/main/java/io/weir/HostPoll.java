package io.weir;

import static io.weir.Arguments.notNegative;

import java.util.Arrays;

/**
 * Carries out one poll's steps as the core gives them. Each taken event is in the response or back
 * with its queue at all times, so that no failure, of the host or of Weir, can lose one.
 */
final class HostPoll<E> {
  private static final int FIRST_QUEUES = 4;

  /** A leave or a topic's removal can end an id between its look-up and its use. */
  private static final int TRIES = 8;

  private final Response<E> response;
  private final Backlog backlog = new Backlog();

  /** The number of the poll's host queues, then their ids. */
  private long[] queues = new long[1 + FIRST_QUEUES];

  private long[] reports = new long[FIRST_QUEUES * Backlog.WORDS];
  private long consumerId;

  HostPoll(Response<E> response) {
    this.response = response;
  }

  void run(Group group, Directory<E> directory, Roster roster, PollRequest request) {
    response.reset(request.consumer());
    long poll = begin(group, directory, roster, request);
    try {
      int count = report(group.handle, poll, directory, request);
      int step = Native.planPoll(group.handle, poll, reports, count);
      while (step != Native.DONE) {
        step = visit(group.handle, poll, directory.queue(queues[1 + step]), request);
      }
      finish(group.handle, poll, directory);
    } catch (Throwable failure) {
      undo(group.handle, poll, failure);
      throw failure;
    }
  }

  private long begin(Group group, Directory<E> directory, Roster roster, PollRequest request) {
    Budget budget = request.budget();
    long topics = directory.topicSet(request.topics());
    consumerId = roster.idOrAdd(request.consumer());
    for (int tries = 1; ; tries++) {
      try {
        return Native.beginPoll(
            group.handle,
            group.now(),
            consumerId,
            topics,
            budget.bytes,
            budget.hardLimit,
            budget.maxEvents,
            budget.maxBuiltIn,
            budget.onePerRegion,
            queues,
            queues.length);
      } catch (UnknownIdException stale) {
        if (tries == TRIES) {
          throw stale;
        }
        topics = directory.topicSet(request.topics());
        consumerId = roster.refresh(request.consumer());
      }
    }
  }

  private int report(long group, long poll, Directory<E> directory, PollRequest request) {
    int count = (int) queues[0];
    if (count >= queues.length) {
      reports = new long[count * Backlog.WORDS];
      queues = Arrays.copyOf(queues, 1 + count);
      System.arraycopy(Native.pollQueues(group, poll), 0, queues, 1, count);
    }
    for (int index = 0; index < count; index++) {
      Binding<E> binding = directory.queue(queues[1 + index]);
      backlog.fill(
          binding == null ? null : binding.host, reports, index, request.consumer(), consumerId);
    }
    return count;
  }

  private int visit(long group, long poll, Binding<E> binding, PollRequest request) {
    E event = binding == null ? null : binding.host.take(request);
    if (event == null) {
      return Native.nextQueue(group, poll);
    }
    HostQueue<E> host = binding.host;
    response.add(binding, event, 0, 1);
    int failed = notNegative(host.failedAttempts(event), "an event's number of failed attempts");
    long size = notNegative(host.sizeBytes(event), "an event's size");
    response.setLastAttempt(failed + 1);
    int step = Native.admit(group, poll, host.eventId(event), size, failed);
    if (step >= Native.DONE) {
      return step;
    }
    if (step == Native.DISCARD) {
      host.discard(request.consumer(), event);
    } else if (!host.putBack(request.consumer(), event)) {
      if (step != Native.BLOCKED && host.sendIfStuck(event)) {
        Native.sendAnyway(group, poll);
        return Native.nextQueue(group, poll);
      }
      host.nack(request.consumer(), event);
    }
    response.removeLast();
    return Native.nextQueue(group, poll);
  }

  private void finish(long group, long poll, Directory<E> directory) {
    long[] larger = Native.finishPoll(group, poll, response.words, response.words.length);
    if (larger != null) {
      response.words = larger;
    }
    for (int index = 0; index < response.deliveries(); index++) {
      // A seek, a removal or a late ack may have taken the event since it was leased.
      Binding<E> binding = directory.queue(response.delivery(index, PollResult.QUEUE));
      E event =
          binding == null
              ? null
              : binding.events.get(response.delivery(index, PollResult.EVENT_ID));
      if (event != null) {
        response.add(
            binding,
            event,
            response.delivery(index, PollResult.TOKEN),
            (int) response.delivery(index, PollResult.ATTEMPT));
      }
    }
  }

  /** Puts the host's events back, the last first, and then lets the core hand back its own. */
  private void undo(long group, long poll, Throwable failure) {
    for (int index = response.size() - 1; index >= 0; index--) {
      HostQueue<E> host = response.source(index).host;
      E event = response.event(index);
      if (host != null) {
        despite(
            failure,
            () -> {
              if (!host.putBack(response.consumer, event)) {
                host.nack(response.consumer, event);
              }
            });
      }
    }
    response.reset(response.consumer);
    despite(failure, () -> Native.cancelPoll(group, poll));
  }

  @SuppressWarnings("ReferenceEquality") // An exception cannot suppress itself.
  private static void despite(Throwable failure, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException another) {
      if (another != failure) {
        failure.addSuppressed(another);
      }
    }
  }
}
