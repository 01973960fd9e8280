#include "supervise/usage.h"

#include <endian.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statfs.h>

#include "kernel.h"
#include "supervise/clock.h"

static const struct node *nodes, *end, *filled;
static bool fork_was_refused;
static int64_t began;

void usage_open(const struct plan *plan) {
    began = clock_micros();
    nodes = plan->nodes;
    end = nodes + plan->node_count;
}

void usage_note_refused_fork(void) {
    fork_was_refused = true;
}

static bool is_full_scratch(const struct node *node) {
    struct statfs space;
    return node->kind == NODE_FILESYSTEM && !(node->attributes & K_MOUNT_ATTR_RDONLY) &&
           strcmp(node->source, "tmpfs") == 0 && statfs(node->target, &space) == 0 &&
           (space.f_bfree == 0 || space.f_ffree == 0);
}

void usage_look_at_scratch(void) {
    for (const struct node *node = nodes; node < end && !filled; node++) {
        if (is_full_scratch(node)) filled = node;
    }
}

static uint64_t micros(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

void usage_report(void) {
    struct rusage used = {0};
    getrusage(RUSAGE_CHILDREN, &used);
    struct usage_report {
        uint64_t wall_micros, cpu_micros, largest_process_bytes;
        bool fork_was_refused;
        char filled[256];
    } report = {
        htobe64((uint64_t)(clock_micros() - began)),
        htobe64(micros(used.ru_utime) + micros(used.ru_stime)),
        htobe64((uint64_t)used.ru_maxrss * 1024),
        fork_was_refused,
        "",
    };
    snprintf(report.filled, sizeof report.filled, "%s", filled ? filled->target : "");
    channel_send(REPORT_USAGE, &report, offsetof(struct usage_report, filled) + strlen(report.filled));
}
