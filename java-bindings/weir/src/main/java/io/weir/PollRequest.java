package io.weir;

import static io.weir.Arguments.present;

import java.util.Set;

/** One consumer's call for events. It may be used again; the set of topics is not copied. */
public final class PollRequest {
  private final String consumer;
  private final Set<String> topics;
  private final Budget budget;
  private final Object context;

  /** Makes a request with no context. */
  public PollRequest(String consumer, Set<String> topics, Budget budget) {
    this(consumer, topics, budget, null);
  }

  /** Makes a request whose context, which may be null, reaches {@link HostQueue#take}. */
  public PollRequest(String consumer, Set<String> topics, Budget budget, Object context) {
    this.consumer = present(consumer, "the consumer's name");
    this.topics = present(topics, "the set of topics");
    this.budget = present(budget, "the budget");
    this.context = context;
  }

  /** Returns who polls. */
  public String consumer() {
    return consumer;
  }

  /** Returns the topics that it polls, and so is live for. */
  public Set<String> topics() {
    return topics;
  }

  /** Returns how much it can take. */
  public Budget budget() {
    return budget;
  }

  /** Returns whatever the host attached, or null. */
  public Object context() {
    return context;
  }
}
