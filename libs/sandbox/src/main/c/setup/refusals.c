#include "setup/refusals.h"

#include <linux/seccomp.h>
#include <sched.h>
#include <sys/syscall.h>

#include "kernel.h"

#define NEW_NAMESPACES \
    (CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET)
#define NEW_TIME_NAMESPACE 0x80

#define CALL(call) .number = SYS_##call, .name = #call
#define NEWER_CALL(constant, call) .number = constant, .name = #call

const struct refusal REFUSALS[] = {
    /* A new user namespace would bring capabilities back. */
    {CALL(clone), .reason = REFUSED_SANDBOXING, 0, NEW_NAMESPACES},
    {CALL(unshare), .reason = REFUSED_SANDBOXING, 0, NEW_NAMESPACES | NEW_TIME_NAMESPACE},
    {CALL(setns), .reason = REFUSED_SANDBOXING},
    /* Mounts are what keeps paths hidden and read-only. */
    {CALL(mount), .reason = REFUSED_SANDBOXING},
    {CALL(umount2), .reason = REFUSED_SANDBOXING},
    {CALL(pivot_root), .reason = REFUSED_SANDBOXING},
    {CALL(chroot), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_OPEN_TREE, open_tree), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_OPEN_TREE_ATTR, open_tree_attr), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_MOVE_MOUNT, move_mount), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_FSOPEN, fsopen), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_FSCONFIG, fsconfig), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_FSMOUNT, fsmount), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_FSPICK, fspick), .reason = REFUSED_SANDBOXING},
    {NEWER_CALL(NR_MOUNT_SETATTR, mount_setattr), .reason = REFUSED_SANDBOXING},
    /* A handle names a file without a path. With the tracer's capabilities it would reach any of the host's. */
    {CALL(name_to_handle_at), .reason = REFUSED_SHARED_KERNEL},
    {CALL(open_by_handle_at), .reason = REFUSED_SHARED_KERNEL},
    /* Keyrings and the kernel's log are shared with the host. */
    {CALL(add_key), .reason = REFUSED_SHARED_KERNEL},
    {CALL(request_key), .reason = REFUSED_SHARED_KERNEL},
    {CALL(keyctl), .reason = REFUSED_SHARED_KERNEL},
    {CALL(syslog), .reason = REFUSED_SHARED_KERNEL},
    /* Large parts of the kernel that ordinary programs do without. */
    {CALL(bpf), .reason = REFUSED_SHARED_KERNEL},
    {CALL(perf_event_open), .reason = REFUSED_SHARED_KERNEL},
    {CALL(userfaultfd), .reason = REFUSED_SHARED_KERNEL},
    /* A thread can have one tracer, and none may leave the step's. */
    {CALL(ptrace), .reason = REFUSED_DEBUGGING},
    {CALL(clone), .reason = REFUSED_DEBUGGING, 0, CLONE_UNTRACED},
    /* A listener outranks a tracer, and can let a call go on unseen. */
    {CALL(seccomp), .reason = REFUSED_DEBUGGING, 1, SECCOMP_FILTER_FLAG_NEW_LISTENER},
};
const size_t REFUSAL_COUNT = sizeof REFUSALS / sizeof *REFUSALS;

const struct refusal *refusal_of(int number, const uint64_t arguments[6]) {
    for (const struct refusal *each = REFUSALS; each < REFUSALS + REFUSAL_COUNT; each++) {
        if (each->number == number && (!each->bits || (arguments[each->argument] & each->bits))) return each;
    }
    return NULL;
}
