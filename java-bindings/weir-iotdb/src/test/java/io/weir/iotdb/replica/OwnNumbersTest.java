package io.weir.iotdb.replica;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OwnNumbersTest {
  private final OwnNumbers numbers = new OwnNumbers();

  private void give(long... each) {
    LongStream.of(each).forEach(numbers::give);
  }

  @Test
  void theLastNumberMayBeSharedUntilItsWriteHasSucceeded() {
    give(5, 6);
    assertTrue(numbers.mayBeShared(6, 5));
    assertFalse(numbers.mayBeShared(6, 6));
    assertFalse(numbers.mayBeShared(5, 5));
  }

  @Test
  void onlyAReusedNumberStaysShared() {
    give(5, 6, 6, 7, 8, 8);
    assertTrue(numbers.mayBeShared(6, 8));
    assertFalse(numbers.mayBeShared(7, 8));
    assertTrue(numbers.mayBeShared(8, 8));
  }

  @Test
  void forgottenNumbersCountAsSharedAndLaterOnesAreStillExact() {
    long end = 10 + 4L * OwnNumbers.REMEMBERED;
    for (long number = 10; number < end; number += 2) {
      give(number, number, number + 1);
    }
    assertFalse(numbers.mayBeShared(9, end));
    assertTrue(LongStream.range(5, end / 2).allMatch(half -> numbers.mayBeShared(2 * half, end)));
    assertFalse(numbers.mayBeShared(end - 1, end));
  }

  @Test
  void numbersAreUniquePastTheFirstAndTheLastReused() {
    assertFalse(numbers.areUniqueFrom(5));
    give(5, 6);
    assertFalse(numbers.areUniqueFrom(5));
    assertTrue(numbers.areUniqueFrom(6));
    give(7, 7, 8);
    assertFalse(numbers.areUniqueFrom(6));
    assertFalse(numbers.areUniqueFrom(7));
    assertTrue(numbers.areUniqueFrom(8));
  }
}
