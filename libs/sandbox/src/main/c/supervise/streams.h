/* PID 1's side of one command's standard streams: three pipes, or a terminal. Nothing here blocks, but for a pending report. */
#pragma once

#include <poll.h>

#include "supervise/input.h"
#include "supervise/terminal.h"

struct streams {
    uint32_t command;
    int ours[3]; /* Each is -1 once it has ended. */
    bool began_on_terminal;
    struct terminal terminal;
    struct input input;
};

/* Fills in the command's own three descriptors. On failure it sets errno, and leaves nothing open. */
bool streams_open(struct streams *streams, uint32_t command, const struct account *account,
                  const struct invocation *invocation, int theirs[3]);

/* False if the order is none about input or a terminal. */
bool streams_obey(struct streams *streams, const struct frame *order);

/* Fills in what to poll. Returns when to call again at the latest, in milliseconds, or -1. */
int streams_watch(struct streams *streams, struct pollfd watched[3]);

void streams_feed(struct streams *streams);

/* Tells the launcher how much input has been taken, if that is news. */
void streams_acknowledge(struct streams *streams);

/* Reports one chunk of stdout or stderr, or drops it. False if there was none. */
bool streams_relay(struct streams *streams, int number);
bool streams_drop(struct streams *streams, int number);

void streams_close_input(struct streams *streams);
void streams_close(struct streams *streams);
