package io.weir;

import static io.weir.Arguments.notNegative;

/**
 * Carries out one poll's steps as the core gives them. Each taken event is in the response or back
 * with its queue at all times, so that no failure, of the host or of Weir, can lose one.
 */
final class HostPoll<E> {
  private static final int FIRST_QUEUES = 4;

  /** A poll in one call needs room for its largest response beforehand. */
  private static final int MOST_AT_ONCE = 4096;

  private static final long ANSWERED = 0;

  private final Response<E> response;
  private final Backlog backlog = new Backlog();

  /** The ids of the poll's host queues; 0 for one that has failed, and so is left alone. */
  private long[] queues = new long[FIRST_QUEUES];

  private long consumerId;
  private Faults faults;

  HostPoll(Response<E> response) {
    this.response = response;
  }

  void run(
      Group group, Directory<E> directory, Roster roster, Faults ofBroker, PollRequest request) {
    faults = ofBroker;
    response.reset(request.consumer());
    Scratch scratch = Scratch.acquire();
    try {
      run(group, directory, roster, request, scratch);
    } finally {
      scratch.release();
    }
  }

  private void run(
      Group group, Directory<E> directory, Roster roster, PollRequest request, Scratch scratch) {
    long poll = begin(group, roster, request, scratch);
    if (poll == ANSWERED) {
      collect(directory, scratch);
      return;
    }
    try {
      int step = plan(group.handle, poll, directory, request, scratch);
      while (step != Native.FINISHED) {
        if (step == Native.NEEDS_ROOM) {
          scratch.makeRoom(scratch.count());
          step = Native.nextQueue(group.handle, poll, scratch.address());
        } else {
          step = visit(group.handle, poll, step, directory.queue(queues[step]), request, scratch);
        }
      }
      collect(directory, scratch);
    } catch (Throwable failure) {
      undo(group.handle, poll, failure);
      throw failure;
    }
  }

  private long begin(Group group, Roster roster, PollRequest request, Scratch scratch) {
    Budget budget = request.budget();
    Roster.Poller poller = roster.poller(request);
    for (int tries = 1; ; tries++) {
      try {
        consumerId = poller.id;
        poller.bell.reset();
        int most = Math.min(budget.maxEvents, budget.maxBuiltIn);
        if (!poller.topics.hasHostQueues && most <= MOST_AT_ONCE) {
          scratch.makeRoom(PollResult.SUMMARY_WORDS + most * PollResult.DELIVERY_WORDS);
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
              scratch.address());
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
            scratch.address());
      } catch (UnknownIdException stale) {
        if (tries == Racing.TRIES) {
          throw stale;
        }
        poller = roster.refresh(request);
      }
    }
  }

  private int plan(
      long group, long poll, Directory<E> directory, PollRequest request, Scratch scratch) {
    int count = scratch.count();
    if (scratch.makeRoom(count * Backlog.WORDS)) {
      Native.pollQueues(group, poll, scratch.address());
    }
    if (queues.length < count) {
      queues = new long[count];
    }
    for (int index = 0; index < count; index++) {
      queues[index] = scratch.get(1 + index);
    }
    for (int index = 0; index < count; index++) {
      report(index, directory.queue(queues[index]), request);
      for (int word = 0; word < Backlog.WORDS; word++) {
        scratch.put(index * Backlog.WORDS + word, backlog.words[word]);
      }
    }
    return Native.planPoll(group, poll, count, scratch.address());
  }

  private void report(int index, Binding<E> binding, PollRequest request) {
    try {
      backlog.fill(binding == null ? null : binding.host, request.consumer(), consumerId);
      if (binding != null) {
        binding.worked(Faults.Task.REPORT);
      }
    } catch (RuntimeException | LinkageError cause) {
      if (!faults.confined()) {
        throw cause;
      }
      // Without a report it is not known who holds its events, so taking one could break the order.
      queues[index] = 0;
      faults.met(binding, Faults.Task.REPORT, cause);
    }
  }

  private int visit(
      long group, long poll, int index, Binding<E> binding, PollRequest request, Scratch scratch) {
    int sizeBefore = response.size();
    try {
      if (binding != null) {
        int step = deliver(group, poll, binding, request, scratch);
        binding.worked(Faults.Task.DELIVER);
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
      faults.met(binding, Faults.Task.DELIVER, cause);
    }
    return Native.nextQueue(group, poll, scratch.address());
  }

  private int deliver(
      long group, long poll, Binding<E> binding, PollRequest request, Scratch scratch) {
    HostQueue<E> host = binding.host;
    E event = host.take(request);
    if (event == null) {
      return Native.nextQueue(group, poll, scratch.address());
    }
    response.add(binding, event);
    int failed = notNegative(host.failedAttempts(event), "an event's number of failed attempts");
    long size = notNegative(host.sizeBytes(event), "an event's size");
    long eventId = host.eventId(event);
    response.describeLast(0, eventId, size, failed + 1L);
    int step = Native.admit(group, poll, eventId, size, failed, scratch.address());
    if (step >= Native.NEEDS_ROOM) {
      return step;
    }
    if (step == Native.DISCARD) {
      host.discard(request.consumer(), event);
      response.removeLast();
    } else if (binding.giveBack(
            request.consumer(), event, () -> host.sendIfStuck(event) && Native.trySend(group, poll))
        != Binding.Returned.SENT) {
      response.removeLast();
    }
    return Native.nextQueue(group, poll, scratch.address());
  }

  private void collect(Directory<E> directory, Scratch scratch) {
    for (int word = 0; word < PollResult.SUMMARY_WORDS; word++) {
      response.words[word] = scratch.get(word);
    }
    int end = PollResult.SUMMARY_WORDS + response.deliveries() * PollResult.DELIVERY_WORDS;
    for (int at = PollResult.SUMMARY_WORDS; at < end; ) {
      // A seek, a removal or a late ack may have taken the event since it was leased.
      Binding<E> binding = directory.queue(scratch.get(at + PollResult.QUEUE));
      at = binding == null ? at + PollResult.DELIVERY_WORDS : collectRun(binding, scratch, at, end);
    }
    response.reasonSource = directory.queue(response.words[PollResult.REASON_QUEUE]);
  }

  /** Takes the neighbouring deliveries of one queue under one lock. Returns where they end. */
  private int collectRun(Binding<E> binding, Scratch scratch, int start, int end) {
    int at = start;
    synchronized (binding) {
      for (;
          at < end && scratch.get(at + PollResult.QUEUE) == binding.id;
          at += PollResult.DELIVERY_WORDS) {
        long eventId = scratch.get(at + PollResult.EVENT_ID);
        E event = binding.events.get(eventId);
        if (event != null) {
          response.add(binding, event);
          response.describeLast(
              scratch.get(at + PollResult.TOKEN),
              eventId,
              scratch.get(at + PollResult.SIZE),
              scratch.get(at + PollResult.ATTEMPT));
        }
      }
    }
    return at;
  }

  /** Puts the host's events back, and then lets the core hand back its own. */
  private void undo(long group, long poll, Throwable failure) {
    giveBackFrom(0, failure);
    despite(failure, () -> Native.cancelPoll(group, poll));
  }

  /** Takes the events from this one on out of the response, the last first, to keep their order. */
  private void giveBackFrom(int first, Throwable failure) {
    for (int index = response.size() - 1; index >= first; index--) {
      Binding<E> source = response.source(index);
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
