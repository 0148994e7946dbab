/*
 * Weir: who owns each Region, how far behind each queue is, and which events go into one poll
 * response. The host keeps the payloads, the storage and the network.
 *
 * These rules hold for every function.
 *
 * Errors    A function returns WEIR_OK or a WEIR_ERROR_* number. A refused call changes nothing and
 *           writes no output; weir_last_error() names the cause.
 * Threads   Any thread may call any function at any time. Each group has its own lock, and Weir
 *           never calls the host.
 * Fork      A child of fork() may open groups of its own. For one that it has inherited, every call
 *           gives WEIR_ERROR_CLOSED at once, weir_group_close() too.
 * Panics    A fault inside Weir is WEIR_ERROR_PANICKED. That group then refuses every call but
 *           weir_group_close(); other groups go on.
 * Ids       Handles and ids are never 0. A stale one, or another group's, is refused.
 * Pointers  NULL is refused, unless the pointer is called optional or is to an array of length 0.
 *           Any other pointer must be good for its length, and outputs must not overlap inputs.
 *           Weir keeps no pointer, and gives the host nothing to free.
 * Structs   Zero a struct that begins with struct_size and set that to its sizeof, for results too.
 *           Such structs grow at the end; all others are fixed. Every field is 8-byte aligned.
 * Lists     A list call stores the whole count in *count_out, and as many items as there is
 *           capacity for. A text call does the same, as snprintf() does; length_out is optional.
 * Names     UTF-8, NUL-terminated, of 1 to WEIR_MAX_NAME_BYTES bytes.
 * Time      now_ms is WEIR_NOW for the library's monotonic clock, or the host's own milliseconds.
 *           Keep to one clock in a group: a time earlier than one it has seen counts as that one.
 */

#ifndef WEIR_H
#define WEIR_H

/* Generated from src/ffi by cbindgen; `make generated` renews it. */

#include <stddef.h>
#include <stdint.h>

/**
 * The ABI of this header. A library whose weir_abi_version() is at least this has all of it.
 */
#define WEIR_ABI_VERSION 3

/**
 * The most bytes in a name, without its NUL.
 */
#define WEIR_MAX_NAME_BYTES 1024

/**
 * Room for any name and its NUL.
 */
#define WEIR_NAME_CAPACITY 1032

/**
 * Room for the message of an error or a notice. One that quotes very long names is cut.
 */
#define WEIR_MESSAGE_CAPACITY 2048

/**
 * The most events in one response, whatever its budget.
 */
#define WEIR_MAX_RESPONSE_EVENTS 65536

/**
 * Every WEIR_LOSS_* number of any release is below this.
 */
#define WEIR_LOSS_CAUSE_CAPACITY 16

/**
 * As `now_ms`: read the library's clock.
 */
#define WEIR_NOW -1

/**
 * A count, size or time that is unknown or does not apply.
 */
#define WEIR_NONE -1

/**
 * As `max_attempts`: no limit.
 */
#define WEIR_UNLIMITED -1

/**
 * Each Region of the topic has one owner.
 */
#define WEIR_MODE_EXCLUSIVE 0

/**
 * Any subscriber may take from any Region of the topic.
 */
#define WEIR_MODE_SHARED 1

/**
 * Weir keeps the topic's queues, and the host offers event descriptors.
 */
#define WEIR_STORAGE_BUILT_IN 0

/**
 * The host keeps the topic's queues, and drives each poll from weir_poll_begin() on.
 */
#define WEIR_STORAGE_HOST 1

/**
 * After its last attempt an event is kept; in a host's queue it goes on being delivered.
 */
#define WEIR_EXHAUSTED_PARK 0

/**
 * After its last attempt an event is discarded, and reported.
 */
#define WEIR_EXHAUSTED_DISCARD 1

/**
 * Queues that no poll left waiting go by greatest lag, then by name.
 */
#define WEIR_ORDER_LAG 0

/**
 * Queues that no poll left waiting go by least recently served, then by name.
 */
#define WEIR_ORDER_ROUND_ROBIN 1

/**
 * Add the event to the response.
 */
#define WEIR_VERDICT_ADMIT 0

/**
 * Put the event back unchanged: it goes out later.
 */
#define WEIR_VERDICT_DEFER 1

/**
 * Put the event back unchanged: it is over the consumer's hard limit.
 */
#define WEIR_VERDICT_BLOCKED 2

/**
 * Give the event up: its attempts are used, and the group is set to discard such events.
 */
#define WEIR_VERDICT_DISCARD 3

/**
 * No notice was waiting.
 */
#define WEIR_NOTICE_NONE 0

/**
 * Room for each text of a weir_setting, and its NUL.
 */
#define WEIR_SETTING_CAPACITY 256

/**
 * The consumer owns no Region of these topics, and none of them is shared.
 */
#define WEIR_REASON_OWNS_NOTHING 0

/**
 * Its queues have nothing more.
 */
#define WEIR_REASON_CAUGHT_UP 1

/**
 * A queue's remaining events are delivered and not yet settled.
 */
#define WEIR_REASON_IN_FLIGHT 2

/**
 * A queue's waiting events are of keys that other consumers have, or take first.
 */
#define WEIR_REASON_KEYS_HELD 16

/**
 * A queue's remaining events are parked.
 */
#define WEIR_REASON_PARKED 3

/**
 * A queue's topic is paused.
 */
#define WEIR_REASON_PAUSED 11

/**
 * A topic is collecting joins, and has not assigned its Regions yet.
 */
#define WEIR_REASON_STARTING 14

/**
 * The consumer let a lease end with nothing settled, so its peers have a topic for now.
 */
#define WEIR_REASON_SUSPENDED 15

/**
 * A queue has lag, but the host has not made its next event ready.
 */
#define WEIR_REASON_NOT_READY 4

/**
 * A queue's next event failed, and waits out its backoff or is left to another consumer.
 */
#define WEIR_REASON_BACKING_OFF 5

/**
 * A queue has as many events in flight as it may.
 */
#define WEIR_REASON_IN_FLIGHT_LIMIT 12

/**
 * A Region's previous owner still holds events of it.
 */
#define WEIR_REASON_HANDOVER 6

/**
 * A queue's next event is over this consumer's hard limit.
 */
#define WEIR_REASON_BLOCKED 7

/**
 * The response holds as much as its consumer can work through in the target time.
 */
#define WEIR_REASON_PACED 13

/**
 * The next event does not fit what is left of the budget.
 */
#define WEIR_REASON_BUDGET_FULL 8

/**
 * The response has as many events as were asked for, in all or from one Region.
 */
#define WEIR_REASON_COUNT_LIMIT 9

/**
 * The event is larger than the budget, or on its last attempt, so it travels alone.
 */
#define WEIR_REASON_ALONE 10

/**
 * This node does not lead the Region.
 */
#define WEIR_HEALTH_INACTIVE 0

/**
 * Nothing is unsettled.
 */
