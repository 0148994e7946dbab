package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Mode;

/** A Region and a consumer that has committed a row of it, so that there is progress to go by. */
record CaughtUp(String device, Consumer consumer) {
  static CaughtUp of(Bench bench) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    bench.write(device, 1, Long.BYTES);
    bench.drain(consumer);
    return new CaughtUp(device, consumer);
  }
}
