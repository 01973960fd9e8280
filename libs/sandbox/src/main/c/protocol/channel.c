#include "protocol/channel.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel.h"

enum { MAX_ORDER_BYTES = 64 << 20, EXIT_BROKEN = 125 };

static const char *current_stage = "start";
static bool is_open;

static struct {
    unsigned char bytes[HEADER_BYTES + MAX_REPORT_BYTES];
    size_t length, written;
} outgoing;

static bool move_to(int target, int descriptor) {
    if (descriptor == target) return fcntl(target, F_SETFD, FD_CLOEXEC) == 0;
    return dup3(descriptor, target, O_CLOEXEC) == target;
}

void channel_open(int socket) {
    if (!move_to(REPORT_FD, socket)) fail("take over the report pipe", NULL);
    is_open = true;
    if (!move_to(CONTROL_FD, socket)) fail("take over the control pipe", NULL);
    must(syscall(NR_CLOSE_RANGE, REPORT_FD + 1, ~0U, 0), "close inherited descriptors", NULL);
    /* A launcher that is slow to read must not delay an order to terminate. */
    must(fcntl(REPORT_FD, F_SETFL, O_NONBLOCK), "configure the report pipe", NULL);
}

static void end_the_step_if_pid_1(void) {
    if (getpid() == 1 && kill(-1, SIGKILL) == 0) {
        while (waitpid(-1, NULL, __WALL) > 0) continue;
    }
}

/* The kernel kills a PID 1's processes only after closing its pipes, and the launcher takes that close for their end. */
void channel_abandon(void) {
    end_the_step_if_pid_1();
    _exit(EXIT_BROKEN);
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
    uint32_t numbers[2];
    memcpy(numbers, header + 1, sizeof numbers);
    *frame = (struct frame){.type = header[0], .command = ntohl(numbers[0]), .length = ntohl(numbers[1])};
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
        channel_abandon();
    }
}

void channel_flush(void) {
    while (channel_pending()) {
        struct pollfd report = {.fd = REPORT_FD, .events = POLLOUT};
        if (poll(&report, 1, -1) < 0 && errno != EINTR) channel_abandon();
        channel_write_some();
    }
}

void channel_send_about(uint32_t command, enum report type, const void *body, size_t length) {
    if (length > MAX_REPORT_BYTES) abort();
    channel_flush();
    uint32_t numbers[2] = {htonl(command), htonl((uint32_t)length)};
    outgoing.bytes[0] = (uint8_t)type;
    memcpy(outgoing.bytes + 1, numbers, sizeof numbers);
    memcpy(outgoing.bytes + HEADER_BYTES, body, length);
    outgoing.length = HEADER_BYTES + length;
    outgoing.written = 0;
    channel_write_some();
}

void channel_send(enum report type, const void *body, size_t length) {
    channel_send_about(FIRST_COMMAND, type, body, length);
}

void channel_send_exit(uint32_t command, int wait_status) {
    bool exited = WIFEXITED(wait_status);
    uint8_t number = (uint8_t)(exited ? WEXITSTATUS(wait_status) : WTERMSIG(wait_status));
    channel_send_about(command, exited ? REPORT_EXITED : REPORT_SIGNALLED, &number, 1);
}

void channel_send_failure(uint32_t command, const char *failed_stage, const char *action, const char *path, int error) {
    /* Within PIPE_BUF, so that failures of PID 1 and of the command's process cannot interleave. */
    char text[4000];
    int length = snprintf(text, sizeof text, "%.50s%c%.200s%c%.3500s%c%.100s%c%.100s", failed_stage, 0, action, 0,
                          path ? path : "", 0, errno_name(error), 0, strerror(error));
    channel_send_about(command, REPORT_FAILED, text, (size_t)length);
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
    if (!is_open) {
        fprintf(stderr, "sandbox stage %s failed: cannot %s: %s (%s)\n", current_stage, action, errno_name(error),
                strerror(error));
        _exit(EXIT_BROKEN);
    }
    /* First, since the launcher takes a failure that comes before the start to mean that nothing ran. */
    end_the_step_if_pid_1();
    channel_send_failure(FIRST_COMMAND, current_stage, action, path, error);
    channel_flush();
    _exit(EXIT_BROKEN);
}

int must(long result, const char *action, const char *path) {
    if (result < 0) fail(action, path);
    return (int)result;
}
