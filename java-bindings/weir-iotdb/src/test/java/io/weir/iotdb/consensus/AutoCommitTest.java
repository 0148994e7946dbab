package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A poll frees a consumer's devices only if its commits look like those of the client's timer. */
class AutoCommitTest extends Fixture {
  /** Each word is one commit, and its digits are the messages in the order in which they came. */
  @ParameterizedTest
  @CsvSource({
    "3210,true",
    "0123,false",
    "210,false",
    "3201,false",
    "3210 0,true",
    "3210 10,true",
    "3210 01,false",
    "01 3210,true"
  })
  void theLastCommitThatTellsDecides(String commits, boolean isDoneAtPoll) {
    start("response-target-ms=off");
    for (String commit : commits.split(" ", -1)) {
      List<Delivery> came = new ArrayList<>();
      while (came.size() < commit.length()) {
        queue.write("d");
        came.addAll(ann.poll());
      }
      List<Delivery> sent = new ArrayList<>();
      commit.chars().forEach(digit -> sent.add(came.get(digit - '0')));
      ann.commit(sent);
    }
    queue.write("d");
    ann.poll();
    assertNothingFor(ann);

    List<Row> next = queue.write("d");
    assertNothingFor(bob);
    node.pass(1000);
    assertEquals(isDoneAtPoll ? next : Collections.emptyList(), bob.consume());
  }
}
