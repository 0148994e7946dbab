package io.weir;

import static io.weir.Arguments.notNegative;

/**
 * Carries out one poll's steps as the core gives them. Each taken event is in the response or back
 * with its queue at all times, so that no failure, of the host or of Weir, can lose one.
 */
final class PollDriver<E> {
  private static final int FIRST_QUEUES = 4;

  /** A poll in one call needs room for its largest response beforehand. */
  private static final int MOST_AT_ONCE = 4096;

  private static final long ANSWERED = 0;

  private final Response<E> response;
  private final Backlog backlog = new Backlog();

  /** The ids of the poll's host queues; 0 for one that has failed, and so is left alone. */
  private long[] queues = new long[FIRST_QUEUES];

  private long consumerId;
  private long era;
  private Faults faults;

  PollDriver(Response<E> response) {
    this.response = response;
  }

  void run(
      Group group,
      Directory<E> directory,
      ConsumerCache consumers,
      Faults ofBroker,
      PollRequest request) {
    faults = ofBroker;
    era = Payloads.era();
    response.reset(request.consumer());
    SharedWords shared = SharedWords.acquire();
    try {
      run(group, directory, consumers, request, shared);
    } finally {
      shared.release();
    }
  }

  private void run(
      Group group,
      Directory<E> directory,
      ConsumerCache consumers,
      PollRequest request,
      SharedWords shared) {
    long poll = begin(group, consumers, request, shared);
    if (poll == ANSWERED) {
      collect(group, directory, shared);
      return;
    }
    try {
      int step = plan(group.handle, poll, directory, request, shared);
      while (step != Native.FINISHED) {
        if (step == Native.NEEDS_ROOM) {
          shared.makeRoom(shared.count());
          step = Native.nextQueue(group.handle, poll, shared.address());
        } else {
          step = visit(group, poll, step, directory.queue(queues[step]), request, shared);
        }
      }
      collect(group, directory, shared);
    } catch (Throwable failure) {
      undo(group.handle, poll, failure);
      throw failure;
    }
  }

  private long begin(
      Group group, ConsumerCache consumers, PollRequest request, SharedWords shared) {
    Budget budget = request.budget();
    ConsumerCache.Poller poller = consumers.poller(request);
    for (int tries = 1; ; tries++) {
      try {
        consumerId = poller.id;
        poller.waiter.reset();
        if (!poller.topics.hasHostQueues && budget.maxEvents <= MOST_AT_ONCE) {
          shared.makeRoom(PollResult.wordsFor(budget.maxEvents));
          Native.pollAtOnce(
              group.handle,
              group.now(),
              consumerId,
              poller.topics.id,
              budget.bytes,
              budget.hardLimit,
              budget.maxEvents,
              budget.maxBuiltIn,
              budget.onePerRegion,
              budget.timeoutMs,
              shared.address());
          return ANSWERED;
        }
        return Native.beginPoll(
            group.handle,
            group.now(),
            consumerId,
            poller.topics.id,
            budget.bytes,
            budget.hardLimit,
            budget.maxEvents,
            budget.maxBuiltIn,
            budget.onePerRegion,
            budget.timeoutMs,
            shared.address());
      } catch (UnknownIdException stale) {
        if (tries == StaleIds.TRIES) {
          throw stale;
        }
        poller = consumers.refresh(request);
      }
    }
  }

  private int plan(
      long group, long poll, Directory<E> directory, PollRequest request, SharedWords shared) {
    int count = shared.count();
    if (shared.makeRoom(count * Native.REPORT_WORDS)) {
      Native.pollQueues(group, poll, shared.address());
    }
    if (queues.length < count) {
      queues = new long[count];
    }
    for (int index = 0; index < count; index++) {
      queues[index] = shared.get(1 + index);
    }
    for (int index = 0; index < count; index++) {
      report(index, directory.queue(queues[index]), request);
      for (int word = 0; word < Native.REPORT_WORDS; word++) {
        shared.put(index * Native.REPORT_WORDS + word, backlog.words[word]);
      }
    }
    return Native.planPoll(group, poll, count, shared.address());
  }

  private void report(int index, QueueEntry<E> queue, PollRequest request) {
    try {
      backlog.fill(queue == null ? null : queue.host, request.consumer(), consumerId);
      if (queue != null) {
        Faults.worked(queue, Faults.Task.REPORT);
      }
    } catch (RuntimeException | LinkageError cause) {
      if (!faults.confined()) {
        throw cause;
      }
      // Without a report it is not known who holds its events, so taking one could break the order.
      queues[index] = 0;
      faults.met(queue, Faults.Task.REPORT, cause);
    }
  }

