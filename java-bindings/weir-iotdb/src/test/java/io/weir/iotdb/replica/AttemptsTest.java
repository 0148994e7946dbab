package io.weir.iotdb.replica;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of the writes with one number have a later attempt. */
class AttemptsTest {
  private static Attempts stretch() {
    Attempts attempts = new Attempts();
    long[][] fragments = {{5, 100}, {6, 110}, {6, 110}, {7, 120}, {7, 130}, {7, 140}, {8, 140}};
    for (long[] fragment : fragments) {
      attempts.add(fragment[0], fragment[1]);
    }
    return attempts;
  }

  @ParameterizedTest
  @CsvSource({
    "5,90,true",
    "5,100,false",
    "6,110,false",
    "7,120,true",
    "7,130,true",
    "7,140,false",
    "8,140,false"
  })
  void allButTheLastWithANumber(long number, long timeMs, boolean hasLater) {
    assertEquals(hasLater, stretch().hasLater(number, timeMs));
  }

  @Test
  void theLastNumberMayYetBeGivenAgain() {
    assertTrue(stretch().goesPast(7));
    assertFalse(stretch().goesPast(8));
    assertFalse(new Attempts().goesPast(0));
  }
}
