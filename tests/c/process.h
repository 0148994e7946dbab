// Runs part of a test in a process of its own.

#ifndef WEIR_TESTS_PROCESS_H
#define WEIR_TESTS_PROCESS_H

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

// The work must end without a failed check or a signal.
static inline void in_a_process(void (*work)(void)) {
  int status = -1;
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  EQUAL(waitpid(child, &status, 0), child);
  EQUAL(status, 0);
}

#endif
