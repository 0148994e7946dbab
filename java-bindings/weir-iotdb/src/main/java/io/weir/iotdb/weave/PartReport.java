package io.weir.iotdb.weave;

import com.google.gson.annotations.SerializedName;
import java.util.List;

/** What became of one {@link Part}. */
public final class PartReport {
  /** Whether a part is applied. */
  public enum State {
    @SerializedName("on")
    ON,
    @SerializedName("off")
    OFF,
    @SerializedName("not_needed")
    NOT_NEEDED,
    /** Not applied, though the host may need it. */
    @SerializedName("unknown")
    UNKNOWN
  }

  private final String name;
  private final State state;
  private final String reason;
  private final List<String> misfits;
  private final boolean byOption;

  public PartReport(String name, State state, String reason, List<String> misfits) {
    this(name, state, reason, misfits, false);
  }

  private PartReport(
      String name, State state, String reason, List<String> misfits, boolean byOption) {
    this.byOption = byOption;
    this.name = name;
    this.state = state;
    this.reason = reason;
    this.misfits = misfits;
  }

  public String name() {
    return name;
  }

  public State state() {
    return state;
  }

  /** Why it is not on; null if it is. */
  public String reason() {
    return reason;
  }

  /** Each seam that does not fit. A line begins with the name of the host's class. */
  public List<String> misfits() {
    return misfits;
  }

  /** The same, for a part that the operator has given up. */
  public PartReport offByOption(String why) {
    return new PartReport(name, State.OFF, why, misfits, true);
  }

  /** Whether the host goes without a part that it may need, and no option asked for that. */
  public boolean isMissed() {
    return state == State.UNKNOWN || (state == State.OFF && !byOption);
  }
}
