#include "every_call.h"

scene scene_open(void) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  scene s = {.group = h.group, .topic = h.topic, .topics = h.topics};
  s.queue = add_region(&h, 1);
  s.consumer = join(&h, "c");
  offer(&h, s.queue, 1, 10);
  EQUAL(run_poll(&h, request_of(&h, s.consumer, 100)), 1);
  s.token = h.deliveries[0].token;

  OK(weir_topic_add(h.group, "own", WEIR_MODE_EXCLUSIVE, WEIR_STORAGE_HOST, &h.topic));
  OK(weir_topic_set_acquire(h.group, &h.topic, 1, &h.topics));
  s.own_queue = add_region(&h, 1);
  weir_request request = request_of(&h, s.consumer, 100);
  OK(weir_poll_begin(h.group, &request, h.now_ms, &s.poll));
  return s;
}

static int spoils(spoiler *spoil, argument_kind kind) {
  if (spoil->kind != kind || spoil->position-- != 0) return 0;
  return spoil->applied = 1;
}

#define P(pointer) (spoils(spoil, POINTERS) ? NULL : (pointer))
#define ID(field) (spoils(spoil, IDS) ? 0xBAD : s->field)
#define NOW (spoils(spoil, TIMES) ? -2 : 1000)
#define LIST P(ids), LENGTH(ids), P(&count)
#define TEXT P(text), sizeof text, NULL
#define REQUEST \
  P((&(weir_request){sizeof(weir_request), ID(consumer), ID(topics), .budget_bytes = 100}))
#define RESPONSE P(&delivery), 1, P(&SIZED(weir_response))
#define CALL(call) \
  if (number-- == 0) return call

