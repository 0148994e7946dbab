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
    NOT_NEEDED
  }

  private final String name;
  private final State state;
  private final String reason;
  private final List<String> misfits;

  public PartReport(String name, State state, String reason, List<String> misfits) {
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
}