#define WEIR_HEALTH_CAUGHT_UP 1

/**
 * Work is waiting, or may be, and the stall timeout has not passed.
 */
#define WEIR_HEALTH_CATCHING_UP 2

/**
 * Work has waited without progress, or one event has failed, for longer than the stall timeout;
 * or the events of one key leave no room in the queue.
 */
#define WEIR_HEALTH_STALLED 3

/**
 * The next event is larger than anyone who may take it can accept.
 */
#define WEIR_HEALTH_BLOCKED 4

/**
 * It has shrunk.
 */
#define WEIR_DIRECTION_CATCHING_UP 1

/**
 * It is as it was, or goes up and down.
 */
#define WEIR_DIRECTION_STEADY 0

/**
 * It has kept growing.
 */
#define WEIR_DIRECTION_FALLING_BEHIND 2

/**
 * None of the other causes fits.
 */
#define WEIR_LOSS_OTHER 0

/**
 * The host deleted the entries before they were read, to bound its log.
 */
#define WEIR_LOSS_RETENTION 1

/**
 * The Region moved to another node, and its backlog did not move with it.
 */
#define WEIR_LOSS_MIGRATION 2

/**
 * The subscription ended while it had a backlog.
 */
#define WEIR_LOSS_SUBSCRIPTION_DROPPED 3

/**
 * The host could not read the entries.
 */
#define WEIR_LOSS_UNREADABLE 4

/**
 * An operator or a policy gave the entries up.
 */
#define WEIR_LOSS_DISCARDED 5

/**
 * A consumer became live for topics.
 */
#define WEIR_MOVE_JOINED 0

/**
 * A consumer left, or gave up a topic.
 */
#define WEIR_MOVE_LEFT 1

/**
 * A consumer was evicted.
 */
#define WEIR_MOVE_EVICTED 2

/**
 * Topics, Regions or their leaders changed.
 */
#define WEIR_MOVE_LAYOUT 3

/**
 * A wait ran out, such as a start delay or the wait for a consumer to come back.
 */
#define WEIR_MOVE_WAIT_ENDED 4

/**
 * The host stated a Region's last owner.
 */
#define WEIR_MOVE_RESTORED 5

/**
 * An idle consumer traded one of its Regions for a backlogged one.
 */
#define WEIR_MOVE_LOAD 6

/**
 * An owner let a lease end with nothing settled.
 */
#define WEIR_MOVE_SUSPENDED 7

/**
 * The Region's previous owner still holds events of it.
 */
#define WEIR_WAIT_HANDOVER 0

/**
 * Its owner has gone, and may come back under its name.
 */
#define WEIR_WAIT_REJOIN 1

/**
 * Its topic is collecting joins.
 */
#define WEIR_WAIT_START 2

/**
 * A Region's owner changed. Given only with the setting report-moves.
 */
#define WEIR_NOTICE_MOVED 1

/**
 * A consumer lost topics without leaving in good order.
 */
#define WEIR_NOTICE_EVICTED 2

/**
 * An event is over the hard limit of all who may take it.
 */
#define WEIR_NOTICE_BLOCKED 3

/**
 * An event failed its last attempt, and is kept.
 */
#define WEIR_NOTICE_PARKED 4

/**
 * An event was given up. The host may free it.
 */
#define WEIR_NOTICE_DISCARDED 5

/**
 * The host reported entries that will never be delivered.
 */
#define WEIR_NOTICE_LOST 6

/**
 * WEIR_OK, or a WEIR_ERROR_* number. Numbers are fixed and never reused.
 */
typedef int32_t weir_result;

/**
 * A consumer.
 */
typedef uint64_t weir_consumer_id;

/**
 * What a host knows of a queue that it keeps.
 */
typedef struct weir_report {
  /**
   * Events ready to be polled.
   */
  int64_t ready;
  /**
   * Events that consumers hold.
   */
  int64_t in_flight;
  /**
   * Entries read and buffered.
   */
  int64_t buffered;
  /**
   * Entries in a batch that is not yet sealed.
   */
  int64_t lingering;
  /**
   * Entries waiting in memory that are in the log too.
   */
  int64_t pending;
  /**
   * The index of the log's newest entry; 0 or less if it has none.
   */
  int64_t wal_index;
  /**
   * The index of the next entry to read. If it is negative and the log has entries, the lag is
   * unknown.
   */
  int64_t next_index;
  /**
   * 1 if the host cannot know the lag yet. `in_flight` is believed all the same.
   */
  int64_t lag_unknown;
  /**
   * Who holds the events in flight, or 0 for the consumer that was last admitted one.
   */
  weir_consumer_id holder;
} weir_report;

/**
 * Settings with which a group opens. A field that is 0 takes its default, which
 * weir_group_list_settings() gives. weir_group_configure() sets these and all others by name.
 */
typedef struct weir_options {
  uint64_t struct_size;
  /**
   * How long a consumer may hold an event before it goes to another.
   */
  int64_t lease_ms;
  /**
   * A consumer that is silent for longer is evicted.
   */
  int64_t consumer_timeout_ms;
  /**
   * A queue with work and no progress for longer is stalled.
   */
  int64_t stall_timeout_ms;
  /**
   * How long a failed event waits before it is delivered again; -1 for a wait that grows.
   */
  int64_t backoff_ms;
  /**
   * How often an event may fail, or WEIR_UNLIMITED.
   */
  int64_t max_attempts;
  /**
   * A WEIR_EXHAUSTED_* number.
   */
  int64_t exhausted;
  /**
   * The most unsettled events in one built-in queue.
   */
  int64_t queue_capacity;
  /**
   * A WEIR_ORDER_* number.
   */
  int64_t order;
  /**
   * 1 for a notice of each change of owner, which is the default too.
   */
  int64_t report_moves;
} weir_options;

/**
 * The handle of one consumer group on one node.
 */
typedef uint64_t weir_group;

/**
 * One Region of one topic.
 */
typedef uint64_t weir_queue_id;

/**
 * Something that happened in a group. Fields that do not apply are 0 or empty. It carries names
 * because its ids may have ended by the time it is read.
 */
typedef struct weir_notice {
  uint64_t struct_size;
  /**
   * A WEIR_NOTICE_* number.
   */
  int64_t kind;
  /**
   * The queue.
   */
  weir_queue_id queue;
  /**
   * The evicted consumer, or the Region's new owner.
   */
  weir_consumer_id consumer;
  /**
   * The Region's owner before.
   */
  weir_consumer_id previous_owner;
  /**
   * The blocked, parked or discarded event.
   */
  uint64_t event_id;
  /**
   * The hard limit that would let the blocked event through.
   */
  int64_t size_bytes;
  /**
   * How often the parked or discarded event failed.
   */
  int64_t attempts;
  char topic_name[WEIR_NAME_CAPACITY];
  char region_name[WEIR_NAME_CAPACITY];
  char consumer_name[WEIR_NAME_CAPACITY];
  char previous_owner_name[WEIR_NAME_CAPACITY];
  /**
   * One line for a log, with names quoted and escaped.
   */
  char message[WEIR_MESSAGE_CAPACITY];
  /**
   * The WEIR_LOSS_* number of a loss.
   */
  int64_t loss_cause;
  /**
   * How many entries were lost, or WEIR_NONE if the host cannot know.
   */
  int64_t lost_entries;
  /**
   * The WEIR_MOVE_* number of a move.
   */
  int64_t move_cause;
} weir_notice;

