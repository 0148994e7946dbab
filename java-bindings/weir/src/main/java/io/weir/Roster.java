package io.weir;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/** A broker's cache of consumer ids. An entry may be stale: the group then refuses it. */
final class Roster {
  private final Group group;
  private final Map<String, Long> ids = new ConcurrentHashMap<>();

  Roster(Group group) {
    this.group = group;
  }

  long idOrAdd(String name) {
    Long id = ids.get(name);
    return id != null ? id : refresh(name);
  }

  long refresh(String name) {
    long id = group.addConsumer(name);
    ids.put(name, id);
    return id;
  }

  /** Asks the group, since the cache may lack a consumer or still have one. */
  OptionalLong find(String name) {
    try {
      return OptionalLong.of(group.findConsumer(name));
    } catch (NotFoundException e) {
      return OptionalLong.empty();
    }
  }

  void forget(String name) {
    ids.remove(name);
  }

  void forgetIdle() {
    for (Optional<String> name = group.forgetIdleConsumer();
        name.isPresent();
        name = group.forgetIdleConsumer()) {
      forget(name.get());
    }
  }
}
