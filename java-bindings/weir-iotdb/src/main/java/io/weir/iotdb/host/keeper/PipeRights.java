package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.keeper.GroupRecord;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeMeta;
import org.apache.iotdb.commons.pipe.agent.task.meta.PipeStaticMeta;
import org.apache.iotdb.commons.utils.AuthUtils;
import org.apache.iotdb.confignode.rpc.thrift.TAlterPipeReq;
import org.apache.iotdb.db.auth.AuthorityChecker;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.pipe.api.customizer.parameter.PipeParameters;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;

/**
 * Keeps the login of a pipe topic's pipe up to date.
 *
 * <p>A pipe reads as the consumer that made it. It skips the rows that this user may not read, and
 * does not start with an old password. Without a keeper, each redeploy made a new pipe.
 */
final class PipeRights {
  private static final String USER = "source.username";
  private static final String PASSWORD = "source.password";

  private PipeRights() {}

  /** The consumer is about to subscribe. */
  static void handTo(DurableSubscriptions durable, ConsumerConfig consumer, String topic)
      throws IOException {
    GroupRecord record = durable.known.record(consumer.getConsumerGroupId());
    Optional<PipeStaticMeta> pipe = pipeOf(record, topic);
    if (!pipe.isPresent() || consumer.getUsername() == null) {
      return;
    }
    PipeParameters source = pipe.get().getSourceParameters();
    String user = source.getStringByKeys(USER);
    if (consumer.getUsername().equals(user)) {
      if (!isPasswordOf(consumer, source.getStringByKeys(PASSWORD))) {
        alter(pipe.get(), consumer);
      }
    } else if (record.isUnattended(topic)) {
      if (mayRead(user, consumer, topic)) {
        alter(pipe.get(), consumer);
      } else {
        durable.end(record.group(), topic);
        Log.warn(
            String.format(
                "the subscription of group %s to %s begins anew, and its history repeats: it read"
                    + " as user %s, who has lost the right, and may have skipped rows",
                Log.quote(record.group()), Log.quote(topic), Log.quote(String.valueOf(user))));
      }
    }
  }

  private static Optional<PipeStaticMeta> pipeOf(GroupRecord record, String topic) {
    String name = PipeStaticMeta.generateSubscriptionPipeName(topic, record.group());
    return Pipes.named(name)
        .map(PipeMeta::getStaticMeta)
        .filter(pipe -> pipe.visibleUnder(record.isTableModel()))
        .findAny();
  }

  private static String password(ConsumerConfig consumer) {
    return Optional.ofNullable(consumer.getEncryptedPassword()).orElse(consumer.getPassword());
  }

  /** The pipe has only a hash. */
  private static boolean isPasswordOf(ConsumerConfig consumer, String stored) {
    return stored == null
        || stored.equals(password(consumer))
        || AuthUtils.validatePassword(password(consumer), stored);
  }

  private static boolean mayRead(String user, ConsumerConfig consumer, String topic) {
    return user != null
        && AuthorityChecker.getUser(user) != null
        && ConfigNode.isSuccess(
            SubscriptionAgent.topic()
                .checkTopicReadPermissions(user, consumer, Collections.singleton(topic)));
  }

  /** The pipe starts again from its progress. */
  private static void alter(PipeStaticMeta pipe, ConsumerConfig consumer) throws IOException {
    Map<String, String> login = new HashMap<>();
    login.put(USER, consumer.getUsername());
    login.put(PASSWORD, password(consumer));
    TAlterPipeReq request =
        new TAlterPipeReq(pipe.getPipeName(), new HashMap<>(), new HashMap<>(), false, false)
            .setExtractorAttributes(login)
            .setIsReplaceAllExtractorAttributes(false)
            .setIsTableModel(pipe.visibleUnderTableModel());
    ConfigNode.requireSuccess(ConfigNode.ask(client -> client.alterPipe(request)));
  }
}
