/* PID 1's record of one command that has joined the step: from the order, by way of its keeper, to the report of its end. */
#pragma once

#include "session/keeper.h"
#include "supervise/streams.h"
#include "supervise/usage.h"

/* What is polled for it, after its three standard streams. */
enum { JOINED_LINE = 3, JOINED_WATCHED };

struct joined {
    struct streams streams;
    /* It lingers, as a part of the first command, while something that it left behind holds its output. */
    enum { JOINED_ALIVE, JOINED_REPORTING, JOINED_LINGERING } phase;
    int gate, line;
    pid_t keeper;    /* 0 until it has spoken. */
    int64_t kill_at; /* 0 unless it is being ended. */
    bool started, refused;
    int obstacle;    /* Why it has not started, unless its own process has said. */
    enum { STEP_GOES_ON, STEP_IS_KILLED, STEP_IS_TERMINATED } step;
    struct ending ending;
    struct usage usage;
    unsigned last_words; /* How far the report of its end has got. */
};

void joined_start(struct joined *command, const struct plan *plan, const struct frame *order, int spawner);

/* Ends all that it has started: with TERM and, after so many milliseconds, KILL. With 0 there is only KILL. */
void joined_end(struct joined *command, uint32_t grace_millis);

/* As streams_watch. */
int joined_watch(struct joined *command, struct pollfd watched[JOINED_WATCHED]);

/* Reports its start or its end, until a report is pending. Without polled events, no process of the step is left. */
void joined_report(struct joined *command, const struct pollfd *watched);
