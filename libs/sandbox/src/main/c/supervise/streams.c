#include "supervise/streams.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "supervise/usage.h"

static void close_if_open(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

static bool open_pipes(struct streams *streams, const struct account *account, int theirs[3]) {
    for (int i = 0, ends[2]; i < 3; i++) {
        if (pipe2(ends, O_CLOEXEC) < 0) return false;
        streams->ours[i] = ends[i == STDIN_FILENO];
        theirs[i] = ends[i != STDIN_FILENO];
        /* Opening /dev/stdout checks the pipe's owner. */
        if (fchown(ends[0], account->uid, account->gid) < 0 || fcntl(streams->ours[i], F_SETFL, O_NONBLOCK) < 0) return false;
    }
    return true;
}

static bool open_terminal(struct streams *streams, const struct account *account, struct window size, int theirs[3]) {
    int master = streams->ours[STDIN_FILENO] = terminal_open(&streams->terminal, account, size);
    if (master < 0 || (streams->ours[STDOUT_FILENO] = fcntl(master, F_DUPFD_CLOEXEC, 0)) < 0) return false;
    for (int i = 0; i < 3; i++) {
        if ((theirs[i] = fcntl(streams->terminal.device, F_DUPFD_CLOEXEC, 0)) < 0) return false;
    }
    return true;
}

bool streams_open(struct streams *streams, uint32_t command, const struct account *account,
                  const struct invocation *invocation, int theirs[3]) {
    *streams = (struct streams){.command = command, .ours = {-1, -1, -1}, .terminal.device = -1};
    streams->began_on_terminal = invocation->terminal.rows != 0;
    for (int i = 0; i < 3; i++) theirs[i] = -1;
    if (!(invocation->terminal.rows ? open_terminal(streams, account, invocation->terminal, theirs)
                                    : open_pipes(streams, account, theirs))) {
        for (int i = 0; i < 3; i++) close_if_open(&theirs[i]);
        streams_close(streams);
        return false;
    }
    streams->input = (struct input){.is_streamed = invocation->streams_input, .ended = !invocation->streams_input};
    input_add(&streams->input, invocation->input.data, invocation->input.length, false);
    return true;
}

static bool is_terminal(const struct streams *streams) {
    return streams->terminal.device >= 0;
}

bool streams_obey(struct streams *streams, const struct frame *order) {
    uint32_t size[2];
    if (order->type == ORDER_INPUT || order->type == ORDER_KEY) {
        if (streams->ours[STDIN_FILENO] >= 0) input_add(&streams->input, order->body, order->length, order->type == ORDER_KEY);
    } else if (order->type == ORDER_END_INPUT) {
        streams->input.ended = true;
    } else if (order->type == ORDER_RESIZE && order->length == sizeof size) {
        memcpy(size, order->body, sizeof size);
        if (is_terminal(streams)) terminal_resize(streams->ours[STDOUT_FILENO], (struct window){ntohl(size[0]), ntohl(size[1])});
    } else {
        return false;
    }
    return true;
}

int streams_watch(struct streams *streams, struct pollfd watched[3]) {
    const struct piece *next = streams->input.first;
    if (!next && streams->input.ended) close_if_open(&streams->ours[STDIN_FILENO]);
    int delay = next && is_terminal(streams) ? terminal_delay(&streams->terminal, streams->ours[STDIN_FILENO], next->is_key) : 0;
    watched[STDIN_FILENO] = (struct pollfd){.fd = next && !delay ? streams->ours[STDIN_FILENO] : -1, .events = POLLOUT};
    for (int i = STDOUT_FILENO; i <= STDERR_FILENO; i++) {
        watched[i] = (struct pollfd){.fd = channel_pending() ? -1 : streams->ours[i], .events = POLLIN};
    }
    if (streams->input.unreported && !channel_pending()) return 0;
    return delay ? delay : -1;
}

void streams_feed(struct streams *streams) {
    const struct piece *piece = streams->input.first;
    if (!piece) return;
    const unsigned char *bytes = piece->bytes + piece->taken;
    size_t length = piece->length - piece->taken;
    int into = streams->ours[STDIN_FILENO];
    ssize_t count = is_terminal(streams) ? terminal_type(&streams->terminal, into, bytes, length, piece->is_key)
                                         : write(into, bytes, length);
    if (count < 0 && errno == EPIPE) {
        streams_close_input(streams);
    } else if (count >= 0 || errno != EAGAIN) {
        /* A terminal that the step has broken loses its input, as it would if the step flushed it. */
        input_take(&streams->input, count < 0 ? length : (size_t)count);
    }
}

void streams_acknowledge(struct streams *streams) {
    uint32_t count = htonl(streams->input.unreported);
    streams->input.unreported = 0;
    if (count) channel_send_about(streams->command, REPORT_TYPED, &count, sizeof count);
}

static char chunk[MAX_REPORT_BYTES];

static size_t read_chunk(struct streams *streams, int number) {
    if (streams->ours[number] < 0) return 0;
    ssize_t count = read(streams->ours[number], chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EAGAIN)) close_if_open(&streams->ours[number]);
    return count < 0 ? 0 : (size_t)count;
}

bool streams_relay(struct streams *streams, int number) {
    size_t count = read_chunk(streams, number);
    if (count == 0) return false;
    if (number == STDERR_FILENO) usage_look_at_scratch();
    channel_send_about(streams->command, number == STDOUT_FILENO ? REPORT_STDOUT : REPORT_STDERR, chunk, count);
    return true;
}

bool streams_drop(struct streams *streams, int number) {
    return read_chunk(streams, number) > 0;
}

void streams_close_input(struct streams *streams) {
    input_discard(&streams->input);
    close_if_open(&streams->ours[STDIN_FILENO]);
    close_if_open(&streams->terminal.device);
}

void streams_close(struct streams *streams) {
    streams_close_input(streams);
    close_if_open(&streams->ours[STDOUT_FILENO]);
    close_if_open(&streams->ours[STDERR_FILENO]);
}