/**
 * Totals since the group was opened.
 */
typedef struct weir_counters {
  uint64_t struct_size;
  /**
   * Polls begun.
   */
  int64_t polls;
  /**
   * Events put into responses.
   */
  int64_t deliveries;
  /**
   * Events that did not fit a response, or were handed back.
   */
  int64_t deferrals;
  /**
   * Regions that went from one consumer to another.
   */
  int64_t moves;
  /**
   * Consumers that lost topics without leaving in good order.
   */
  int64_t evictions;
  /**
   * Nacks and expired leases in built-in queues.
   */
  int64_t failures;
  /**
   * Events parked.
   */
  int64_t parked;
  /**
   * Events discarded after their last attempt, or on the host's word.
   */
  int64_t discarded;
  /**
   * Notices dropped because too many were unread.
   */
  int64_t notices_dropped;
} weir_counters;

/**
 * A topic.
 */
typedef uint64_t weir_topic_id;

/**
 * How many of a topic's Regions one node leads.
 */
typedef struct weir_leader {
  /**
   * The node's id, the same on every node. It fits 32 bits, unsigned.
   */
  int64_t node;
  /**
   * Regions of the topic that it leads.
   */
  int64_t regions;
} weir_leader;

/**
 * An interned set of topics.
 */
typedef uint64_t weir_topic_set_id;

/**
 * The losses that the host has reported of a Region, a topic or a group.
 */
typedef struct weir_losses {
  /**
   * How many losses were reported. It is 0 only if nothing is known to be lost.
   */
  int64_t reports;
  /**
   * How many of those were of an unknown size, and so are in no count of entries.
   */
  int64_t uncounted;
  /**
   * The WEIR_LOSS_* number of the latest, or WEIR_NONE.
   */
  int64_t last_cause;
  /**
   * Entries lost, whatever the cause.
   */
  int64_t entries;
  /**
   * Entries lost to each cause, indexed by its WEIR_LOSS_* number.
   */
  int64_t entries_by_cause[WEIR_LOSS_CAUSE_CAPACITY];
} weir_losses;

/**
 * How a lag has changed over the last minute or so.
 */
typedef struct weir_trend {
  /**
   * A WEIR_DIRECTION_* number, or WEIR_NONE until the lag has been known for some 15 s.
   */
  int64_t direction;
  /**
   * The lag now, less the lag at the start.
   */
  int64_t change;
  /**
   * How long ago the start was; 0 while the direction is WEIR_NONE.
   */
  int64_t over_ms;
  /**
   * When the lag will be 0 at this rate, or WEIR_NONE if it is not shrinking.
   */
  int64_t catch_up_ms;
} weir_trend;

/**
 * One queue at one moment. Of a host's queue, the fields from `bytes` to `discarded` are
 * WEIR_NONE.
 */
typedef struct weir_queue_status {
  uint64_t struct_size;
  /**
   * Its topic.
   */
  weir_topic_id topic;
  /**
   * Its owner, or 0.
   */
  weir_consumer_id owner;
  /**
   * A WEIR_HEALTH_* number.
   */
  int64_t health;
  /**
   * Entries not yet settled, or WEIR_NONE while the host cannot know.
   */
  int64_t lag;
  /**
   * Events that consumers hold.
   */
  int64_t in_flight;
  /**
   * The event in the way, if the queue is blocked.
   */
  uint64_t blocked_event_id;
  /**
   * The hard limit that would let that event through, or WEIR_NONE if it is not blocked.
   */
  int64_t blocked_size_bytes;
  /**
   * An unsettled event that has failed, if `failing_attempts` is not 0.
   */
  uint64_t failing_event_id;
  /**
   * How often that event has failed.
   */
  int64_t failing_attempts;
  /**
   * Bytes in unsettled events.
   */
  int64_t bytes;
  /**
   * The age of the oldest unsettled event, or WEIR_NONE if there is none.
   */
  int64_t age_ms;
  /**
   * All events that the queue has taken: the sum of `in_flight` and the next four.
   */
  int64_t offered;
  /**
   * Events waiting for a poll, or for a backoff to pass.
   */
  int64_t ready;
  /**
   * Events acked.
   */
  int64_t acked;
  /**
   * Events parked.
   */
  int64_t parked;
  /**
   * Events discarded, or dropped by a seek or a loss of leadership.
   */
  int64_t discarded;
  /**
   * What the host has reported lost since the queue was added.
   */
  struct weir_losses losses;
  /**
   * The WEIR_MOVE_* number of why it last went from one consumer to another, or WEIR_NONE.
   */
  int64_t last_move;
  /**
   * The WEIR_WAIT_* number of what it waits for before its events go to an owner, or WEIR_NONE.
   */
  int64_t wait;
  /**
   * Who holds its events in that wait, or is to come back; or 0.
   */
  weir_consumer_id wait_holder;
  /**
   * How long the wait lasts at most, or WEIR_NONE if Weir cannot know.
   */
  int64_t wait_left_ms;
  /**
   * How many of its losses came after the last weir_group_acknowledge_losses().
   */
  int64_t unacknowledged_losses;
  /**
   * How the lag has changed.
   */
  struct weir_trend trend;
  /**
   * Keys that have an unsettled event, or a holder that may still be working on one.
   */
  int64_t keys;
  /**
   * 1 if the failing event has a key.
   */
  int64_t has_failing_key;
  /**
   * That key.
   */
  uint64_t failing_key;
  /**
   * 1 if the event in the way has a key.
   */
  int64_t has_blocked_key;
  /**
   * That key.
   */
  uint64_t blocked_key;
  /**
   * 1 if the events of one key leave no room for offers, and so hold back all others.
   */
  int64_t has_key_at_bound;
  /**
   * That key.
   */
  uint64_t key_at_bound;
} weir_queue_status;

/**
 * One consumer at one moment.
 */
typedef struct weir_consumer_status {
  uint64_t struct_size;
  /**
   * 1 if it is live for any topic set.
   */
  int64_t live;
  /**
   * Regions that it owns.
   */
  int64_t regions;
  /**
   * Events of built-in queues that it holds.
   */
  int64_t leased;
  /**
   * How long ago its last poll was, or WEIR_NONE.
   */
  int64_t since_last_poll_ms;
  /**
   * The WEIR_REASON_* number of its last poll, or WEIR_NONE.
   */
  int64_t last_reason;
  /**
   * How long it is until its last suspension from a topic ends, or WEIR_NONE if it has none.
   */
  int64_t suspended_ms;
} weir_consumer_status;