weir_result make_call(const scene *s, int number, spoiler *spoil) {
  const weir_leader leader = {2, 1};
  const weir_report report = {.ready = 1};
  const weir_event event = {.id = 2, .size_bytes = 10, .entries = 1};
  const weir_candidate candidate = {.size_bytes = 10};
  weir_group g = s->group;
  uint64_t ids[4];
  size_t count;
  int64_t number_out;
  char text[64];
  weir_parked parked;
  weir_key_holder holder;
  weir_setting setting;
  weir_visit visit;
  weir_delivery delivery;
  CALL(weir_group_get_options(g, P(&SIZED(weir_options))));
  CALL(weir_group_configure(g, P("lease-ms"), "1s"));
  CALL(weir_topic_configure(g, ID(topic), P("lease-ms"), NULL));
  CALL(weir_group_list_settings(g, P(&setting), 1, P(&count)));
  CALL(weir_topic_list_settings(g, ID(topic), P(&setting), 1, P(&count)));
  CALL(weir_group_tick(g, NOW));
  CALL(weir_group_get_next_deadline(g, P(&number_out)));
  CALL(weir_group_next_notice(g, P(&SIZED(weir_notice))));
  CALL(weir_group_get_counters(g, P(&SIZED(weir_counters))));
  CALL(weir_group_list_topics(g, LIST));
  CALL(weir_group_list_queues(g, LIST));
  CALL(weir_group_list_consumers(g, LIST));
  CALL(weir_topic_add(g, P("new"), 0, 0, P(ids)));
  CALL(weir_topic_find(g, P("t"), P(ids)));
  CALL(weir_topic_get_name(g, ID(topic), TEXT));
  CALL(weir_topic_set_leaders(g, ID(topic), 1, P(&leader), 1));
  CALL(weir_topic_set_acquire(g, P(&(uint64_t){ID(topic)}), 1, P(ids)));
  CALL(weir_queue_add(g, ID(topic), P("new"), P(ids)));
  CALL(weir_queue_add_many(g, ID(topic), P(&(const char *){P("newer")}), 1, P(ids)));
  CALL(weir_queue_find(g, ID(topic), P("DataRegion[1]"), P(ids)));
  CALL(weir_queue_get_name(g, ID(queue), TEXT));
  CALL(weir_queue_set_last_owner(g, ID(queue), P("c"), NOW));
  CALL(weir_queue_get_owner(g, ID(queue), P(ids)));
  CALL(weir_queue_get_status(g, ID(queue), NOW, P(&SIZED(weir_queue_status))));
  CALL(weir_queue_report(g, ID(own_queue), P(&report), NOW));
  CALL(weir_queue_report_loss(g, ID(own_queue), WEIR_LOSS_OTHER, 1));
  CALL(weir_topic_get_totals(g, ID(topic), NOW, P(&SIZED(weir_totals))));
  CALL(weir_group_get_totals(g, NOW, P(&SIZED(weir_totals))));
  CALL(weir_queue_committed(g, ID(own_queue), 1));
  CALL(weir_queue_handed_back(g, ID(own_queue)));
  CALL(weir_queue_offer(g, ID(queue), P(&event), 1, NOW));
  CALL(weir_queue_offer_keyed(g, ID(queue), P(&event), P(&event.id), 1, NOW));
  CALL(weir_queue_get_first_unsettled(g, ID(queue), 2, P(ids), P(&number_out)));
  CALL(weir_queue_list_key_holders(g, ID(queue), NOW, P(&holder), 1, P(&count)));
  CALL(weir_queue_discard_key(g, ID(queue), 2, NOW, NULL));
  CALL(weir_queue_withdraw_key(g, ID(queue), 1, NOW, NULL));
  CALL(weir_queue_offer_first(g, ID(queue), P(&event), NOW));
  CALL(weir_queue_offer_next(g, ID(queue), P(&event), NOW));
  CALL(weir_queue_set_unoffered(g, ID(queue), 1, NOW));
  CALL(weir_queue_get_frontier(g, ID(queue), P(ids), P(&number_out)));
  CALL(weir_queue_list_parked(g, ID(queue), P(&parked), 1, P(&count)));
  CALL(weir_queue_retry(g, ID(queue), 1, NOW));
  CALL(weir_queue_discard(g, ID(queue), 1, NOW));
  CALL(weir_queue_retry_all(g, ID(queue), NOW, NULL));
  CALL(weir_queue_discard_all(g, ID(queue), NOW, NULL));
  CALL(weir_consumer_add(g, P("new"), P(ids)));
  CALL(weir_consumer_find(g, P("c"), P(ids)));
  CALL(weir_consumer_get_name(g, ID(consumer), TEXT));
  CALL(weir_consumer_join(g, P(&(uint64_t){ID(consumer)}), 1, ID(topics), NOW));
  CALL(weir_consumer_heartbeat(g, ID(consumer), NOW));
  CALL(weir_consumer_set_done_at_poll(g, ID(consumer), 1));
  CALL(weir_consumer_keep_alive(g, ID(consumer), ID(topic), NOW));
  CALL(weir_consumer_forget_idle(g, P(ids)));
  CALL(weir_group_next_woken(g, NOW, P(ids)));
  CALL(weir_group_acknowledge_losses(g, P(&number_out)));
  CALL(weir_consumer_list_queues(g, ID(consumer), LIST));
  CALL(weir_consumer_list_topics(g, ID(consumer), LIST));
  CALL(weir_consumer_get_status(g, ID(consumer), NOW, P(&SIZED(weir_consumer_status))));
  CALL(weir_consumer_explain(g, ID(consumer), NOW, TEXT));
  CALL(weir_poll_run(g, REQUEST, NOW, RESPONSE));
  CALL(weir_poll_begin(g, REQUEST, NOW, P(ids)));
  CALL(weir_poll_list_queues(g, ID(poll), LIST));
  CALL(weir_poll_plan(g, ID(poll), P(&report), 1));
  CALL(weir_poll_next_queue(g, ID(poll), P(&visit)));
  CALL(weir_poll_admit(g, ID(poll), P(&candidate), P(&number_out)));
  CALL(weir_poll_try_send(g, ID(poll), P(&number_out)));
  CALL(weir_poll_finish(g, ID(poll), RESPONSE));
  CALL(weir_poll_cancel(g, ID(poll)));
  CALL(weir_delivery_renew(g, P(&s->token), 1, NOW, NULL));
  CALL(weir_delivery_nack(g, P(&s->token), 1, NOW, NULL));
  CALL(weir_delivery_ack(g, P(&s->token), 1, NOW, NULL));
  CALL(weir_delivery_hand_back(g, P(&s->token), 1, NOW, NULL));
  CALL(weir_delivery_reject(g, P(&s->token), 1, NOW, NULL));
  CALL(weir_delivery_nack_with_delay(g, s->token, 1, NOW, NULL));
  CALL(weir_delivery_nack_partly_read(g, s->token, 1, NOW, NULL));
  CALL(weir_delivery_hand_back_resized(g, s->token, 1, NOW, NULL));
  CALL(weir_queue_seek(g, ID(queue)));
  CALL(weir_queue_set_active(g, ID(queue), 0));
  CALL(weir_consumer_unsubscribe(g, ID(consumer), ID(topic), NOW));
  CALL(weir_consumer_release(g, ID(consumer), 1, NOW));
  CALL(weir_consumer_evict(g, ID(consumer), NOW));
  CALL(weir_consumer_leave(g, ID(consumer), NOW));
  CALL(weir_topic_set_release(g, ID(topics)));
  CALL(weir_queue_remove(g, ID(queue)));
  CALL(weir_topic_remove(g, ID(topic)));
  return NO_SUCH_CALL;
}
