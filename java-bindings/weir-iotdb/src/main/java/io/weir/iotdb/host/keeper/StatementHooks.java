package io.weir.iotdb.host.keeper;

import io.weir.iotdb.keeper.Roll;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Refusal;
import io.weir.iotdb.weave.Weave;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.confignode.rpc.thrift.TShowSubscriptionResp;
import org.apache.iotdb.db.queryengine.plan.statement.metadata.subscription.DropTopicStatement;

/** Keeps the keeper out of the way of statements, in both dialects. */
public final class StatementHooks {
  private StatementHooks() {}

  static void describe(Weave weave) {
    weave
        .on(
            "org.apache.iotdb.db.queryengine.plan.execution.config.executor.ClusterConfigTaskExecutor")
        .adviseRefusing("dropTopic", 1, DropTopic.class);
    weave
        .on("org.apache.iotdb.db.protocol.client.ConfigNodeClient")
        .advise("showSubscription", 1, Show.class);
  }

  public static void drops(DropTopicStatement statement) {
    try {
      Keepers.get().keeper.endAll(statement.getTopicName(), statement.isTableModel());
    } catch (IOException e) {
      throw new Refusal(
          "Weir: cannot end the subscriptions to "
              + Log.quote(statement.getTopicName())
              + ": "
              + e.getMessage());
    }
  }

  public static void shows(TShowSubscriptionResp answer) {
    if (answer.isSetSubscriptionInfoList()) {
      answer
          .getSubscriptionInfoList()
          .forEach(subscription -> subscription.getConsumerIds().removeIf(Roll::isReserved));
    }
  }

  static final class DropTopic {
    private DropTopic() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) DropTopicStatement statement) {
      drops(statement);
    }
  }

  static final class Show {
    private Show() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return TShowSubscriptionResp answer) {
      shows(answer);
    }
  }
}
