#include "trace/guard.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "trace/file_calls.h"
#include "trace/view.h"

static const struct guard *guards, *end, *lost;

void guard_open(const struct plan *plan) {
    guards = plan->guards;
    end = guards + plan->guard_count;
    for (struct guard *guard = plan->guards; guard < end; guard++) {
        for (const struct node *node = plan->nodes; node < plan->nodes + plan->node_count; node++) {
            if (strcmp(node->target, guard->path) == 0) guard->mount = node->mount;
        }
    }
}

static bool changes_content(const struct file_target *file) {
    uint32_t mode = file->place.inode.mode;
    /* A pipe or a socket takes writes on a read-only mount too. */
    return file->need == NEED_OWN || (file->need == NEED_WRITE && S_ISREG(mode));
}

/* `moves` is set for both names of a rename, and for a removal. */
static int objection_of(const struct guard *guard, const struct file_target *file, bool moves, bool links) {
    const char *below = view_below(file->place.path, guard->path);
    if (!below || guard->kind == GUARD_HIDDEN || file->need == NEED_LOOKUP) return 0;
    if (guard->mount == NO_MOUNT) return file->need == NEED_CREATE ? EROFS : ENOENT;
    if (guard->kind == GUARD_BLOCKED && below[0]) return EACCES;
    if (file->place.missing > 0) return file->need == NEED_CREATE && file->place.missing == 1 ? EROFS : 0;
    if (moves) return below[0] ? EROFS : EBUSY;
    if (file->need == NEED_CREATE) return 0;
    if (links) return EXDEV;
    if (guard->kind == GUARD_BLOCKED && file->need != NEED_OWN) return EACCES;
    return changes_content(file) ? EROFS : 0;
}

int guard_objection(const struct call *call, const struct made_call *made) {
    static struct evidence seen;
    if (guards == end || call_only_looks(call) || call_is_on_socket(call)) return 0;
    if (!file_call_foresee(call, made, &seen)) return 0;
    bool moves = call->operation == OP_RENAME || call->operation == OP_REMOVE;
    int error = 0;
    for (const struct guard *guard = guards; guard < end && !error; guard++) {
        error = objection_of(guard, &seen.target.file, moves, call->operation == OP_LINK);
        if (!error && seen.has_other) error = objection_of(guard, &seen.other.file, moves, false);
    }
    return error;
}

static bool holds(const struct guard *guard) {
    struct inode found;
    if (view_look(guard->path, false, &found)) return found.mount == guard->mount;
    /* What PID 1 may not enter, the step may not either. */
    return guard->may_vanish && (errno == ENOENT || errno == ENOTDIR || errno == EACCES);
}

bool guard_holds(void) {
    for (const struct guard *guard = guards; guard < end && !lost; guard++) {
        if (!holds(guard)) lost = guard;
    }
    return !lost;
}

void guard_report(void) {
    if (!lost) return;
    uint32_t place = htonl((uint32_t)(lost - guards));
    channel_send(REPORT_BREACH, &place, sizeof place);
}
