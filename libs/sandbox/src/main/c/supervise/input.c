#include "supervise/input.h"

#include <arpa/inet.h>
#include <errno.h>
#include <unistd.h>

/* A ring. */
static struct {
    unsigned char bytes[INPUT_BACKLOG];
    size_t start, length;
    uint32_t unreported;
    bool ended;
} input;

bool input_obey(const struct frame *order) {
    if (order->type == ORDER_END_INPUT) return input.ended = true;
    if (order->type != ORDER_INPUT || order->length > INPUT_BACKLOG - input.length) return false;
    for (uint32_t i = 0; i < order->length; i++) {
        input.bytes[(input.start + input.length++) % INPUT_BACKLOG] = order->body[i];
    }
    return true;
}

bool input_is_waiting(void) {
    return input.length > 0;
}

bool input_is_over(void) {
    return input.ended && input.length == 0;
}

bool input_feed(int descriptor) {
    size_t until_wrap = INPUT_BACKLOG - input.start;
    size_t length = input.length < until_wrap ? input.length : until_wrap;
    ssize_t count = write(descriptor, input.bytes + input.start, length);
    if (count < 0 && errno == EAGAIN) return true;
    if (count < 0 && errno == EPIPE) return false;
    /* A terminal that the step has broken loses its input, as it would if the step flushed it. */
    size_t taken = count < 0 ? length : (size_t)count;
    input.start = (input.start + taken) % INPUT_BACKLOG;
    input.length -= taken;
    input.unreported += (uint32_t)taken;
    return true;
}

bool input_owes_report(void) {
    return input.unreported > 0;
}

void input_report(void) {
    uint32_t count = htonl(input.unreported);
    input.unreported = 0;
    channel_send(REPORT_TYPED, &count, sizeof count);
}