  private int visit(
      Group group,
      long poll,
      int index,
      QueueEntry<E> queue,
      PollRequest request,
      SharedWords shared) {
    int sizeBefore = response.size();
    try {
      if (queue != null) {
        int step = deliver(group, poll, queue, request, shared);
        Faults.worked(queue, Faults.Task.DELIVER);
        return step;
      }
    } catch (ClosedException | GroupFailedException | UnknownIdException ofWeir) {
      throw ofWeir;
    } catch (RuntimeException | LinkageError cause) {
      if (!faults.confined()) {
        throw cause;
      }
      queues[index] = 0;
      giveBackFrom(sizeBefore, cause);
      faults.met(queue, Faults.Task.DELIVER, cause);
    }
    return Native.nextQueue(group.handle, poll, shared.address());
  }

  private int deliver(
      Group group, long poll, QueueEntry<E> queue, PollRequest request, SharedWords shared) {
    HostQueue<E> host = queue.host;
    E event = host.take(request);
    if (event == null) {
      return Native.nextQueue(group.handle, poll, shared.address());
    }
    response.add(queue, event);
    int failed = notNegative(host.failedAttempts(event), "an event's number of failed attempts");
    long size = notNegative(host.sizeBytes(event), "an event's size");
    long eventId = host.eventId(event);
    response.describeLast(eventId, size, failed + 1L);
    // Only under a timeout must the core know how long the host has taken. No time passes at 0.
    long now = request.budget().timeoutMs == Budget.NO_TIMEOUT ? 0 : group.now();
    int step = Native.admit(group.handle, now, poll, eventId, size, failed, shared.address());
    if (step != Native.PUT_BACK && step != Native.DISCARD) {
      return step;
    }
    if (step == Native.DISCARD) {
      host.discard(request.consumer(), event);
      response.removeLast();
    } else if (queue.giveBack(
            request.consumer(),
            event,
            () -> host.sendIfStuck(event) && Native.trySend(group.handle, poll))
        != QueueEntry.Returned.SENT) {
      response.removeLast();
    }
    return Native.nextQueue(group.handle, poll, shared.address());
  }

  private void collect(Group group, Directory<E> directory, SharedWords shared) {
    for (int word = 0; word < PollResult.WORDS; word++) {
      response.words[word] = shared.get(word);
    }
    int at = response.size();
    for (int end = response.receive(shared); at < end; ) {
      // A seek, a removal or a late ack may have taken the event since it was leased.
      QueueEntry<E> queue = directory.queue(response.received(at, Native.DELIVERY_QUEUE));
      at = queue == null ? at + 1 : collectRun(group, queue, at, end);
    }
    response.reasonSource = directory.queue(response.reasonQueueId());
  }

  /** Takes the neighbouring deliveries of one queue under one lock. Returns where they end. */
  private int collectRun(Group group, QueueEntry<E> queue, int start, int end) {
    int at = start;
    Payloads<E> payloads = queue.payloads;
    synchronized (payloads) {
      // Only the token tells an event from before a seek from a new one of the same id.
      boolean wasEmptied = payloads.wasEmptiedSinceLocked(era);
      for (; at < end && response.received(at, Native.DELIVERY_QUEUE) == queue.id; at++) {
        if (!wasEmptied || isLeased(group, response.received(at, Native.DELIVERY_TOKEN))) {
          E event = payloads.deliveredLocked(response.received(at, Native.DELIVERY_EVENT_ID));
          if (event != null) {
            response.keep(at, queue, event);
          }
        }
      }
    }
    return at;
  }

  /** The time 0 counts as the latest. A host's clock is not to be read under a lock. */
  private static boolean isLeased(Group group, long token) {
    return Native.settle(group.handle, 0, Native.RENEW, new long[] {token}, 1) == 1;
  }

  /** Puts the host's events back, and then lets the core hand back its own. */
  private void undo(long group, long poll, Throwable failure) {
    giveBackFrom(0, failure);
    despite(failure, () -> Native.cancelPoll(group, poll));
  }

  /** Takes the events from this one on out of the response, the last first, to keep their order. */
  private void giveBackFrom(int first, Throwable failure) {
    for (int index = response.size() - 1; index >= first; index--) {
      QueueEntry<E> source = response.source(index);
      E event = response.event(index);
      response.removeLast();
      if (source.host != null) {
        despite(failure, () -> source.giveBack(response.consumer, event, () -> false));
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // An exception cannot suppress itself.
  private static void despite(Throwable failure, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError another) {
      if (another != failure) {
        failure.addSuppressed(another);
      }
    }
  }
}
