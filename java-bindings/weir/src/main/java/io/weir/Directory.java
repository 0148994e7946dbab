package io.weir;

import static io.weir.Arguments.present;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A broker's topics and queues, by name and by id. Reading takes no lock. */
final class Directory<E> {
  private static final int CACHED_SETS = 65_536;

  private static final class Topic<E> {
    final long id;
    final Storage storage;
    final Map<String, QueueEntry<E>> regions = new ConcurrentHashMap<>();
    volatile boolean hasSources;

    Topic(long id, Storage storage) {
      this.id = id;
      this.storage = storage;
      this.hasSources = storage == Storage.HOST;
    }
  }

  private final Group group;
  private final Map<String, Topic<E>> topics = new ConcurrentHashMap<>();
  private final Map<Set<String>, TopicSet> topicSets = new ConcurrentHashMap<>();
  private volatile AtomicReferenceArray<QueueEntry<E>> bySlot = new AtomicReferenceArray<>(16);

  Directory(Group group) {
    this.group = group;
  }

  synchronized void addTopic(String name, TopicMode mode, Storage storage) {
    long id = group.addTopic(name, mode, storage);
    topics.put(name, new Topic<>(id, storage));
  }

  synchronized List<E> removeTopic(String name) {
    Topic<E> topic = topic(name);
    group.removeTopic(topic.id);
    topics.remove(name);
    forgetTopicSets();
    List<E> dropped = new ArrayList<>();
    topic.regions.values().forEach(queue -> dropped.addAll(unlist(queue)));
    return dropped;
  }

  synchronized void addHostQueues(String topicName, Map<String, HostQueue<E>> queues) {
    List<String> regions = new ArrayList<>(queues.keySet());
    long[] ids = addToGroup(topicName, Storage.HOST, regions);
    for (int index = 0; index < ids.length; index++) {
      HostQueue<E> host = queues.get(regions.get(index));
      list(new QueueEntry<>(ids[index], topicName, regions.get(index), host, host));
    }
  }

  synchronized void addBuiltInQueues(String topicName, List<String> regions) {
    long[] ids = addToGroup(topicName, Storage.BUILT_IN, regions);
    for (int index = 0; index < ids.length; index++) {
      list(new QueueEntry<>(ids[index], topicName, regions.get(index), null, null));
    }
  }

  synchronized void addBuffer(String topicName, String region, BacklogSource source) {
    long id = addToGroup(topicName, Storage.BUILT_IN, Collections.singletonList(region))[0];
    // A report makes it a buffer, before anything can be offered.
    Native.report(group.handle, group.now(), id, new Backlog().unknown().words);
    topic(topicName).hasSources = true;
    list(new QueueEntry<>(id, topicName, region, null, source));
  }

  private long[] addToGroup(String topicName, Storage storage, List<String> regions) {
    Topic<E> topic = topic(topicName);
    if (storage != topic.storage) {
      throw new WrongStateException(
          "the topic's storage is " + topic.storage + ": bind is for HOST, addQueue for BUILT_IN");
    }
    return group.addQueues(topic.id, regions);
  }

  private void list(QueueEntry<E> queue) {
    int slot = slot(queue.id);
    if (slot >= bySlot.length()) {
      AtomicReferenceArray<QueueEntry<E>> larger = new AtomicReferenceArray<>(slot * 2);
      for (int old = 0; old < bySlot.length(); old++) {
        larger.set(old, bySlot.get(old));
      }
      bySlot = larger;
    }
    bySlot.set(slot, queue);
    topic(queue.topic).regions.put(queue.region, queue);
  }

  synchronized List<E> removeQueue(String topic, String region) {
    QueueEntry<E> queue = queue(topic, region);
    group.removeQueue(queue.id);
    topic(topic).regions.remove(region);
    return unlist(queue);
  }

  boolean hasTopic(String name) {
    return topics.containsKey(present(name, "the topic's name"));
  }

  boolean hasQueue(String topicName, String region) {
    Topic<E> topic = topics.get(present(topicName, "the topic's name"));
    return topic != null && topic.regions.containsKey(present(region, "the Region's name"));
  }

  long topicId(String name) {
    return topic(name).id;
  }

  QueueEntry<E> queue(String topicName, String region) {
    QueueEntry<E> queue = topic(topicName).regions.get(present(region, "the Region's name"));
    return queue != null ? queue : awaitQueue(topicName, region);
  }

  /** Returns null for a queue that is only half added, or has been removed. */
  QueueEntry<E> queue(long id) {
    AtomicReferenceArray<QueueEntry<E>> table = bySlot;
    QueueEntry<E> queue = slot(id) < table.length() ? table.get(slot(id)) : null;
    return queue != null && queue.id == id ? queue : null;
  }

  Collection<QueueEntry<E>> queues(String topicName) {
    return topic(topicName).regions.values();
  }

  /** Returns the queues of all topics in which the host reports some. */
  List<QueueEntry<E>> hostQueues() {
    List<QueueEntry<E>> all = new ArrayList<>();
    for (Topic<E> topic : topics.values()) {
      if (topic.hasSources) {
        all.addAll(topic.regions.values());
      }
    }
    return all;
  }

  TopicSet topicSet(Set<String> names) {
    TopicSet set = topicSets.get(names);
    return set != null ? set : internTopicSet(names);
  }

  private synchronized TopicSet internTopicSet(Set<String> names) {
    if (topicSets.size() >= CACHED_SETS) {
      forgetTopicSets();
    }
    return topicSets.computeIfAbsent(
        new HashSet<>(names),
        copy ->
            new TopicSet(
                copy,
                copy.stream().anyMatch(name -> topic(name).storage == Storage.HOST),
                group.topicSet(copy.stream().mapToLong(this::topicId).toArray())));
  }

  private void forgetTopicSets() {
    List<TopicSet> sets = new ArrayList<>(topicSets.values());
    topicSets.clear();
    for (TopicSet set : sets) {
      set.outdated = true;
      group.releaseTopicSet(set.id);
    }
  }

  private Topic<E> topic(String name) {
    Topic<E> topic = topics.get(present(name, "the topic's name"));
    return topic != null ? topic : awaitTopic(name);
  }

  // These two wait for an add that is under way. Otherwise the core says what is missing.

  private synchronized Topic<E> awaitTopic(String name) {
    group.findTopic(name);
    return topics.get(name);
  }

  private synchronized QueueEntry<E> awaitQueue(String topicName, String region) {
    return queue(group.findQueue(topicId(topicName), region));
  }

  private List<E> unlist(QueueEntry<E> queue) {
    bySlot.set(slot(queue.id), null);
    return queue.payloads.removeAll();
  }

  /** A small index, which no other live queue has. */
  private static int slot(long id) {
    return (int) id & Native.SLOT_MASK;
  }
}
