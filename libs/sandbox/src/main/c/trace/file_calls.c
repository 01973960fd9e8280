#include "trace/file_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "trace/barrier.h"
#include "trace/interpreter.h"
#include "trace/resolve.h"
#include "trace/view.h"

bool file_call_may_be_denied(const struct call *call, int error) {
    if (error == EXDEV) return call->operation == OP_RENAME || call->operation == OP_LINK;
    /* Without root no other account has an id in the sandbox, so the kernel calls it invalid. */
    if (error == EINVAL) return call->operation == OP_CHOWN;
    return error == ENOENT || error == EACCES || error == EPERM || error == EROFS || error == EBUSY;
}

static void check_need(struct file_target *file, enum need need) {
    struct place *place = &file->place;
    file->need = need;
    switch (need) {
    case NEED_LOOKUP: break;
    case NEED_ENTER:
    case NEED_EXECUTE: barrier_check_access(place, X_OK); break;
    case NEED_READ: barrier_check_access(place, R_OK); break;
    case NEED_WRITE: barrier_check_access(place, W_OK); break;
    case NEED_CREATE:
    case NEED_REMOVE: barrier_check_name(place); break;
    case NEED_OWN: barrier_check_owner(place); break;
    }
}

static bool is_folder(const struct place *place) {
    return place->missing == 0 && S_ISDIR(place->inode.mode);
}

static bool creates_inside(uint64_t flags) {
    return (flags & O_TMPFILE) == O_TMPFILE;
}

static void check_open(struct evidence *evidence, uint64_t flags) {
    struct file_target *file = &evidence->target.file;
    struct place *place = &file->place;
    uint64_t mode = flags & O_ACCMODE;
    evidence->operation = is_folder(place) || (flags & O_DIRECTORY) ? OP_LIST : OP_READ;
    if (flags & O_PATH) {
        file->need = NEED_LOOKUP;
    } else if (creates_inside(flags)) {
        evidence->operation = OP_CREATE;
        file->need = NEED_CREATE;
        barrier_check_access(place, W_OK | X_OK);
    } else if ((flags & O_CREAT) && (place->missing > 0 || (flags & O_EXCL))) {
        evidence->operation = OP_CREATE;
        check_need(file, NEED_CREATE);
    } else if (mode != O_RDONLY || (flags & O_TRUNC)) {
        evidence->operation = OP_WRITE;
        file->need = NEED_WRITE;
        barrier_check_access(place, mode == O_WRONLY ? W_OK : R_OK | W_OK);
    } else {
        check_need(file, NEED_READ);
    }
    if (flags & O_NOATIME) barrier_check_owner(place);
}

static void check_access(struct file_target *file, int mode) {
    enum need run = is_folder(&file->place) ? NEED_ENTER : NEED_EXECUTE;
    file->need = mode & W_OK ? NEED_WRITE : mode & R_OK ? NEED_READ : mode & X_OK ? run : NEED_LOOKUP;
    barrier_check_access(&file->place, mode & (R_OK | W_OK | X_OK));
}

static bool sets_times_to_now(enum detail kind, pid_t thread, uint64_t address) {
    struct timespec times[2];
    return address == 0 || (kind == DETAIL_TIMESPECS && tracee_read(thread, address, times, sizeof times) &&
                            times[0].tv_nsec == UTIME_NOW && times[1].tv_nsec == UTIME_NOW);
}

/* An access list is the owner's to change, like the mode. */
static bool names_access_list(pid_t thread, uint64_t address) {
    static const char PREFIX[] = "system.posix_acl_";
    char name[sizeof PREFIX];
    return tracee_read_string(thread, address, name, sizeof name) && strcmp(name, PREFIX) == 0;
}

static void check_target(const struct call *call, pid_t thread, uint64_t detail, struct evidence *evidence) {
    struct file_target *file = &evidence->target.file;
    enum detail kind = call->detail.kind;
    if (kind == DETAIL_ACCESS_MODE) {
        check_access(file, (int)detail);
    } else if (call->operation == OP_UTIME && sets_times_to_now(kind, thread, detail)) {
        file->need = NEED_WRITE;
        barrier_check_touch(&file->place);
    } else if (kind == DETAIL_XATTR_NAME && names_access_list(thread, detail)) {
        check_need(file, NEED_OWN);
    } else if (call->operation == OP_LINK) {
        file->need = call->need;
        barrier_check_link(&file->place);
    } else {
        check_need(file, call->need);
    }
    if (call->operation == OP_EXECUTE) interpreter_blame(thread, file);
}

/* False for the empty string, which names nothing unless a descriptor comes with it. */
static bool locate(const struct made_call *made, struct path_arguments at, struct lookup lookup,
                   struct target *target) {
    struct file_target *file = &target->file;
    uint64_t address = at.path == NO_ARGUMENT ? 0 : made->arguments[at.path];
    lookup.thread = made->thread;
    lookup.folder = at.folder == NO_ARGUMENT ? AT_FDCWD : (int)made->arguments[at.folder];
    target->kind = TARGET_FILE;
    file->written[0] = '\0';
    if (address && !tracee_read_string(lookup.thread, address, file->written, sizeof file->written)) {
        resolve_unknown(&file->place);
        return true;
    }
    bool names_nothing = file->written[0] == '\0' && lookup.folder == AT_FDCWD;
    if (names_nothing && made->result == -ENOENT) return false;
    if (!resolve(&lookup, file->written, &file->place)) file->written[0] = '\0';
    return true;
}

