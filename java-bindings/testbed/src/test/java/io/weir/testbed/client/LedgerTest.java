package io.weir.testbed.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Every scenario's verdict rests on these counts. */
class LedgerTest {
  private final Row first = Row.of("d", 1, new byte[] {1});
  private final Row second = Row.of("d", 2, new byte[] {2});
  private final Ledger ledger = new Ledger();

  @Test
  void onlyAFirstDeliveryBehindALaterOneOfItsDeviceOrRegionIsOutOfOrder() {
    Ledger ordered = new Ledger();
    ordered.receive("x", "1", List.of(new Row("a", 3, 0), new Row("b", 2, 0)));
    ordered.receive("y", "2", List.of(new Row("c", 1, 0)));
    ordered.receive("x", "1", List.of(new Row("b", 2, 0)));
    assertEquals(0, ordered.outOfOrder());
    assertEquals(0, ordered.scatteredRegions());

    ordered.receive("y", "1", List.of(new Row("b", 1, 0)));
    assertEquals(1, ordered.outOfOrder());
    assertEquals(1, ordered.scatteredRegions());
    ordered.receive("y", "1", List.of(new Row("e", 2, 0)));
    assertEquals(1, ordered.outOfOrder());
    assertEquals(2, ordered.outOfRegionOrder());
  }

  @Test
  void aRepeatDoesNotMakeUpForAMissingRow() {
    ledger.expect(List.of(first, second));
    ledger.receive("a", "", List.of(first, first));
    assertEquals(1, ledger.missing());
    assertEquals(1, ledger.repeated());
  }

  @Test
  void aChangedValueIsBothMissingAndForeign() {
    ledger.expect(List.of(first));
    ledger.receive("a", "", List.of(Row.of("d", 1, new byte[] {9})));
    assertEquals(1, ledger.missing());
    assertEquals(1, ledger.foreign());
  }

  @Test
  void aRowMayArriveBeforeItsWriterIsAnswered() {
    ledger.receive("a", "", List.of(first));
    ledger.expect(List.of(first));
    assertEquals(0, ledger.missing());
    assertEquals(0, ledger.foreign());
  }

  @Test
  void aDeviceIsScatteredOnceASecondConsumerReadsIt() {
    ledger.receive("a", "", List.of(first));
    assertEquals(0, ledger.scatteredDevices());
    ledger.receive("b", "", List.of(second));
    assertEquals(1, ledger.scatteredDevices());
  }
}
