#include "setup/filter.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <string.h>

#include "protocol/channel.h"

enum { RULES_IN_A_LEAF = 6, LONGEST_JUMP = 255 };

/* The calls from first to last, both included. */
struct range {
    uint32_t first, last;
};

#define EACH_RULE(rule, rules) \
    for (const struct sock_filter *rule = (rules)->filter; rule < (rules)->filter + (rules)->len; rule += rule->jf + 1)

static bool holds(struct range range, const struct sock_filter *rule) {
    return rule->k >= range.first && rule->k <= range.last;
}

static void append_leaf(struct sock_fprog *program, const struct sock_fprog *rules, struct range range) {
    EACH_RULE(rule, rules) {
        if (!holds(range, rule)) continue;
        memcpy(program->filter + program->len, rule, (rule->jf + 1U) * sizeof *rule);
        program->len += rule->jf + 1;
    }
    program->filter[program->len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
}

static void append_range(struct sock_fprog *program, const struct sock_fprog *rules, struct range range) {
    uint32_t count = 0, sum = 0;
    struct range used = {UINT32_MAX, 0};
    EACH_RULE(rule, rules) {
        if (!holds(range, rule)) continue;
        count++;
        sum += rule->k;
        if (rule->k < used.first) used.first = rule->k;
        if (rule->k > used.last) used.last = rule->k;
    }
    if (count <= RULES_IN_A_LEAF || used.first == used.last) {
        append_leaf(program, rules, range);
        return;
    }
    /* The mean is below the highest number, so neither side is empty. */
    uint32_t middle = sum / count;
    unsigned branch = program->len++;
    append_range(program, rules, (struct range){range.first, middle});
    unsigned jump = program->len - branch - 1;
    errno = E2BIG;
    if (jump > LONGEST_JUMP) fail("arrange the seccomp filter", NULL);
    program->filter[branch] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, middle, jump, 0);
    append_range(program, rules, (struct range){middle + 1, range.last});
}

void filter_append_search(struct sock_fprog *program, const struct sock_fprog *rules) {
    append_range(program, rules, (struct range){0, UINT32_MAX});
}
