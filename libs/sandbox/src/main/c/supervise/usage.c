#include "supervise/usage.h"

#include <endian.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/statfs.h>

#include "kernel.h"
#include "supervise/clock.h"

static const struct node *nodes, *end, *filled;
static uint64_t full_looks;
static struct usage step;

void usage_open(const struct plan *plan) {
    step = usage_begin();
    nodes = plan->nodes;
    end = nodes + plan->node_count;
}

struct usage usage_begin(void) {
    return (struct usage){.began = clock_micros(), .earlier_full_looks = full_looks};
}

struct usage *usage_of_step(void) {
    return &step;
}

static bool is_full_scratch(const struct node *node) {
    struct statfs space;
    return node->kind == NODE_FILESYSTEM && !(node->attributes & K_MOUNT_ATTR_RDONLY) &&
           strcmp(node->source, "tmpfs") == 0 && statfs(node->target, &space) == 0 &&
           (space.f_bfree == 0 || space.f_ffree == 0);
}

void usage_look_at_scratch(void) {
    for (const struct node *node = nodes; node < end; node++) {
        if (!is_full_scratch(node)) continue;
        filled = node;
        full_looks++;
        return;
    }
}

static uint64_t micros(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

void usage_report(uint32_t command, const struct usage *usage, const struct rusage *used) {
    struct usage_report {
        uint64_t wall_micros, cpu_micros, largest_process_bytes;
        uint8_t reached;
        char filled[256];
    } report = {
        htobe64((uint64_t)(clock_micros() - usage->began)),
        htobe64(micros(used->ru_utime) + micros(used->ru_stime)),
        htobe64((uint64_t)used->ru_maxrss * 1024),
        usage->reached,
        "",
    };
    snprintf(report.filled, sizeof report.filled, "%s", full_looks > usage->earlier_full_looks ? filled->target : "");
    channel_send_about(command, REPORT_USAGE, &report, offsetof(struct usage_report, filled) + strlen(report.filled));
}
