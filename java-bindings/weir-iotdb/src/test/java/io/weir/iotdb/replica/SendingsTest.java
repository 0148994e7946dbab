package io.weir.iotdb.replica;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SendingsTest {
  private static final int NODE = 3;

  @Test
  void aHoleIsFinalOnceItsSenderIsIdleOrAWindowFurther() {
    Sendings sendings = new Sendings();
    sendings.arrives(NODE, 10, 3);
    sendings.arrives(NODE, 20, 3);
    sendings.arrives(NODE, 20, 3);
    sendings.arrives(NODE, 5, 3);
    assertFalse(sendings.isFinal(NODE, 9));
    sendings.arrives(NODE, 30, 3);
    assertTrue(sendings.isFinal(NODE, 9));
    assertFalse(sendings.isFinal(NODE, 19));
    sendings.isIdle(NODE, 31);
    assertTrue(sendings.isFinal(NODE, 30));
    assertFalse(sendings.isFinal(NODE, 31));
  }
}