/**
 * Describes an event whose payload the host keeps.
 */
typedef struct weir_event {
  /**
   * The host's id for it, which Weir only repeats.
   */
  uint64_t id;
  /**
   * Its size in a response.
   */
  int64_t size_bytes;
  /**
   * How many of the host's entries it stands for, usually 1. Lag counts these.
   */
  int64_t entries;
  /**
   * When it came about, on the group's clock; 0 means when it is offered.
   */
  int64_t timestamp_ms;
} weir_event;

/**
 * An event that failed its last attempt.
 */
typedef struct weir_parked {
  /**
   * The event as it was offered.
   */
  struct weir_event event;
  /**
   * How often it failed.
   */
  int64_t attempts;
} weir_parked;

/**
 * One delivery of one event from a built-in queue.
 */
typedef uint64_t weir_token;

/**
 * What an ack, nack, hand-back or renewal did.
 */
typedef struct weir_outcome {
  /**
   * The event's queue, or 0 if the token was stale and nothing changed.
   */
  weir_queue_id queue;
  /**
   * The host's id for the event.
   */
  uint64_t event_id;
} weir_outcome;

/**
 * One consumer's call for events.
 */
typedef struct weir_request {
  uint64_t struct_size;
  /**
   * Who polls.
   */
  weir_consumer_id consumer;
  /**
   * The topics that it polls, and so is live for.
   */
  weir_topic_set_id topics;
  /**
   * The most bytes in the response. A larger event is returned alone, and flagged.
   */
  int64_t budget_bytes;
  /**
   * The largest event that the consumer can receive at all, or 0 for any. A larger one blocks
   * its Region.
   */
  int64_t hard_limit_bytes;
  /**
   * The most events in the response, or 0 for no such limit.
   */
  int64_t max_events;
  /**
   * The most of those that come from built-in queues, or 0 for no such limit.
   */
  int64_t max_built_in_events;
  /**
   * 1 to take at most one event from each Region.
   */
  int64_t one_per_region;
  /**
   * How long the consumer waits for the response, or 0 for no such limit. An empty response is held
   * for at most half of it. A poll over the host's queues begins no further round after an eighth
   * of it; for that, call weir_group_tick() before each weir_poll_admit().
   */
  int64_t timeout_ms;
} weir_request;

/**
 * One event of a built-in queue in a response.
 */
typedef struct weir_delivery {
  /**
   * Settles this delivery, and no other.
   */
  weir_token token;
  /**
   * Where the event is from.
   */
  weir_queue_id queue;
  /**
   * The host's id for it.
   */
  uint64_t event_id;
  /**
   * Its size.
   */
  int64_t size_bytes;
  /**
   * 1 for an event that has never failed.
   */
  int64_t attempt;
} weir_delivery;

/**
 * What a response holds, and why no more.
 */
typedef struct weir_response {
  uint64_t struct_size;
  /**
   * How many deliveries were stored.
   */
  int64_t deliveries;
  /**
   * Events in it, the host's own too.
   */
  int64_t events;
  /**
   * Their bytes.
   */
  int64_t bytes;
  /**
   * 1 if the bytes are over the budget.
   */
  int64_t oversized;
  /**
   * 1 if `wait_ms` is not 0.
   */
  int64_t more_soon;
  /**
   * Why it holds no more: a WEIR_REASON_* number. A later release may add numbers.
   */
  int64_t reason;
  /**
   * The queue that the reason is about, or 0.
   */
  weir_queue_id queue;
  /**
   * The size of the event that was blocked or did not fit, or 0.
   */
  int64_t needed_bytes;
  /**
   * 1 if weir_group_next_notice() has one.
   */
  int64_t has_notices;
  /**
   * 0 if the response should go out now. Otherwise it is empty and an event is about to be ready:
   * hold the consumer's request for up to this long in all, and poll again meanwhile.
   */
  int64_t wait_ms;
} weir_response;

/**
 * A poll that the host is driving.
 */
typedef uint64_t weir_poll_id;

/**
 * The host's queue that a poll wants an event from.
 */
typedef struct weir_visit {
  /**
   * The queue, or 0 when the response is done.
   */
  weir_queue_id queue;
  /**
   * Its position in the list of weir_poll_list_queues().
   */
  int64_t index;
} weir_visit;

/**
 * The event that the host took from its own queue.
 */
typedef struct weir_candidate {
  /**
   * The host's id for it, which Weir only repeats in statuses and notices.
   */
  uint64_t event_id;
  /**
   * Its size in a response.
   */
  int64_t size_bytes;
  /**
   * How many of its deliveries have failed.
   */
  int64_t failed_attempts;
} weir_candidate;

/**
 * A consumer that has keys of a queue.
 */
typedef struct weir_key_holder {
  /**
   * The consumer.
   */
  weir_consumer_id consumer;
  /**
   * How many keys it has.
   */
  int64_t keys;
} weir_key_holder;

/**
 * The active queues of a topic or a group, added up.
 */
typedef struct weir_totals {
  uint64_t struct_size;
  /**
   * How many queues are active.
   */
  int64_t regions;
  /**
   * Entries not yet settled, or WEIR_NONE while the lag of any of the queues is unknown.
   */
  int64_t lag;
  /**
   * Events that consumers hold.
   */
  int64_t in_flight;
  /**
   * The WEIR_HEALTH_* number of the worst of the queues; inactive if there is none.
   */
  int64_t health;
  /**
   * All that was reported lost, also of queues that are inactive or removed.
   */
  struct weir_losses losses;
  /**
   * How many of those losses came after the last weir_group_acknowledge_losses().
   */
  int64_t unacknowledged_losses;
  /**
   * How the lag has changed.
   */
  struct weir_trend trend;
} weir_totals;

/**
 * A setting and its value in a group or topic.
 */
typedef struct weir_setting {
  /**
   * Such as "lease-ms".
   */
  char name[WEIR_SETTING_CAPACITY];
  /**
   * As weir_group_configure() takes it. A time is in milliseconds.
   */
  char value[WEIR_SETTING_CAPACITY];
  /**
   * The value in a group that does not set it.
   */
  char default_value[WEIR_SETTING_CAPACITY];
  /**
   * The values that it takes, in words.
   */
  char range[WEIR_SETTING_CAPACITY];
  /**
   * One sentence on what it does.
   */
  char doc[WEIR_SETTING_CAPACITY];
  /**
   * 1 if a topic may have a value of its own.
   */
  int64_t per_topic;
  /**
   * 1 if this value is a topic's own, and so does not follow the group's.
   */
  int64_t set_for_topic;
} weir_setting;

/**
 * The call took effect.
 */
#define WEIR_OK 0

/**
 * An argument or setting has a value that makes no sense.
 */
#define WEIR_ERROR_INVALID_ARGUMENT 1

/**
 * An id was removed, or is another group's.
 */
#define WEIR_ERROR_UNKNOWN_ID 2

