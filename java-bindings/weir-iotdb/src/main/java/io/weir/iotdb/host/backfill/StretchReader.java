package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Stretch;
import io.weir.iotdb.backfill.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.iotdb.db.queryengine.execution.fragment.FragmentInstanceContext;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.read.filter.factory.TimeFilterApi;

/**
 * Reads one stretch in steps: device after device, and each by time. Between steps it keeps only
 * its place, so the files may be compacted meanwhile.
 */
final class StretchReader {
  /** The heap that one step's rows may take. */
  private static final long STEP_BYTES = 8 << 20;

  /** A device counts as this much at least, so that a step over empty ones ends too. */
  private static final long DEVICE_BYTES = 8 << 10;

  private static final int DEVICES_AHEAD = 50_000;
  private static final long NO_QUERY = -1;

  private final Stretch<TsFileResource> stretch;
  private final Selection selection;
  private final TreeSet<IDeviceID> devices = new TreeSet<>();
  private boolean devicesListed;
  private IDeviceID lastDone;
  private long time;
  private long devicesDone;
  private long deviceCount = 1;

  StretchReader(Stretch<TsFileResource> stretch, Selection selection) {
    this.stretch = stretch;
    this.selection = selection;
    this.time = stretch.from;
  }

  boolean isDone() {
    return devicesListed && devices.isEmpty();
  }

  /** Between 0 and 1, and an estimate. */
  double share() {
    double ofDevice = ((double) time - stretch.from) / ((double) stretch.to - stretch.from + 1);
    return isDone() ? 1 : Math.min(1, (devicesDone + ofDevice) / deviceCount);
  }

  /**
   * Adds the next rows. If it throws, those added so far stand, and the next step goes on there.
   *
   * @param givingUp hears of each file that a device cannot be read from; if null, that throws
   */
  void step(DataRegion region, Batches into, BiConsumer<TsFileResource, Exception> givingUp)
      throws IOException {
    try (LockedFiles files = new LockedFiles(region, stretch)) {
      if (devices.isEmpty()) {
        listDevices(files.owed());
      }
      // It keeps the files' deletions, so it must not outlast the step.
      FragmentInstanceContext context =
          FragmentInstanceContext.createFragmentInstanceContextForCompaction(NO_QUERY);
      context.setIgnoreAllNullRows(!selection.isOfTables());
      for (long bytes = 0; bytes < STEP_BYTES / 2 && !devices.isEmpty(); ) {
        List<TsFileResource> holders = holders(files.all());
        try {
          bytes += read(files, holders, context, into);
        } catch (IOException | RuntimeException e) {
          if (givingUp == null || !dropUnreadable(files, holders, context, givingUp)) {
            throw e;
          }
          bytes += read(files, holders, context, into);
        }
      }
    }
  }

  private void listDevices(List<TsFileResource> owed) {
    TreeSet<IDeviceID> next = new TreeSet<>();
    boolean all = true;
    for (TsFileResource file : owed) {
      for (IDeviceID device : file.getDevices()) {
        if ((lastDone == null || device.compareTo(lastDone) > 0) && selection.takes(device)) {
          next.add(device);
          if (next.size() > DEVICES_AHEAD) {
            next.pollLast();
            all = false;
          }
        }
      }
    }
    devices.addAll(next);
    devicesListed = all;
    deviceCount = Math.max(1, devicesDone + (all ? 1L : 2L) * devices.size());
  }

  /** The files that may have rows of the device from here on. */
  private List<TsFileResource> holders(List<TsFileResource> files) {
    List<TsFileResource> holders = new ArrayList<>(files);
    holders.removeIf(
        file ->
            !file.isSatisfied(
                devices.first(), TimeFilterApi.between(time, stretch.to), file.isSeq(), false));
    return holders;
  }

  /** Returns the bytes that it took. */
  private long read(
      LockedFiles files,
      List<TsFileResource> holders,
      FragmentInstanceContext context,
      Batches into)
      throws IOException {
    List<TsFileResource> owed = new ArrayList<>(holders);
    owed.retainAll(files.owed());
    Device device = new Device(devices.first(), owed, selection);
    Window window = new Window(device.fields.size(), stretch.to, STEP_BYTES);
    DeviceScan scan = new DeviceScan(device, context, window, time);
    scan.add(files.source(owed::contains));
    if (owed.size() < holders.size() && !window.rows().isEmpty()) {
      // A row that is sent again must not undo an overwrite that has been committed.
      scan.update(files.source(holders::contains));
    }
    into.add(device, window);
    if (window.end() < stretch.to) {
      time = window.end() + 1;
    } else {
      lastDone = devices.pollFirst();
      devicesDone++;
      time = stretch.from;
    }
    return Math.max(DEVICE_BYTES, window.bytes());
  }

  /** Tries each file alone. Returns whether any failed. */
  private boolean dropUnreadable(
      LockedFiles files,
      List<TsFileResource> holders,
      FragmentInstanceContext context,
      BiConsumer<TsFileResource, Exception> givingUp) {
    return holders.removeIf(
        file -> {
          try {
            Device device = new Device(devices.first(), Collections.singletonList(file), selection);
            Window window = new Window(device.fields.size(), stretch.to, STEP_BYTES);
            new DeviceScan(device, context, window, time).add(files.source(file::equals));
            return false;
          } catch (IOException | RuntimeException e) {
            givingUp.accept(file, e);
            return true;
          }
        });
  }
}
