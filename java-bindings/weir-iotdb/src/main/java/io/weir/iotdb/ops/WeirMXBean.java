package io.weir.iotdb.ops;

import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.TopicReport;
import java.util.List;

/**
 * The figures of {@code status}. It has no operations: a DataNode's JMX port may be open to all.
 */
public interface WeirMXBean {
  String NAME = "io.weir:type=Weir";

  List<QueueReport> getQueues();

  List<TopicReport> getTopics();

  List<ConsumerReport> getConsumers();

  List<GroupReport> getGroups();
}