/**
 * Nothing has this name.
 */
#define WEIR_ERROR_NOT_FOUND 3

/**
 * The name is taken.
 */
#define WEIR_ERROR_ALREADY_EXISTS 4

/**
 * One of Weir's limits would be passed, or there is not enough memory for the call.
 */
#define WEIR_ERROR_LIMIT 5

/**
 * The offer does not fit the queue's capacity. Offer again after some acks.
 */
#define WEIR_ERROR_QUEUE_FULL 6

/**
 * The call is out of order, or does not apply to this kind of queue.
 */
#define WEIR_ERROR_WRONG_STATE 7

/**
 * The handle names no open group.
 */
#define WEIR_ERROR_CLOSED 8

/**
 * Weir failed inside this group. Close it and open a new one.
 */
#define WEIR_ERROR_PANICKED 9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The ABI of the library that is loaded. It rises with each release that adds to the ABI.
 */
uint32_t weir_abi_version(void);

/**
 * The library's release, as static text.
 */
const char *weir_version(void);

/**
 * Why this thread's last refused call was refused, or "" if none was. The text lasts until the
 * thread's next refused call.
 */
const char *weir_last_error(void);

/**
 * Reads the clock that WEIR_NOW stands for. It never steps, and is set to the Unix time once.
 */
int64_t weir_now_ms(void);

/**
 * A WEIR_HEALTH_* number as static text, such as "caught_up"; "unknown" for any other number.
 */
const char *weir_health_name(int64_t health);

/**
 * A WEIR_REASON_* number as static text, such as "handover"; "unknown" for any other number.
 */
const char *weir_reason_name(int64_t reason);

/**
 * A WEIR_LOSS_* number as static text, such as "retention"; "unknown" for any other number.
 */
const char *weir_loss_cause_name(int64_t cause);

/**
 * A WEIR_MOVE_* number as static text, such as "joined"; "unknown" for any other number.
 */
const char *weir_move_cause_name(int64_t cause);

/**
 * A WEIR_WAIT_* number as static text, such as "rejoin"; "unknown" for any other number.
 */
const char *weir_wait_cause_name(int64_t cause);

/**
 * A WEIR_DIRECTION_* number as static text, such as "steady"; "unknown" for any other number.
 */
const char *weir_direction_name(int64_t direction);

/**
 * Nine tenths of a consumer's limit, rounded down: the budget as IoTDB reckons it.
 */
weir_result weir_budget_nine_tenths(int64_t limit_bytes, int64_t *budget_bytes_out);

/**
 * The lag that a report stands for, or WEIR_NONE if it says that the lag is unknown.
 */
weir_result weir_report_get_lag(const struct weir_report *report, int64_t *lag_out);

/**
 * Opens an empty group. `options` is optional.
 */
weir_result weir_group_open(const struct weir_options *options, weir_group *group_out);

/**
 * Frees the group, after any call that is under way in it. Closing it again is harmless.
 */
weir_result weir_group_close(weir_group group);

/**
 * The group's settings, with defaults filled in.
 */
weir_result weir_group_get_options(weir_group group, struct weir_options *options_out);

/**
 * Does what has fallen due: ends leases and backoffs, and evicts silent consumers. Every call that
 * takes `now_ms` does so first, so this one is needed only while no other is made.
 */
weir_result weir_group_tick(weir_group group, int64_t now_ms);

/**
 * When weir_group_tick() next has something to do, or WEIR_NONE.
 */
weir_result weir_group_get_next_deadline(weir_group group, int64_t *deadline_ms_out);

/**
 * Takes the oldest unread notice. Its kind is WEIR_NOTICE_NONE if there is none.
 */
weir_result weir_group_next_notice(weir_group group, struct weir_notice *notice_out);

/**
 * Totals since the group was opened.
 */
weir_result weir_group_get_counters(weir_group group, struct weir_counters *counters_out);

/**
 * Lists all topics, by name.
 */
weir_result weir_group_list_topics(weir_group group,
                                   weir_topic_id *topics_out,
                                   size_t capacity,
                                   size_t *count_out);

/**
 * Lists all queues, by topic name and then Region name.
 */
weir_result weir_group_list_queues(weir_group group,
                                   weir_queue_id *queues_out,
                                   size_t capacity,
                                   size_t *count_out);

/**
 * Lists all consumers, live or not, in no particular order.
 */
weir_result weir_group_list_consumers(weir_group group,
                                      weir_consumer_id *consumers_out,
                                      size_t capacity,
                                      size_t *count_out);

/**
 * Makes Weir fail inside this group, for a host to test its way out. Returns WEIR_ERROR_PANICKED.
 */
weir_result weir_group_force_panic(weir_group group);

/**
 * Adds a topic with no Regions. `mode` is a WEIR_MODE_* number, and `storage` a WEIR_STORAGE_*
 * one.
 */
weir_result weir_topic_add(weir_group group,
                           const char *name,
                           int64_t mode,
                           int64_t storage,
                           weir_topic_id *topic_out);

/**
 * Removes a topic, its queues and their events. Topic sets that named it go on without it.
 */
weir_result weir_topic_remove(weir_group group, weir_topic_id topic);

/**
 * The topic of this name.
 */
weir_result weir_topic_find(weir_group group, const char *name, weir_topic_id *topic_out);

/**
 * The topic's name, as text.
 */
weir_result weir_topic_get_name(weir_group group,
                                weir_topic_id topic,
                                char *text_out,
                                size_t capacity,
                                size_t *length_out);

/**
 * Says how many of an exclusive topic's Regions each node of the cluster leads, so that all nodes
 * together spread them evenly. Tell every node the same, also of a topic that has no queue there.
 * This node's own entry is ignored: its active queues count. A topic that this is never called for
 * is balanced on each node alone.
 */
weir_result weir_topic_set_leaders(weir_group group,
                                   weir_topic_id topic,
                                   int64_t local_node,
                                   const struct weir_leader *leaders,
                                   size_t count);

/**
 * The id of a set of topics, whatever their order. Each call is matched by one
 * weir_topic_set_release(), or the set lasts as long as the group.
 */
weir_result weir_topic_set_acquire(weir_group group,
                                   const weir_topic_id *topics,
                                   size_t count,
                                   weir_topic_set_id *set_out);

/**
 * Undoes one weir_topic_set_acquire(). Consumers stay live for the set.
 */
weir_result weir_topic_set_release(weir_group group, weir_topic_set_id topics);

/**
 * Adds an active queue for a Region, and gives it an owner in the same step.
 */
weir_result weir_queue_add(weir_group group,
                           weir_topic_id topic,
                           const char *region,
                           weir_queue_id *queue_out);

/**
 * Adds `count` queues, or none, with one rebalance. Their order does not affect who owns them.
 */
weir_result weir_queue_add_many(weir_group group,
                                weir_topic_id topic,
                                const char *const *regions,
                                size_t count,
                                weir_queue_id *queues_out);

