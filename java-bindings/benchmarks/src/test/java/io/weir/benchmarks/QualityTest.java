package io.weir.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QualityTest {
  private static final List<List<String>> RUN = Quality.joinsAndLeaves(8, 200, 7);

  @ParameterizedTest
  @ValueSource(strings = {KafkaAssignor.UNIFORM, KafkaAssignor.STICKY})
  void onOneTopicWeirNeverMovesMoreThanKafka(String peer) {
    Shape shape = new Shape(1, 60);
    assertEquals(1, Quality.ofWeir(shape, RUN).totalSpread());
    assertEquals(0, Quality.stepsWhereWeirMovesMore(KafkaAssignor.named(peer, shape), RUN));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7})
  void weirKeepsEachTopicLevelWhereUniformDoesNot(int topics) {
    Shape shape = new Shape(topics, 18);
    Quality weir = Quality.ofWeir(shape, RUN);
    assertEquals(1, weir.totalSpread());
    assertEquals(1, weir.topicSpread());
    assertTrue(Quality.of(new KafkaUniform(shape), shape, RUN).topicSpread() > 1);
  }
}
