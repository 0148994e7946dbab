package example;

import io.weir.Broker;
import io.weir.Budget;
import io.weir.LossCause;
import io.weir.Offer;
import io.weir.Options;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Serves a log of letters from a built-in queue, and goes on from its stored position. */
public final class MailServer implements AutoCloseable {
  private static final String TOPIC = "mail";
  private static final String REGION = "outbox";
  private static final Set<String> TOPICS = Collections.singleton(TOPIC);

  private final Broker<String> broker =
      Broker.<String>builder()
          .options(Options.builder().set("lease-ms", "30s").build())
          .listener(System.out::println)
          .build();

  private final List<String> log;

  /** Where the last seek went. */
  private int soughtPosition;

  /** The letters before {@code oldestKept} have been deleted from the log. */
  MailServer(List<String> log, int oldestKept, int storedPosition) {
    this.log = log;
    broker.addTopic(TOPIC, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
    broker.configureTopic(TOPIC, "max-attempts", "2");
    broker.configureTopic(TOPIC, "exhausted", "discard");
    broker.addQueue(TOPIC, REGION);

    int start = Math.max(storedPosition, oldestKept);
    broker.reportLoss(TOPIC, REGION, LossCause.RETENTION, OptionalLong.of(start - storedPosition));
    seek(start);
  }

  /** Goes on after that many letters of the log. A letter's id is the position just behind it. */
  void seek(int position) {
    broker.seek(TOPIC, REGION);
    soughtPosition = position;
    for (int index = position; index < log.size(); index++) {
      String letter = log.get(index);
      broker.offer(TOPIC, REGION, Offer.of(letter, letter.length()).withId(index + 1L));
    }
  }

  /** Has a worker send one response, and returns the letters that went out. */
  List<String> work(String worker, long budgetBytes) {
    Response<String> response = broker.poll(worker, TOPICS, Budget.of(budgetBytes));
    List<String> sent = new ArrayList<>();
    for (int i = 0; i < response.size(); i++) {
      // Sending is slow, so the worker shows that it is alive, or it would lose its Region.
      broker.join(TOPICS, Collections.singleton(worker));
      if (response.event(i).contains("@")) {
        broker.ack(response.token(i)).ifPresent(sent::add);
      } else {
        broker.nack(response.token(i));
      }
    }
    return sent;
  }

  /** Returns the position to store. */
  int position() {
    return (int) broker.frontier(TOPIC, REGION).orElse(soughtPosition);
  }

  @Override
  public void close() {
    broker.close();
  }

  /** Sends some letters twice, restarts after one more was deleted unsent, and sends the rest. */
  public static void main(String[] arguments) {
    List<String> log = Arrays.asList("a@x", "b@x", "c@x", "bad", "d@x");
    List<String> sent = new ArrayList<>();
    int stored;
    try (MailServer server = new MailServer(log, 0, 0)) {
      server.work("worker-1", 6);
      server.seek(0);
      sent.addAll(server.work("worker-1", 6));
      stored = server.position();
    }
    try (MailServer server = new MailServer(log, 3, stored)) {
      while (server.position() < log.size()) {
        sent.addAll(server.work("worker-2", 6));
      }
      long lost = server.broker.totals().losses().entries();
      System.out.println("sent " + sent + ", lost " + lost);
      if (!sent.equals(Arrays.asList("a@x", "b@x", "d@x")) || lost != 1) {
        throw new AssertionError("each letter is sent, discarded or counted as lost");
      }
    }
  }
}
