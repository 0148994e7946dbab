package io.weir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/** A broker on a virtual clock, with an exclusive host topic and an exclusive built-in one. */
abstract class BrokerFixture {
  static final String HOSTED = "hosted";
  static final String BUILT_IN = "built-in";

  final List<Notice<Long>> notices = Collections.synchronizedList(new ArrayList<>());
  long now = 1;
  Broker<Long> broker = open(Options.builder());

  @AfterEach
  final void close() {
    broker.close();
  }

  final void reopen(Options.Builder options) {
    broker.close();
    broker = open(options);
  }

  final <Q extends SizeQueue> Q bind(String region, Q queue) {
    broker.bind(HOSTED, region, queue);
    return queue;
  }

  final void offer(String region, long... sizes) {
    if (!broker.hasQueue(BUILT_IN, region)) {
      broker.addQueue(BUILT_IN, region);
    }
    for (long size : sizes) {
      broker.offer(BUILT_IN, region, size, size, 1);
    }
  }

  final Response<Long> poll(String consumer, long budget) {
    return poll(consumer, Budget.of(budget));
  }

  final Response<Long> poll(String consumer, Budget budget) {
    return broker.poll(consumer, setOf(HOSTED, BUILT_IN), budget);
  }

  final List<Notice<Long>> notices(Notice.Kind kind) {
    return notices.stream().filter(notice -> notice.kind() == kind).collect(Collectors.toList());
  }

  static Set<String> setOf(String... names) {
    return Arrays.stream(names).collect(Collectors.toSet());
  }

  static List<Long> sizes(long... sizes) {
    return Arrays.stream(sizes).boxed().collect(Collectors.toList());
  }

  private Broker<Long> open(Options.Builder options) {
    Broker<Long> opened =
        Broker.<Long>builder()
            .options(options.clock(() -> now).build())
            .listener(notices::add)
            .build();
    opened.addTopic(HOSTED, TopicMode.EXCLUSIVE, Storage.HOST);
    opened.addTopic(BUILT_IN, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
    return opened;
  }
}
