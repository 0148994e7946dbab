package io.weir.benchmarks;

import java.util.List;

/** Assigns the Regions of one {@link Shape} again and again, each time from its last result. */
interface Assignor {
  /** Returns each Region's owner once these are the members. */
  List<String> assign(List<String> members);
}
