package io.weir.iotdb.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChoreTest {
  @Test
  void anItemThatFailsStarvesNoOther() {
    List<Integer> done = new ArrayList<>();
    assertThrows(
        ArithmeticException.class,
        () -> Chore.forEach(Arrays.asList(1, 0, 2), n -> done.add(4 / n)));
    assertEquals(Arrays.asList(4, 2), done);
  }
}
