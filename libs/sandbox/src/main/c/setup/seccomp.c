#include "setup/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel.h"
#include "protocol/channel.h"
#include "setup/filter.h"
#include "setup/landlock.h"
#include "setup/refusals.h"
#include "trace/calls.h"
#include "trace/set_id.h"

#if defined(__x86_64__)
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#else
#error "The sandbox supports x86-64 and little-endian aarch64"
#endif

#define FIRST_X32_CALL 0x40000000
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define UNLESS_SKIP(test, value, count) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, count)

#define REFUSE(call, error) UNLESS_SKIP(BPF_JEQ, call, 1), RETURN(SECCOMP_RET_ERRNO | (error))

/* Tests the argument's low 32 bits, which are all that the kernel reads of the arguments below. */
#define RETURN_IF(call, argument, test, value, action) \
    UNLESS_SKIP(BPF_JEQ, call, 4), LOAD(args[argument]), UNLESS_SKIP(test, value, 1), RETURN(action), LOAD(nr)

#define REFUSE_IF(call, argument, test, value, error) \
    RETURN_IF(call, argument, test, value, SECCOMP_RET_ERRNO | (error))

static const struct sock_filter OTHER_ABIS[] = {
    /* Another ABI numbers its calls differently, and would pass every rule below. */
    LOAD(arch),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCH, 1, 0),
    RETURN(SECCOMP_RET_KILL_PROCESS),
    LOAD(nr),
    UNLESS_SKIP(BPF_JGE, FIRST_X32_CALL, 1),
    RETURN(SECCOMP_RET_ERRNO | ENOSYS),
};

/* The helper has no use for these either. */
static const struct sock_filter WAYS_OUT[] = {
    /* A filter cannot read their arguments. Libraries fall back to plain calls on ENOSYS. */
    REFUSE(NR_IO_URING_SETUP, ENOSYS),
    REFUSE(NR_IO_URING_ENTER, ENOSYS),
    REFUSE(NR_IO_URING_REGISTER, ENOSYS),

    /* Both type into a terminal as if they were its user. */
    REFUSE_IF(SYS_ioctl, 1, BPF_JEQ, TIOCSTI, EPERM),
    REFUSE_IF(SYS_ioctl, 1, BPF_JEQ, TIOCLINUX, EPERM),

    /* It reaches the hypervisor from any network namespace. */
    REFUSE_IF(SYS_socket, 0, BPF_JEQ, AF_VSOCK, EAFNOSUPPORT),

    /* A step that shares PID 1's uid could otherwise starve it. */
    REFUSE_IF(SYS_prlimit64, 0, BPF_JEQ, 1, EPERM),
};

#define CREATING (O_CREAT | (O_TMPFILE & ~O_DIRECTORY))
#define REFUSE_SET_ID_IF_CREATING(call, flags, mode)                                                   \
    UNLESS_SKIP(BPF_JEQ, call, 6), LOAD(args[flags]), UNLESS_SKIP(BPF_JSET, CREATING, 3), LOAD(args[mode]), \
        UNLESS_SKIP(BPF_JSET, SET_ID_BITS, 1), RETURN(SECCOMP_RET_ERRNO | EPERM), LOAD(nr)

static const struct sock_filter WAYS_TO_CREATE_SET_ID_FILES[] = {
    REFUSE_SET_ID_IF_CREATING(SYS_openat, 2, 3),
    REFUSE_IF(SYS_mknodat, 2, BPF_JSET, SET_ID_BITS, EPERM),
    /* Its mode is in memory, where another thread could change it after any check. Libraries fall back to openat. */
    REFUSE(NR_OPENAT2, ENOSYS),
#ifdef __x86_64__
    REFUSE_SET_ID_IF_CREATING(SYS_open, 1, 2),
    REFUSE_IF(SYS_creat, 1, BPF_JSET, SET_ID_BITS, EPERM),
    REFUSE_IF(SYS_mknod, 1, BPF_JSET, SET_ID_BITS, EPERM),
#endif
};

#define LOAD_HIGH_HALF(argument) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[argument]) + 4)
#define IF_NULL_SKIP(argument, count)                                           \
    LOAD(args[argument]), UNLESS_SKIP(BPF_JEQ, 0, 2), LOAD_HIGH_HALF(argument), \
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0, count, 0)