/**
 * Removes a queue and its events. Other Regions move only as balance requires.
 */
weir_result weir_queue_remove(weir_group group, weir_queue_id queue);

/**
 * The queue of this Region.
 */
weir_result weir_queue_find(weir_group group,
                            weir_topic_id topic,
                            const char *region,
                            weir_queue_id *queue_out);

/**
 * The name of the queue's Region, as text.
 */
weir_result weir_queue_get_name(weir_group group,
                                weir_queue_id queue,
                                char *text_out,
                                size_t capacity,
                                size_t *length_out);

/**
 * Says whether this node leads the Region (1) or not (0). An inactive queue has no owner, counts
 * as no load and is not polled. Losing leadership empties a built-in queue, as a seek does.
 */
weir_result weir_queue_set_active(weir_group group, weir_queue_id queue, int64_t active);

/**
 * The host has moved to another position. A built-in queue is emptied, its tokens go stale and its
 * frontier is forgotten. Of a host's queue, Weir forgets any blocked or failing event.
 */
weir_result weir_queue_seek(weir_group group, weir_queue_id queue);

/**
 * States who last owned a Region, to restore an assignment after the host's own restart. The Region
 * goes to the consumer of that name as soon as it is live for the topic, as far as balance allows,
 * and waits for it as `rejoin-wait-ms` says. A later statement replaces this.
 */
weir_result weir_queue_set_last_owner(weir_group group,
                                      weir_queue_id queue,
                                      const char *name,
                                      int64_t now_ms);

/**
 * The queue's owner: 0 if it is shared or inactive, or its topic has no live consumer.
 */
weir_result weir_queue_get_owner(weir_group group,
                                 weir_queue_id queue,
                                 weir_consumer_id *owner_out);

/**
 * A queue's owner, lag and health. The lag of a host's queue is that of its last report.
 */
weir_result weir_queue_get_status(weir_group group,
                                  weir_queue_id queue,
                                  int64_t now_ms,
                                  struct weir_queue_status *status_out);

/**
 * Reports a host's queue outside a poll. Do so before reading its status, and now and then while
 * nobody polls: its stall timer starts when Weir first sees work.
 *
 * A built-in queue that is reported is from then on a buffer for the head of a host's queue. Its lag
 * is the reported one, in which the entries of its own events are `lingering`. Those events do not
 * count towards a request's `max_built_in_events`.
 */
weir_result weir_queue_report(weir_group group,
                              weir_queue_id queue,
                              const struct weir_report *report,
                              int64_t now_ms);

/**
 * A consumer has committed this event of a host's queue, which is progress.
 */
weir_result weir_queue_committed(weir_group group, weir_queue_id queue, uint64_t event_id);

/**
 * The host put an admitted event back into its own queue after the poll, so that queue goes first
 * next time.
 */
weir_result weir_queue_handed_back(weir_group group, weir_queue_id queue);

/**
 * The id of the consumer of this name, which is added if it is new. It is not live until it polls
 * or joins. Its id outlasts an eviction: only leaving, or weir_consumer_forget_idle(), ends it.
 */
weir_result weir_consumer_add(weir_group group, const char *name, weir_consumer_id *consumer_out);

/**
 * The consumer of this name.
 */
weir_result weir_consumer_find(weir_group group, const char *name, weir_consumer_id *consumer_out);

/**
 * The consumer's name, as text.
 */
weir_result weir_consumer_get_name(weir_group group,
                                   weir_consumer_id consumer,
                                   char *text_out,
                                   size_t capacity,
                                   size_t *length_out);

/**
 * Makes consumers live for a set of topics, as a poll by each would, with one rebalance. It also
 * serves as a heartbeat.
 */
weir_result weir_consumer_join(weir_group group,
                               const weir_consumer_id *consumers,
                               size_t count,
                               weir_topic_set_id topics,
                               int64_t now_ms);

/**
 * The consumer has committed, nacked or renewed an event of one of the host's queues. If it is live
 * for the topic, that keeps it so, as a poll would. Built-in queues see to this themselves.
 */
weir_result weir_consumer_keep_alive(weir_group group,
                                     weir_consumer_id consumer,
                                     weir_topic_id topic,
                                     int64_t now_ms);

/**
 * A sign of life from a thread that does not do the consumer's work. While it may be working through
 * its last response, for one lease at most, that keeps it live as a poll would.
 */
weir_result weir_consumer_heartbeat(weir_group group,
                                    weir_consumer_id consumer,
                                    int64_t now_ms);

/**
 * As `handover=poll`, for one consumer: with `done` 1, it polls a topic only when it has worked
 * through all earlier responses of it, however late it commits. That holds for the keys and Regions
 * that it has already, and is forgotten when it is no longer live.
 */
weir_result weir_consumer_set_done_at_poll(weir_group group,
                                           weir_consumer_id consumer,
                                           int64_t done);

/**
 * The consumer leaves in good order: its Regions move, its events of built-in queues go back at no
 * cost in attempts, their tokens go stale, and its id ends. While Regions wait for its name
 * (`rejoin-wait-ms`), it is still listed, under a new id; if it stays away it is then idle, like
 * one that was evicted.
 */
weir_result weir_consumer_leave(weir_group group, weir_consumer_id consumer, int64_t now_ms);

/**
 * The consumer gives up one topic in good order, and stays live for its others.
 */
weir_result weir_consumer_unsubscribe(weir_group group,
                                      weir_consumer_id consumer,
                                      weir_topic_id topic,
                                      int64_t now_ms);

/**
 * Evicts the consumer now, as the timeout would: its Regions move, and its events stay leased.
 */
weir_result weir_consumer_evict(weir_group group, weir_consumer_id consumer, int64_t now_ms);

/**
 * Takes back at once all that the consumer holds of built-in queues. Each event keeps its place and
 * has no backoff, and its token goes stale. The consumer keeps its Regions, unless it is evicted
 * too. A host puts back the events of its own queues itself.
 *
 * After a lost response `failed` is 0, which costs nothing. After a death it is 1: then each event
 * uses an attempt, since it may have been the cause.
 */
weir_result weir_consumer_release(weir_group group,
                                  weir_consumer_id consumer,
                                  int64_t failed,
                                  int64_t now_ms);

/**
 * Ends the id of one consumer that is no longer live and holds no event, and gives that id. A host
 * that is not told when its consumers die calls this until it gives 0, to keep memory flat.
 */
weir_result weir_consumer_forget_idle(weir_group group, weir_consumer_id *consumer_out);

/**
 * Gives a consumer whose last poll was empty and who would now get something, or 0. A host that
 * holds empty polls back calls this after any call, until it gives 0, and polls again for each.
 * Each is named once for each empty poll, and no more for a queue than it has events ready. One
 * that has not polled `max-wait-ms` later gives way to another; one that is evicted is not named.
 * Report a queue of your own when it has an event ready, and when one is settled or comes back.
 */
