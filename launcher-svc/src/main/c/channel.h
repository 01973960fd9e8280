/*
 * The two pipes to the launcher. Each carries frames: a type byte, a big-endian 32-bit length, and that many bytes.
 * HelperProtocol.java is the other end.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CONTROL_FD = 3, REPORT_FD = 4 };

enum order {
    ORDER_PLAN = 1,
    ORDER_TERMINATE = 2,
    ORDER_INPUT = 3,
    ORDER_RESIZE = 4,
    ORDER_OPEN = 5,
    ORDER_RUN = 6,
    ORDER_KILL = 9,
};

enum report {
    REPORT_FAILED = 1,
    REPORT_STARTED = 2,
    REPORT_STDOUT = 3,
    REPORT_STDERR = 4,
    REPORT_EXITED = 5,
    REPORT_SIGNALLED = 6,
    REPORT_CALLS = 7,
    REPORT_TYPED = 8,
    REPORT_BREACH = 9,
};

enum { MAX_REPORT_BYTES = 64 * 1024 };

/* The body is the receiver's to free. */
struct frame {
    uint8_t type;
    uint32_t length;
    unsigned char *body;
};

/* Takes over the two descriptors, which may be one socket, and closes whatever else was inherited above 2. */
void channel_open(int orders, int reports);

/* Exits without a report. */
_Noreturn void channel_abandon(void);

/* Waits for a whole frame. False when the launcher has gone. */
bool channel_receive(struct frame *frame);

/* For a fork, whose orders come from its parent from now on. Takes over the descriptor. */
void channel_take_orders_from(int parent);

/*
 * Sends such a fork more of an order, of which *sent bytes have gone. It never waits, since a traced fork may be stopped
 * until its parent sees to it. True once nothing is left to send, or the fork has gone.
 */
bool channel_pass_on(const struct frame *order, size_t *sent, int fork);

/* Queues a report. Waits only for an earlier one that is still pending. Exits if the launcher has gone. */
void channel_send(enum report type, const void *body, size_t length);
bool channel_pending(void);
void channel_write_some(void);
void channel_flush(void);

const char *errno_name(int error);

/* Names the stage that any failure from now on belongs to. */
void stage(const char *name);

/* Reports the stage, the action, the path (which may be NULL) and errno, and exits. Without a channel, on stderr. */
_Noreturn void fail(const char *action, const char *path);

/* Returns the result of a system call, or fails if it is negative. */
int must(long result, const char *action, const char *path);