/*
 * Careful programs set the limit on core files to 0, which would undo memory_forbid_dumps. Some give up if they cannot, so
 * the call succeeds and does nothing, unless it also asks for the old limit.
 */
static const struct sock_filter WAYS_TO_DUMP_CORE[] = {
    REFUSE_IF(SYS_setrlimit, 0, BPF_JEQ, RLIMIT_CORE, 0),
    UNLESS_SKIP(BPF_JEQ, SYS_prlimit64, 13),
    LOAD(args[1]),
    UNLESS_SKIP(BPF_JEQ, RLIMIT_CORE, 10),
    IF_NULL_SKIP(2, 6),
    IF_NULL_SKIP(3, 1),
    RETURN(SECCOMP_RET_ERRNO | EPERM),
    RETURN(SECCOMP_RET_ERRNO | 0),
    LOAD(nr),
};

/* How C libraries spell fstat: a descriptor and AT_EMPTY_PATH. */
#define ALLOW_FSTAT(call, flags)                                                                      \
    UNLESS_SKIP(BPF_JEQ, call, 6), LOAD(args[0]), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AT_FDCWD, 3, 0), \
        LOAD(args[flags]), UNLESS_SKIP(BPF_JSET, AT_EMPTY_PATH, 1), RETURN(SECCOMP_RET_ALLOW), LOAD(nr)

static const struct sock_filter NOT_WORTH_A_STOP[] = {
    ALLOW_FSTAT(SYS_newfstatat, 3),
    ALLOW_FSTAT(SYS_statx, 2),
    /* With no address it is a plain send. */
    RETURN_IF(SYS_sendto, 5, BPF_JEQ, 0, SECCOMP_RET_ALLOW),
};

#define STOP(call, action) UNLESS_SKIP(BPF_JEQ, call, 1), RETURN(action)

/* To see one fail at the limit on processes. */
static const struct sock_filter FORKS[] = {
    STOP(SYS_clone, SECCOMP_RET_TRACE),
#ifdef __x86_64__
    STOP(SYS_fork, SECCOMP_RET_TRACE),
    STOP(SYS_vfork, SECCOMP_RET_TRACE),
#endif
};

/* Of a Unix socket's types, only SOCK_DGRAM and its synonym SOCK_RAW have that bit. */
#define STOP_IF_UNIX_DATAGRAMS(call, action)                                                   \
    UNLESS_SKIP(BPF_JEQ, call, 6), LOAD(args[0]), UNLESS_SKIP(BPF_JEQ, AF_UNIX, 3), LOAD(args[1]), \
        UNLESS_SKIP(BPF_JSET, SOCK_DGRAM, 1), RETURN(action), LOAD(nr)

static void append(struct sock_fprog *program, const struct sock_filter *rules, size_t bytes) {
    memcpy(program->filter + program->len, rules, bytes);
    program->len += bytes / sizeof *rules;
}

static void append_refusals(struct sock_fprog *program, bool traced) {
    /* A filter cannot read its flags, one of which changes the cgroup. Libraries fall back to clone on ENOSYS. */
    static const struct sock_filter CLONE3[] = {REFUSE(NR_CLONE3, ENOSYS)};
    append(program, CLONE3, sizeof CLONE3);
    uint32_t action = traced ? SECCOMP_RET_TRACE : SECCOMP_RET_ERRNO | EPERM;
    for (const struct refusal *each = REFUSALS; each < REFUSALS + REFUSAL_COUNT; each++) {
        if (each->reason == REFUSED_DEBUGGING && !traced) continue;
        struct sock_filter always[] = {STOP(each->number, action)};
        struct sock_filter with_bits[] = {RETURN_IF(each->number, each->argument, BPF_JSET, each->bits, action)};
        each->bits ? append(program, with_bits, sizeof with_bits) : append(program, always, sizeof always);
    }
}

static void append_calls_for_deputies(struct sock_fprog *program, uint32_t action) {
    struct sock_filter stops[] = {
        STOP_IF_UNIX_DATAGRAMS(SYS_socket, action),
        STOP_IF_UNIX_DATAGRAMS(SYS_socketpair, action),
        STOP(SYS_connect, action),
        STOP(SYS_sendto, action),
        STOP(SYS_sendmsg, action),
        STOP(SYS_sendmmsg, action),
    };
    if (!landlock_governs_sockets()) append(program, stops, sizeof stops);
}

