package example;

import io.weir.Broker;
import io.weir.Budget;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.Collections;

/** Three events of 400 bytes and a budget of 1,000: two are delivered, and one waits at no cost. */
public final class FirstPoll {
  private FirstPoll() {}

  public static void main(String[] args) {
    // snippet: poll
    try (Broker<String> broker = Broker.<String>builder().build()) {
      broker.addTopic("metrics", TopicMode.EXCLUSIVE, Storage.BUILT_IN);
      broker.addQueue("metrics", "region-1");
      for (int id = 1; id <= 3; id++) {
        broker.offer("metrics", "region-1", "event " + id, /* sizeBytes= */ 400, /* entries= */ 1);
      }

      Response<String> response =
          broker.poll("worker-1", Collections.singleton("metrics"), Budget.of(1_000));
      for (int i = 0; i < response.size(); i++) {
        System.out.println(response.event(i));
        broker.ack(response.token(i));
      }
      System.out.println("lag " + broker.lag().getAsLong());
    }
    // end snippet
  }
}
