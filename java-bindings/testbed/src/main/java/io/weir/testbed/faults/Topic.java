package io.weir.testbed.faults;

import java.util.Set;

/** A topic, and the devices that it alone covers. They are all in one Region. */
record Topic(String name, Set<String> devices) {}
