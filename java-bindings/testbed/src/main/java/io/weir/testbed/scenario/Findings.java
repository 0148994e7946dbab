package io.weir.testbed.scenario;

import io.weir.testbed.client.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What a scenario has measured. */
public final class Findings {
  /** One measurement; {@code promise} is null where Weir makes none. */
  public record Finding(String label, String value, String promise, boolean kept) {}

  private final List<Finding> all = new ArrayList<>();

  public void note(String label, Object value) {
    all.add(new Finding(label, text(value), null, true));
  }

  public void expect(String label, Object value, Object promised) {
    all.add(new Finding(label, text(value), text(promised), text(value).equals(text(promised))));
  }

  public void expectAtLeast(String label, long value, long least) {
    all.add(new Finding(label, text(value), "at least " + least, value >= least));
  }

  public void expectAtMost(String label, long value, long most) {
    all.add(new Finding(label, text(value), "at most " + most, value <= most));
  }

  /** The time is null for what never happened. */
  public void expectWithin(String label, Duration time, Duration limit) {
    Long millis = time == null ? null : time.toMillis();
    all.add(
        new Finding(
            label,
            text(millis),
            "at most " + limit.toMillis(),
            time != null && time.compareTo(limit) <= 0));
  }

  /** Every written row has arrived unchanged, and no other. */
  public void expectAllRows(Ledger ledger) {
    long written = ledger.written();
    long arrived = written - ledger.missing();
    all.add(
        new Finding(
            "rows received", arrived + " of " + written, "all", written > 0 && arrived == written));
    if (ledger.foreign() > 0) {
      expect("rows changed or not of the topic", ledger.foreign(), 0);
    }
  }

  public void expectEachRowOnce(Ledger ledger) {
    expectAllRows(ledger);
    expect("rows repeated", ledger.repeated(), 0);
  }

  public void expectEachRowOnceInOrder(Ledger ledger) {
    expect("rows out of order", ledger.outOfOrder(), 0);
    expectEachRowOnce(ledger);
  }

  public List<Finding> all() {
    return List.copyOf(all);
  }

  public List<Finding> broken() {
    return all.stream().filter(finding -> !finding.kept).toList();
  }

  private static String text(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? "yes" : "no";
    }
    return Objects.toString(value, "none");
  }
}