static void append_tracing(struct sock_fprog *program, enum trace trace) {
    append(program, NOT_WORTH_A_STOP, sizeof NOT_WORTH_A_STOP);
    append(program, FORKS, sizeof FORKS);
    append_calls_for_deputies(program, SECCOMP_RET_TRACE);
    for (const struct call *call = CALLS; call < CALLS + CALL_COUNT; call++) {
        if (trace == TRACE_OPENS && call_only_looks(call)) continue;
        struct sock_filter stop[] = {STOP(call->number, SECCOMP_RET_TRACE)};
        append(program, stop, sizeof stop);
    }
}

/* No open is among them: a signal can interrupt the wait for the listener, and programs expect no EINTR from a file. */
static void append_listening(struct sock_fprog *program) {
    append(program, NOT_WORTH_A_STOP, sizeof NOT_WORTH_A_STOP);
    append_calls_for_deputies(program, SECCOMP_RET_USER_NOTIF);
    for (const struct call *call = CALLS; call < CALLS + CALL_COUNT; call++) {
        struct sock_filter always[] = {STOP(call->number, SECCOMP_RET_USER_NOTIF)};
        if (call_changes_metadata(call)) append(program, always, sizeof always);
    }
}

static int install(const struct sock_fprog *program, unsigned flags) {
    return must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, program), "install the seccomp filter", NULL);
}

/* One for each kind of trace, and then PID 1's. */
enum { SUPERVISOR = TRACE_FULL + 1, FINAL_FILTERS };
static struct sock_fprog final_filters[FINAL_FILTERS];

static void arrange_final_filter(unsigned kind) {
    /* The first filter has dealt with other ABIs, and the stricter of two verdicts counts. */
    static const struct sock_filter CALL_NUMBER[] = {LOAD(nr)};
    static struct sock_filter arranged[FINAL_FILTERS][BPF_MAXINSNS];
    struct sock_filter listed[BPF_MAXINSNS];
    struct sock_fprog rules = {.filter = listed}, *program = &final_filters[kind];
    append_refusals(&rules, kind != SUPERVISOR && kind != TRACE_OFF);
    if (kind != SUPERVISOR) {
        append(&rules, WAYS_TO_CREATE_SET_ID_FILES, sizeof WAYS_TO_CREATE_SET_ID_FILES);
        append(&rules, WAYS_TO_DUMP_CORE, sizeof WAYS_TO_DUMP_CORE);
        kind == TRACE_OFF ? append_listening(&rules) : append_tracing(&rules, kind);
    }
    program->filter = arranged[kind];
    append(program, CALL_NUMBER, sizeof CALL_NUMBER);
    filter_append_search(program, &rules);
}

static bool listener_is_taken;

static bool probe_listener(void) {
    struct sock_fprog nothing = {1, (struct sock_filter[]){RETURN(SECCOMP_RET_ALLOW)}};
    pid_t probe = must(fork(), "look for a seccomp listener", NULL);
    if (probe == 0) {
        _exit(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &nothing) < 0 && errno == EBUSY);
    }
    int status;
    must(waitpid(probe, &status, 0), "look for a seccomp listener", NULL);
    return status != 0;
}

bool seccomp_can_listen(void) {
    return !listener_is_taken;
}

void seccomp_begin(void) {
    struct sock_filter arranged[BPF_MAXINSNS];
    struct sock_fprog program = {.filter = arranged};
    struct sock_fprog rules = {sizeof WAYS_OUT / sizeof *WAYS_OUT, (struct sock_filter *)WAYS_OUT};
    append(&program, OTHER_ABIS, sizeof OTHER_ABIS);
    filter_append_search(&program, &rules);
    stage("seccomp");
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "set no_new_privs", NULL);
    listener_is_taken = prctl(PR_GET_SECCOMP, 0, 0, 0, 0) != 0 && probe_listener();
    install(&program, 0);
    for (unsigned kind = 0; kind < FINAL_FILTERS; kind++) arrange_final_filter(kind);
}

int seccomp_enforce(enum trace trace) {
    /* A signal must not restart a call that PID 1 is already making for the step. */
    unsigned listening = SECCOMP_FILTER_FLAG_NEW_LISTENER | K_SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    if (trace == TRACE_OFF) return install(&final_filters[trace], listening);
    install(&final_filters[trace], 0);
    return -1;
}

void seccomp_enforce_on_supervisor(void) {
    install(&final_filters[SUPERVISOR], 0);
}
