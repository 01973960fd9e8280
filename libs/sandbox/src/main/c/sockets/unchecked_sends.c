#include "sockets/unchecked_sends.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "kernel.h"
#include "trace/tracee.h"

enum { TICKS_OF_PROGRESS = 3 };

/* A bit for each thread id. Only the pages in use take memory. */
static uint8_t noted[K_PID_MAX_LIMIT / 8];
static pid_t highest;

void unchecked_sends_note(pid_t thread) {
    noted[thread / 8] |= (uint8_t)(1 << thread % 8);
    if (thread > highest) highest = thread;
}

void unchecked_sends_forget(pid_t thread) {
    noted[thread / 8] &= (uint8_t)~(1 << thread % 8);
}

static int await_thread(pid_t thread) {
    for (unsigned long enough = 0;; poll(NULL, 0, 1)) {
        char line[512], state;
        unsigned long user, system;
        if (!tracee_proc_file(thread, "stat", line, sizeof line)) return errno == ENOENT || errno == ESRCH ? 0 : -errno;
        const char *name_end = strrchr(line, ')');
        if (!name_end || sscanf(name_end, ") %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lu %lu", &state, &user, &system) != 3) {
            return -EIO;
        }
        if (enough == 0) enough = user + system + TICKS_OF_PROGRESS;
        if ((state != 'R' && state != 'D') || user + system >= enough) return 0;
    }
}

int unchecked_sends_await(void) {
    int result = 0;
    for (pid_t thread = 1; thread <= highest && result == 0; thread++) {
        if (noted[thread / 8] & 1 << thread % 8) result = await_thread(thread);
    }
    return result;
}
