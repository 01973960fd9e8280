#include "protocol/plan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct cursor {
    unsigned char *next;
    size_t left;
};

static void require(bool well_formed) {
    if (well_formed) return;
    errno = EPROTO;
    fail("parse an order", NULL);
}

static unsigned char *take(struct cursor *in, size_t length) {
    require(length <= in->left);
    unsigned char *taken = in->next;
    in->next += length;
    in->left -= length;
    return taken;
}

static uint32_t take_u32(struct cursor *in) {
    const unsigned char *bytes = take(in, 4);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static uint64_t take_u64(struct cursor *in) {
    uint64_t high = take_u32(in);
    return high << 32 | take_u32(in);
}

static struct bytes take_bytes(struct cursor *in) {
    size_t length = take_u32(in);
    return (struct bytes){(const char *)take(in, length), length};
}

static char *take_string(struct cursor *in) {
    const unsigned char *end = memchr(in->next, 0, in->left);
    require(end != NULL);
    return (char *)take(in, (size_t)(end - in->next) + 1);
}

/* Reads a count, and allocates that many zeroed elements and one more. */
static void *take_array(struct cursor *in, uint32_t *count, size_t element_size) {
    *count = take_u32(in);
    require(*count <= in->left);
    void *array = calloc((size_t)*count + 1, element_size);
    if (!array) fail("allocate the plan", NULL);
    return array;
}

static char **take_strings(struct cursor *in) {
    uint32_t count;
    char **strings = take_array(in, &count, sizeof *strings);
    for (uint32_t i = 0; i < count; i++) strings[i] = take_string(in);
    return strings;
}

static struct identity take_identity(struct cursor *in) {
    uint64_t device = take_u64(in);
    return (struct identity){device, take_u64(in)};
}

static struct account take_account(struct cursor *in) {
    struct account account;
    account.uid = take_u32(in);
    account.gid = take_u32(in);
    /* To setresuid, -1 means "stay as you are". */
    require(account.uid != (uid_t)-1 && account.gid != (gid_t)-1);
    account.groups = take_array(in, &account.group_count, sizeof *account.groups);
    for (uint32_t i = 0; i < account.group_count; i++) account.groups[i] = take_u32(in);
    return account;
}

static struct guard *take_guards(struct cursor *in, uint32_t *count) {
    struct guard *guards = take_array(in, count, sizeof *guards);
    for (struct guard *guard = guards; guard < guards + *count; guard++) {
        guard->kind = take_u32(in);
        guard->may_vanish = take_u32(in);
        guard->path = take_string(in);
        guard->mount = NO_MOUNT;
        require(guard->kind <= GUARD_HIDDEN && guard->path[0] == '/');
    }
    return guards;
}

static void take_node(struct cursor *in, struct node *nodes, uint32_t index) {
    struct node *node = &nodes[index];
    node->kind = take_u32(in);
    node->target = take_string(in);
    node->holder = take_u32(in);
    node->identity = take_identity(in);
    node->covered = take_identity(in);
    node->attributes = take_u64(in);
    node->rights = take_u64(in);
    node->source = take_string(in);
    node->options = take_strings(in);
    node->mode = take_u32(in);
    node->content = take_bytes(in);
    node->origin = take_u32(in);
    node->mount = NO_MOUNT;

    require(node->origin <= ORIGIN_SYSTEM);
    require(node->kind >= NODE_BIND && node->kind <= NODE_PUBLIC_TREE && node->target[0] == '/');
    if (node->holder == NO_HOLDER) {
        require(node->kind != NODE_LINK && node->kind != NODE_FOLDER);
    } else {
        require(node->holder < index && nodes[node->holder].kind == NODE_FILESYSTEM);
        const char *above = nodes[node->holder].target;
        require(strlen(node->target) > strlen(above) && strncmp(node->target, above, strlen(above)) == 0);
    }
}

static struct node *take_nodes(struct cursor *in, uint32_t *count) {
    struct node *nodes = take_array(in, count, sizeof *nodes);
    for (uint32_t i = 0; i < *count; i++) take_node(in, nodes, i);
    require(nodes[0].kind == NODE_FILESYSTEM);
    return nodes;
}

struct plan plan_parse(const struct frame *frame) {
    require(frame->type == ORDER_PLAN);
    struct cursor in = {frame->body, frame->length};
    struct plan plan;
    plan.account = take_account(&in);
    plan.service_uid = take_u32(&in);
    plan.limits.processes = take_u64(&in);
    plan.limits.file_bytes = take_u64(&in);
    plan.limits.cpu_seconds = take_u64(&in);
    plan.limits.cgroup = take_string(&in);
    plan.grace_millis = take_u32(&in);
    plan.trace = take_u32(&in);
    plan.probe.kind = take_u32(&in);
    plan.probe.path = take_string(&in);
    plan.egress.folder = take_string(&in);
    plan.egress.greeting = take_string(&in);
    plan.host_cwd = take_string(&in);
    plan.cwd_identity = take_identity(&in);
    plan.guards = take_guards(&in, &plan.guard_count);
    plan.host_network = take_u32(&in);
    plan.nodes = take_nodes(&in, &plan.node_count);
    require(in.left == 0 && plan.trace <= TRACE_FULL && plan.probe.kind <= PROBE_WRITE);
    require(plan.probe.kind == PROBE_NONE || plan.probe.path[0] == '/');
    return plan;
}

struct invocation invocation_parse(const struct frame *frame, const struct plan *plan) {
    require(frame->type == (frame->command == FIRST_COMMAND ? ORDER_RUN : ORDER_JOIN));
    struct cursor in = {frame->body, frame->length};
    struct invocation invocation;
    invocation.argv = take_strings(&in);
    invocation.env = take_strings(&in);
    invocation.cwd = take_string(&in);
    invocation.needs_cwd = take_u32(&in);
    invocation.terminal.columns = take_u32(&in);
    invocation.terminal.rows = take_u32(&in);
    invocation.input = take_bytes(&in);
    invocation.streams_input = take_u32(&in);
    require(in.left == 0 && (plan->probe.kind != PROBE_NONE || invocation.argv[0] != NULL));
    return invocation;
}

void invocation_free(struct invocation *invocation) {
    free(invocation->argv);
    free(invocation->env);
}
