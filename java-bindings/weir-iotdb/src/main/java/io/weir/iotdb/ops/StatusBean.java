package io.weir.iotdb.ops;

import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.ObjectName;

/** Reads the groups anew for each attribute. */
final class StatusBean implements WeirMXBean {
  private final Supplier<StatusReport> status;
  private boolean registered;

  StatusBean(Supplier<StatusReport> status) {
    this.status = status;
  }

  void registerOnce() throws JMException {
    if (!registered) {
      ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(NAME));
      registered = true;
    }
  }

  @Override
  public List<QueueReport> getQueues() {
    return status.get().queues();
  }

  @Override
  public List<TopicReport> getTopics() {
    return status.get().topics();
  }

  @Override
  public List<ConsumerReport> getConsumers() {
    return status.get().consumers();
  }

  @Override
  public List<GroupReport> getGroups() {
    return status.get().groups();
  }
}
