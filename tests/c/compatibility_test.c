// Hosts that were built against older, shorter structs, or newer, longer ones. The short ones are
// on the heap, where valgrind sees any access past their end.

#include <stdlib.h>

#include "host.h"

TEST(an_older_option_struct_gets_the_newer_defaults) {
  struct older_options {
    uint64_t struct_size;
    int64_t lease_ms;
  } *older = malloc(sizeof *older);
  *older = (struct older_options){sizeof *older, 30000};
  weir_group group;
  OK(weir_group_open((const weir_options *)older, &group));
  free(older);

  weir_options options = SIZED(weir_options);
  OK(weir_group_get_options(group, &options));
  EQUAL(options.lease_ms, 30000);
  EQUAL(options.consumer_timeout_ms, 60000);
  OK(weir_group_close(group));
}

TEST(nothing_past_an_older_struct_is_read_or_written) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  offer(&h, add_region(&h, 1), 1, 10);
  weir_request request = request_of(&h, join(&h, "c"), 100);
  request.struct_size = offsetof(weir_request, hard_limit_bytes);
  request.hard_limit_bytes = -5;
  h.response = (weir_response){.struct_size = offsetof(weir_response, events), .events = -5};
  EQUAL(run_poll(&h, request), 1);
  EQUAL(h.response.struct_size, offsetof(weir_response, events));
  EQUAL(h.response.events, -5);
  host_close(&h);
}

TEST(a_newer_struct_works_until_it_sets_a_newer_field) {
  struct {
    weir_options known;
    int64_t newer;
  } options = {.known.struct_size = sizeof options};
  weir_group group;
  OK(weir_group_open(&options.known, &group));
  options.newer = 1;
  REFUSED(weir_group_open(&options.known, &group), INVALID_ARGUMENT, "this release");
  OK(weir_group_get_options(group, &options.known));
  EQUAL(options.newer, 1);
  OK(weir_group_close(group));
}
