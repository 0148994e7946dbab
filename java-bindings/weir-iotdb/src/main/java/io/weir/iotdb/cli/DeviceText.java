package io.weir.iotdb.cli;

import static io.weir.iotdb.cli.Cells.count;
import static io.weir.iotdb.cli.Cells.name;

import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.Idleness;
import io.weir.iotdb.ops.report.QueueReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** In words: who holds a Region's devices, which of them are stuck, and why a consumer has none. */
final class DeviceText {
  private static final int HOLDERS_NAMED = 4;

  private DeviceText() {}

  /** Those that hold most come first. */
  static String holders(QueueReport queue) {
    return Cells.some(
        queue.getDeviceHolders().entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(holder -> name(holder.getKey()) + ":" + holder.getValue())
            .collect(Collectors.toList()),
        HOLDERS_NAMED);
  }

  static List<String> stuck(QueueReport queue) {
    List<String> notes = new ArrayList<>();
    if (queue.getNeededFrameBytes() != null) {
      notes.add(
          event(queue.getBlockedEvent(), queue.getBlockedDevice())
              + " needs thriftMaxFrameSize >= "
              + queue.getNeededFrameBytes());
    }
    if (queue.getFailingEvent() != null) {
      notes.add(
          event(queue.getFailingEvent(), queue.getFailingDevice())
              + " failed "
              + count(queue.getFailingAttempts(), "time"));
    }
    if (queue.getFailing() != null && queue.getFailing() > 1) {
      notes.add(
          count(queue.getFailing(), queue.getFailingDevice() == null ? "event" : "device")
              + " fail");
    }
    if (queue.getParked() > 0) {
      notes.add(queue.getParked() + " parked" + parkedDevice(queue));
    }
    return notes;
  }

  private static String parkedDevice(QueueReport queue) {
    if (queue.getParkedDevice() == null) {
      return "";
    }
    return (queue.getParked() > 1 ? ", the first" : ",")
        + " of device "
        + name(queue.getParkedDevice())
        + (queue.getParkedAttempts() == null
            ? ""
            : " after " + count(queue.getParkedAttempts(), "failure"));
  }

  private static String event(Long id, String device) {
    return "event " + id + (device == null ? "" : " of device " + name(device));
  }

  /** Why the consumer is idle, and what would change that. */
  static Optional<String> idleness(ConsumerReport consumer) {
    return Arrays.stream(Idleness.values())
        .filter(cause -> cause.name().toLowerCase(Locale.ROOT).equals(consumer.getIdle()))
        .findAny()
        .map(DeviceText::inWords);
  }

  private static String inWords(Idleness cause) {
    switch (cause) {
      case KEEPING_UP:
        return "the group keeps up, so no rows wait; it takes devices from any Region where they do";
      case FEW_DEVICES:
        return "fewer devices have rows waiting than the topic has consumers;"
            + " a device goes to one consumer at a time, so more consumers do not help";
      default:
        return "no device whose rows wait is free: each is with another consumer, is left to its"
            + " Region's owner for borrow-after-ms, or is stuck";
    }
  }
}