weir_result weir_group_next_woken(weir_group group, int64_t now_ms, weir_consumer_id *consumer_out);

/**
 * Lists the queues that the consumer owns.
 */
weir_result weir_consumer_list_queues(weir_group group,
                                      weir_consumer_id consumer,
                                      weir_queue_id *queues_out,
                                      size_t capacity,
                                      size_t *count_out);

/**
 * Lists the topics that the consumer is live for.
 */
weir_result weir_consumer_list_topics(weir_group group,
                                      weir_consumer_id consumer,
                                      weir_topic_id *topics_out,
                                      size_t capacity,
                                      size_t *count_out);

/**
 * A consumer's liveness, load and last poll.
 */
weir_result weir_consumer_get_status(weir_group group,
                                     weir_consumer_id consumer,
                                     int64_t now_ms,
                                     struct weir_consumer_status *status_out);

/**
 * One sentence, as text, on why the consumer's last poll was empty or short, and what would change
 * that.
 */
weir_result weir_consumer_explain(weir_group group,
                                  weir_consumer_id consumer,
                                  int64_t now_ms,
                                  char *text_out,
                                  size_t capacity,
                                  size_t *length_out);

/**
 * Appends events to a built-in queue: all of them, or none.
 */
weir_result weir_queue_offer(weir_group group,
                             weir_queue_id queue,
                             const struct weir_event *events,
                             size_t count,
                             int64_t now_ms);

/**
 * Puts an event before all unsettled ones, for the continuation of one that was just acked.
 */
weir_result weir_queue_offer_first(weir_group group,
                                   weir_queue_id queue,
                                   const struct weir_event *event,
                                   int64_t now_ms);

/**
 * Puts an event before the first that was never delivered, for the continuation of one that is
 * still in flight. If that one comes back, it is delivered before its continuation.
 */
weir_result weir_queue_offer_next(weir_group group,
                                  weir_queue_id queue,
                                  const struct weir_event *event,
                                  int64_t now_ms);

/**
 * Says how many entries the host has yet to offer, or WEIR_NONE if it cannot know. They count in
 * the queue's lag. At first there are none.
 */
weir_result weir_queue_set_unoffered(weir_group group,
                                     weir_queue_id queue,
                                     int64_t entries,
                                     int64_t now_ms);

/**
 * The position to store: the id of the last event that is settled together with all before it.
 * `*found_out` is 1, or 0 if there is no such event, and then the id is left as it was.
 */
weir_result weir_queue_get_frontier(weir_group group,
                                    weir_queue_id queue,
                                    uint64_t *event_id_out,
                                    int64_t *found_out);

/**
 * Lists the queue's parked events, in order.
 */
weir_result weir_queue_list_parked(weir_group group,
                                   weir_queue_id queue,
                                   struct weir_parked *parked_out,
                                   size_t capacity,
                                   size_t *count_out);

/**
 * Makes a parked event ready again, with all its attempts before it, or ends a failed one's backoff.
 */
weir_result weir_queue_retry(weir_group group,
                             weir_queue_id queue,
                             uint64_t event_id,
                             int64_t now_ms);

/**
 * Gives up an unsettled event in any state, so that the later ones and the frontier can pass it.
 * A notice reports it.
 */
weir_result weir_queue_discard(weir_group group,
                               weir_queue_id queue,
                               uint64_t event_id,
                               int64_t now_ms);

/**
 * Retries all of the queue's parked events. `count_out` is optional.
 */
weir_result weir_queue_retry_all(weir_group group,
                                 weir_queue_id queue,
                                 int64_t now_ms,
                                 int64_t *count_out);

/**
 * Gives up all of the queue's parked events. A notice reports each. `count_out` is optional.
 */
weir_result weir_queue_discard_all(weir_group group,
                                   weir_queue_id queue,
                                   int64_t now_ms,
                                   int64_t *count_out);

/**
 * The consumer is done with these events. An ack after the end of the lease counts until the event
 * is delivered again. One after a nack or hand-back is stale. A stale token is no error: it
 * changes no event, and its outcome says so. `outcomes_out` is optional, and has room for `count`.
 * Without it, a batch is acked faster.
 */
weir_result weir_delivery_ack(weir_group group,
                              const weir_token *tokens,
                              size_t count,
                              int64_t now_ms,
                              struct weir_outcome *outcomes_out);

/**
 * The consumer failed on these events, which uses up one attempt of each. Otherwise as an ack, but
 * a token is stale once its lease is over. Even then, a later ack of it is stale.
 */
weir_result weir_delivery_nack(weir_group group,
                               const weir_token *tokens,
                               size_t count,
                               int64_t now_ms,
                               struct weir_outcome *outcomes_out);

/**
 * A nack of events that can never succeed: they are parked or discarded at once, as the setting
 * `exhausted` says.
 */
weir_result weir_delivery_reject(weir_group group,
                                 const weir_token *tokens,
                                 size_t count,
                                 int64_t now_ms,
                                 struct weir_outcome *outcomes_out);

/**
 * A nack of one event, which waits this long in place of its backoff. The delay is rounded up to
 * two significant digits. `outcome_out` is optional.
 */
weir_result weir_delivery_nack_with_delay(weir_group group,
                                          weir_token token,
                                          int64_t delay_ms,
                                          int64_t now_ms,
                                          struct weir_outcome *outcome_out);

/**
 * These events never reached the consumer, and keep their places and attempts. Otherwise as a
 * nack.
 */
weir_result weir_delivery_hand_back(weir_group group,
                                    const weir_token *tokens,
                                    size_t count,
                                    int64_t now_ms,
                                    struct weir_outcome *outcomes_out);

/**
 * Starts the leases of these events again. Otherwise as an ack, but a token is stale once its
 * lease is over.
 */
weir_result weir_delivery_renew(weir_group group,
                                const weir_token *tokens,
                                size_t count,
                                int64_t now_ms,
                                struct weir_outcome *outcomes_out);

/**
 * Hands back one event whose size turned out to be another. `outcome_out` is optional.
 */
weir_result weir_delivery_hand_back_resized(weir_group group,
                                            weir_token token,
                                            int64_t size_bytes,
                                            int64_t now_ms,
                                            struct weir_outcome *outcome_out);

/**
 * A nack of an event that comes in parts, which the consumer has read only up to this position, in
 * any unit. It is free if no earlier such nack had come as far. `outcome_out` is optional.
 */
weir_result weir_delivery_nack_partly_read(weir_group group,
                                           weir_token token,
                                           int64_t position,
                                           int64_t now_ms,
                                           struct weir_outcome *outcome_out);

/**
 * Makes the consumer live for its topics, and leases it a response of at most `capacity` events
 * from their queues, which must all be built in.
 */
weir_result weir_poll_run(weir_group group,
                          const struct weir_request *request,
                          int64_t now_ms,
                          struct weir_delivery *deliveries_out,
                          size_t capacity,
                          struct weir_response *response_out);

