#include "channel.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"

enum { HEADER_BYTES = 5, MAX_ORDER_BYTES = 64 << 20, EXIT_BROKEN = 125 };

static const char *current_stage = "start";

static struct {
    unsigned char bytes[HEADER_BYTES + MAX_REPORT_BYTES];
    size_t length, written;
} outgoing;

void channel_open(void) {
    if (dup3(STDOUT_FILENO, REPORT_FD, O_CLOEXEC) < 0) {
        perror("cannot take over the report pipe");
        _exit(EXIT_BROKEN);
    }
    must(dup3(STDIN_FILENO, CONTROL_FD, O_CLOEXEC), "take over the control pipe", NULL);
    must(syscall(NR_CLOSE_RANGE, REPORT_FD + 1, ~0U, 0), "close inherited descriptors", NULL);
    /* A launcher that is slow to read must not delay an order to terminate. */
    must(fcntl(REPORT_FD, F_SETFL, O_NONBLOCK), "configure the report pipe", NULL);
}

static bool read_fully(unsigned char *into, size_t length) {
    while (length > 0) {
        ssize_t count = read(CONTROL_FD, into, length);
        /* Where one socket carries both directions, it is as non-blocking as the reports need it to be. */
        if (count < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = CONTROL_FD, .events = POLLIN}, 1, -1);
            continue;
        }
        if (count <= 0) return false;
        into += count;
        length -= (size_t)count;
    }
    return true;
}

bool channel_receive(struct frame *frame) {
    unsigned char header[HEADER_BYTES];
    if (!read_fully(header, sizeof header)) return false;
    uint32_t length;
    memcpy(&length, header + 1, sizeof length);
    *frame = (struct frame){.type = header[0], .length = ntohl(length)};
    errno = EMSGSIZE;
    if (frame->length > MAX_ORDER_BYTES || !(frame->body = malloc(frame->length + 1))) fail("read an order", NULL);
    if (read_fully(frame->body, frame->length)) return true;
    free(frame->body);
    return false;
}

bool channel_pending(void) {
    return outgoing.written < outgoing.length;
}

void channel_write_some(void) {
    ssize_t count = write(REPORT_FD, outgoing.bytes + outgoing.written, outgoing.length - outgoing.written);
    if (count >= 0) {
        outgoing.written += (size_t)count;
    } else if (errno != EAGAIN) {
        _exit(EXIT_BROKEN);
    }
}

void channel_flush(void) {
    while (channel_pending()) {
        struct pollfd report = {.fd = REPORT_FD, .events = POLLOUT};
        if (poll(&report, 1, -1) < 0 && errno != EINTR) _exit(EXIT_BROKEN);
        channel_write_some();
    }
}

void channel_send(enum report type, const void *body, size_t length) {
    if (length > MAX_REPORT_BYTES) abort();
    channel_flush();
    uint32_t encoded = htonl((uint32_t)length);
    outgoing.bytes[0] = (unsigned char)type;
    memcpy(outgoing.bytes + 1, &encoded, sizeof encoded);
    memcpy(outgoing.bytes + HEADER_BYTES, body, length);
    outgoing.length = HEADER_BYTES + length;
    outgoing.written = 0;
    channel_write_some();
}

void stage(const char *name) {
    current_stage = name;
}

const char *errno_name(int error) {
    const char *name = NULL;
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 32
    name = strerrorname_np(error);
#endif
    return name ? name : strerror(error);
}

void fail(const char *action, const char *path) {
    int error = errno;
    /* Within PIPE_BUF, so that failures of PID 1 and of the command's process cannot interleave. */
    char text[4000];
    int length = snprintf(text, sizeof text, "%.50s%c%.200s%c%.3500s%c%.100s%c%.100s", current_stage, 0, action, 0,
                          path ? path : "", 0, errno_name(error), 0, strerror(error));
    channel_send(REPORT_FAILED, text, (size_t)length);
    channel_flush();
    _exit(EXIT_BROKEN);
}

int must(long result, const char *action, const char *path) {
    if (result < 0) fail(action, path);
    return (int)result;
}