static bool in_same_folder(const char *path, const char *other) {
    size_t length = (size_t)(strrchr(path, '/') - path);
    return strrchr(other, '/') == other + length && strncmp(path, other, length) == 0;
}

static bool describe_new_name(const struct call *call, const struct made_call *made, struct evidence *evidence) {
    struct place *source = &evidence->target.file.place;
    struct file_target *name = &evidence->other.file;
    evidence->has_other = true;
    if (!locate(made, call->new_name, (struct lookup){.names_entry = true}, &evidence->other)) return false;
    check_need(name, NEED_CREATE);
    /* Moving a folder to another parent rewrites its "..". */
    if (call->operation == OP_RENAME && is_folder(source) && !in_same_folder(source->path, name->place.path)) {
        barrier_check_access(source, W_OK);
    }
    return true;
}

/* Nothing is hidden in a system tree but by a mask, and programs look there for thousands of files. */
static bool is_plainly_absent(const struct evidence *evidence) {
    const struct place *place = &evidence->target.file.place;
    return evidence->error == ENOENT && !evidence->has_other && place->missing > 0 &&
           view_origin(&place->inode) == ORIGIN_SYSTEM;
}

/* "test -x" on a file that is no program gets its answer: root would get the same. A mask has mode 0. */
static bool is_plainly_no_program(const struct evidence *evidence, int asked) {
    const struct place *place = &evidence->target.file.place;
    uint32_t mode = place->inode.mode;
    return evidence->error == EACCES && asked == X_OK && place->missing == 0 &&
           place->barrier.kind != BARRIER_ON_THE_WAY && S_ISREG(mode) && (mode & 0444) && !(mode & 0111);
}

bool file_call_describe(const struct call *call, const struct made_call *made, struct evidence *evidence) {
    if (!file_call_may_be_denied(call, evidence->error)) return false;
    uint64_t detail = call->detail.argument == NO_ARGUMENT ? 0 : made->arguments[call->detail.argument];
    if (call->detail.kind == DETAIL_OPEN_FLAGS) {
        uint32_t flags = call->detail.argument == NO_ARGUMENT ? O_WRONLY | O_CREAT | O_TRUNC : (uint32_t)detail;
        bool exclusive = (flags & O_CREAT) && (flags & O_EXCL);
        struct lookup lookup = {.follow = !exclusive && !(flags & O_NOFOLLOW)};
        if (!locate(made, call->target, lookup, &evidence->target)) return false;
        check_open(evidence, flags);
    } else {
        bool flagged = made->arguments[call->link.argument] & call->link.flag;
        bool changes_name = call->need == NEED_CREATE || call->need == NEED_REMOVE;
        struct lookup lookup = {.follow = call->link.followed != flagged, .names_entry = changes_name};
        if (!locate(made, call->target, lookup, &evidence->target)) return false;
        check_target(call, made->thread, detail, evidence);
        if (call->detail.kind == DETAIL_ACCESS_MODE && is_plainly_no_program(evidence, (int)detail)) return false;
    }
    bool has_new_name = call->operation == OP_RENAME || call->operation == OP_LINK;
    return has_new_name ? describe_new_name(call, made, evidence) : !is_plainly_absent(evidence);
}

bool file_call_foresee(const struct call *call, const struct made_call *made, struct evidence *evidence) {
    evidence->operation = call->operation;
    evidence->error = EPERM;
    evidence->has_other = false;
    return file_call_describe(call, made, evidence);
}

static void locate_path(pid_t thread, const char *path, bool follow, struct target *target) {
    struct file_target *file = &target->file;
    target->kind = TARGET_FILE;
    *(char *)mempcpy(file->written, path, strnlen(path, sizeof file->written - 1)) = '\0';
    resolve(&(struct lookup){.thread = thread, .folder = AT_FDCWD, .follow = follow}, file->written, &file->place);
}

bool file_call_describe_path(const struct call *call, pid_t thread, const char *path, struct evidence *evidence) {
    if (!file_call_may_be_denied(call, evidence->error)) return false;
    locate_path(thread, path, call->link.followed, &evidence->target);
    check_need(&evidence->target.file, call->need);
    return !is_plainly_absent(evidence);
}

bool file_call_describe_probe(const struct access_probe *probe, pid_t thread, struct evidence *evidence) {
    locate_path(thread, probe->path, true, &evidence->target);
    struct place *place = &evidence->target.file.place;
    if (probe->kind == PROBE_WRITE && is_folder(place)) barrier_check_passage(place);
    uint64_t write = O_WRONLY | (is_folder(place) ? O_TMPFILE : O_CREAT);
    check_open(evidence, probe->kind == PROBE_READ ? O_RDONLY : write);
    return true;
}
