/*
 * The socket to the launcher. Each way carries frames: a type byte, the number of the command that it is about, a length,
 * and that many bytes. Both numbers have 32 bits and are big-endian. HelperProtocol.java is the other end.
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
    ORDER_RUN = 6,
    ORDER_END_INPUT = 7,
    ORDER_KILL = 9,
    ORDER_LISTEN = 10,
    ORDER_ANSWER = 11,
    ORDER_JOIN = 12,
    ORDER_KEY = 13,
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
    REPORT_LOOKUP = 10,
    REPORT_USAGE = 11,
    REPORT_CUT_SHORT = 12,
};

enum { HEADER_BYTES = 9, MAX_REPORT_BYTES = 64 * 1024 };

/* The step's own command, which also stands for the step as a whole. The launcher numbers those that join it. */
enum { FIRST_COMMAND = 0 };

/* The body is the receiver's to free. */
struct frame {
    uint8_t type;
    uint32_t command, length;
    unsigned char *body;
};

/* Takes over the socket, and closes whatever else was inherited above 2. */
void channel_open(int socket);

/* Exits without a report. */
_Noreturn void channel_abandon(void);

/* Waits for a whole frame. False when the launcher has gone. */
bool channel_receive(struct frame *frame);

/* Queues a report. Waits only for an earlier one that is still pending. Exits if the launcher has gone. */
void channel_send(enum report type, const void *body, size_t length);
void channel_send_about(uint32_t command, enum report type, const void *body, size_t length);
void channel_send_exit(uint32_t command, int wait_status);
void channel_send_failure(uint32_t command, const char *failed_stage, const char *action, const char *path, int error);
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
