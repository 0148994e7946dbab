package io.weir.benchmarks;

import com.google.gson.annotations.SerializedName;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** One object of {@code bench.json}. The ratio is the peer's time over Weir's. */
record Row(
    @SerializedName("case") String name,
    String peer,
    @SerializedName("weir_ns") double weirNanos,
    @SerializedName("peer_ns") double peerNanos,
    double ratio) {
  static Row of(String name, String peer, double weirNanos, double peerNanos) {
    return new Row(name, peer, weirNanos, peerNanos, peerNanos / weirNanos);
  }

  static String time(double nanos) {
    if (nanos >= 1e6) {
      return number(nanos / 1e6) + " ms";
    }
    return nanos >= 1e3 ? number(nanos / 1e3) + " µs" : number(nanos) + " ns";
  }

  /** Three figures, which is more than the runs agree on. */
  static String number(double value) {
    return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(new BigDecimal(value, new MathContext(3)));
  }
}