/**
 * Makes the consumer live for its topics, and begins a poll that the host drives. Built-in queues
 * among those topics are served along the way, under the same budget. The steps are:
 *
 * 1. weir_poll_list_queues(), and weir_poll_plan() with a report on each.
 * 2. While weir_poll_next_queue() gives a queue: if it has an event, weir_poll_admit().
 * 3. weir_poll_finish() or weir_poll_cancel().
 *
 * Any other call may come between the steps, so the host need hold no lock over its own work.
 */
weir_result weir_poll_begin(weir_group group,
                            const struct weir_request *request,
                            int64_t now_ms,
                            weir_poll_id *poll_out);

/**
 * Lists the host's queues that the poll may visit.
 */
weir_result weir_poll_list_queues(weir_group group,
                                  weir_poll_id poll,
                                  weir_queue_id *queues_out,
                                  size_t capacity,
                                  size_t *count_out);

/**
 * Takes one fresh report for each listed queue, in that order, and orders the poll.
 */
weir_result weir_poll_plan(weir_group group,
                           weir_poll_id poll,
                           const struct weir_report *reports,
                           size_t count);

/**
 * The host's queue to take an event from next. If it has none, call this again.
 */
weir_result weir_poll_next_queue(weir_group group, weir_poll_id poll, struct weir_visit *visit_out);

/**
 * Gives a WEIR_VERDICT_* number on the event that the host took from the queue being visited. Act
 * on it before the next step: until then no other poll takes from that Region.
 */
weir_result weir_poll_admit(weir_group group,
                            weir_poll_id poll,
                            const struct weir_candidate *event,
                            int64_t *verdict_out);

/**
 * The host could not put the refused event back, and would rather send it than nack it. If
 * `*send_out` is 1 it may: the event counts in the response, which ends there. If it is 0, the event
 * is over the consumer's hard limit, and the host nacks it.
 */
weir_result weir_poll_try_send(weir_group group,
                               weir_poll_id poll,
                               int64_t *send_out);

/**
 * Ends the poll, at any step, and gives what it leased from built-in queues. If that is more than
 * `capacity`, the call is refused and the poll stays open; the request's `max_events`, or
 * WEIR_MAX_RESPONSE_EVENTS if that is not set, is always enough. So is its `max_built_in_events`,
 * unless the host reports built-in queues.
 */
weir_result weir_poll_finish(weir_group group,
                             weir_poll_id poll,
                             struct weir_delivery *deliveries_out,
                             size_t capacity,
                             struct weir_response *response_out);

/**
 * Ends the poll with no response: what it leased from built-in queues is handed back.
 */
weir_result weir_poll_cancel(weir_group group, weir_poll_id poll);

/**
 * As weir_queue_offer(), with a key for each event. A key's events go out in order and to one
 * consumer at a time, and idle consumers borrow keys from a Region's owner. When a keyed event
 * comes back, the later ones of its key come again, even if they were acked. So keep a payload
 * until weir_queue_get_first_unsettled() or the frontier is past it.
 */
weir_result weir_queue_offer_keyed(weir_group group,
                                   weir_queue_id queue,
                                   const struct weir_event *events,
                                   const uint64_t *keys,
                                   size_t count,
                                   int64_t now_ms);

/**
 * The id of the key's first unsettled event; its earlier ones will not come again. `*found_out` is
 * 1, or 0 if there is no such event, and then the id is left as it was.
 */
weir_result weir_queue_get_first_unsettled(weir_group group,
                                           weir_queue_id queue,
                                           uint64_t key,
                                           uint64_t *event_id_out,
                                           int64_t *found_out);

/**
 * Gives up all of a key's unsettled events. A notice reports each. `count_out` is optional.
 */
weir_result weir_queue_discard_key(weir_group group,
                                   weir_queue_id queue,
                                   uint64_t key,
                                   int64_t now_ms,
                                   int64_t *count_out);

/**
 * Takes all of a key's unsettled events out of the queue as if they had never been offered: those
 * from weir_queue_get_first_unsettled() on. Their tokens go stale, and the key's holder keeps the
 * key until it polls. The frontier passes them, so the host answers for them from here on.
 * `count_out` is optional.
 */
weir_result weir_queue_withdraw_key(weir_group group,
                                    weir_queue_id queue,
                                    uint64_t key,
                                    int64_t now_ms,
                                    int64_t *count_out);

/**
 * Lists who has keys of the queue, by name.
 */
weir_result weir_queue_list_key_holders(weir_group group,
                                        weir_queue_id queue,
                                        int64_t now_ms,
                                        struct weir_key_holder *holders_out,
                                        size_t capacity,
                                        size_t *count_out);

/**
 * Says that entries of a Region will never be delivered: why, as a WEIR_LOSS_* number, and how
 * many, or WEIR_NONE if the host cannot know. Weir counts them and gives a notice; a loss of 0
 * entries is none. The queue may be of either kind, and inactive; its lag and events stay as they
 * are. If it is about to be removed, report first.
 */
weir_result weir_queue_report_loss(weir_group group,
                                   weir_queue_id queue,
                                   int64_t cause,
                                   int64_t entries);

/**
 * Says that somebody has seen all losses so far, which clears `unacknowledged_losses` in the group,
 * its topics and their Regions. The other counts stay. Gives how many reports that was.
 */
weir_result weir_group_acknowledge_losses(weir_group group, int64_t *reports_out);

/**
 * The topic's active queues, added up. Its losses include those of Regions that were removed.
 */
weir_result weir_topic_get_totals(weir_group group,
                                  weir_topic_id topic,
                                  int64_t now_ms,
                                  struct weir_totals *totals_out);

/**
 * All active queues, added up. The losses include those of topics that were removed.
 */
weir_result weir_group_get_totals(weir_group group, int64_t now_ms, struct weir_totals *totals_out);

/**
 * Sets a setting by its name while the group runs, for every topic that has no value of its own.
 * The value is text as people type it, such as "30s", "10 min" or "TRUE"; NULL goes back to the
 * library's default. A lease, backoff or timeout that is running keeps its length. An unknown name
 * or a bad value is WEIR_ERROR_INVALID_ARGUMENT, and the message gives the nearest name or the range.
 */
weir_result weir_group_configure(weir_group group,
                                 const char *name,
                                 const char *value);

/**
 * As weir_group_configure(), for one topic. With NULL the topic follows the group again.
 */
weir_result weir_topic_configure(weir_group group,
                                 weir_topic_id topic,
                                 const char *name,
                                 const char *value);

/**
 * Lists every setting, with the group's value.
 */
weir_result weir_group_list_settings(weir_group group,
                                     struct weir_setting *settings_out,
                                     size_t capacity,
                                     size_t *count_out);

/**
 * Lists every setting, with the value that holds for this topic.
 */
weir_result weir_topic_list_settings(weir_group group,
                                     weir_topic_id topic,
                                     struct weir_setting *settings_out,
                                     size_t capacity,
                                     size_t *count_out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WEIR_H */
