package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.keeper.GroupRecord;
import io.weir.iotdb.keeper.Keeper;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Refusal;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.confignode.rpc.thrift.TShowSubscriptionResp;
import org.apache.iotdb.db.queryengine.plan.statement.metadata.subscription.DropTopicStatement;

/** Keeps the keeper out of the way of statements, in both dialects. */
public final class StatementHooks {
  private final Keeper keeper;

  StatementHooks(Keeper keeper) {
    this.keeper = keeper;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.STATEMENT_EXECUTOR).adviseRefusing("dropTopic", 1, DropTopic.class);
    weave
        .on("org.apache.iotdb.db.protocol.client.ConfigNodeClient")
        .advise("showSubscription", 1, Show.class);
  }

  public void drops(DropTopicStatement statement) {
    try {
      keeper.endAll(statement.getTopicName(), statement.isTableModel());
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
          .forEach(subscription -> subscription.getConsumerIds().removeIf(GroupRecord::isReserved));
    }
  }

  static final class DropTopic {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) DropTopicStatement statement) {
      Wired.get(StatementHooks.class).drops(statement);
    }
  }

  static final class Show {
    @Advice.OnMethodExit
    static void exit(@Advice.Return TShowSubscriptionResp answer) {
      shows(answer);
    }
  }
}
