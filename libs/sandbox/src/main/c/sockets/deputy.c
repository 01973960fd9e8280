#include "sockets/deputy.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"
#include "setup/cgroup.h"
#include "setup/landlock.h"
#include "sockets/copied_call.h"
#include "sockets/unchecked_sends.h"
#include "supervise/clock.h"

enum { MOST_DEPUTIES = 1024, WATCH_MILLIS = 50, INTERRUPT = SIGUSR1 };

/* In memory that the deputies share with PID 1. */
struct deputy {
    pid_t pid; /* 0 while the place is free. */
    struct held_call held;
    int64_t result;
};

static const struct plan *step;
static struct deputy *deputies;
static unsigned at_work;
static int cgroup_entrance = -1;

static enum { SENDS_UNCHECKED, SOME_SENDS_UNCHECKED, SENDS_CHECKED } sends;

void deputy_share_cgroup(int cgroup) {
    if (!landlock_governs_sockets()) cgroup_entrance = cgroup_open_entrance(cgroup);
}

void deputy_open(const struct plan *plan) {
    if (landlock_governs_sockets()) return;
    step = plan;
    deputies = mmap(NULL, MOST_DEPUTIES * sizeof *deputies, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (deputies == MAP_FAILED) fail("allocate the deputies", NULL);
}

static bool makes_datagram_socket(const struct made_call *made) {
    return (made->number == SYS_socket || made->number == SYS_socketpair) && (int)made->arguments[0] == AF_UNIX &&
           (made->arguments[1] & SOCK_DGRAM);
}

static bool is_send(const struct made_call *made) {
    return made->number == SYS_sendto || made->number == SYS_sendmsg || made->number == SYS_sendmmsg;
}

static void do_nothing(int signal) {
    (void)signal;
}

static _Noreturn void work(struct deputy *deputy) {
    const struct made_call made = deputy->held.made;
    sigaction(INTERRUPT, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (is_send(&made) && !cgroup_join(cgroup_entrance)) {
        deputy->result = -ENOBUFS;
    } else if (syscall(NR_CLOSE_RANGE, 0, ~0U, 0) == 0) {
        deputy->result = makes_datagram_socket(&made) ? unchecked_sends_await() : copied_call_make(step, &made);
    }
    _exit(0);
}

static struct deputy *with_pid(pid_t pid) {
    for (struct deputy *deputy = deputies; deputy < deputies + MOST_DEPUTIES; deputy++) {
        if (deputy->pid == pid) return deputy;
    }
    return NULL;
}

static bool appoint(const struct held_call *held) {
    struct deputy *deputy = with_pid(0);
    if (!deputy) return false;
    /* That result stands if the deputy is killed. */
    *deputy = (struct deputy){.held = *held, .result = -EINTR};
    pid_t pid = fork();
    if (pid == 0) work(deputy);
    if (pid < 0) return false;
    deputy->pid = pid;
    at_work++;
    return true;
}

bool deputy_take(const struct held_call *held) {
    const struct made_call *made = &held->made;
    if (!step) return false;
    if (is_send(made) && sends == SENDS_UNCHECKED) {
        unchecked_sends_note(made->thread);
        return false;
    }
    if (makes_datagram_socket(made) && sends != SENDS_CHECKED) {
        sends = SOME_SENDS_UNCHECKED;
        unchecked_sends_forget(made->thread);
    } else if (!is_send(made) && made->number != SYS_connect) {
        return false;
    }
    if (!appoint(held)) held_call_answer(held, -ENOBUFS);
    return true;
}

/* Does what the kernel would have done to the caller itself, and returns the call's result. */
static int64_t conclude(const struct made_call *made, int64_t result) {
    if (is_send(made) && result == -EPIPE && !(copied_call_flags(made) & MSG_NOSIGNAL)) {
        syscall(SYS_tkill, made->thread, SIGPIPE);
    }
    if (made->number != SYS_sendmmsg || result < 0 || (unsigned)made->arguments[2] == 0) return result;
    uint64_t address = made->arguments[1] + offsetof(struct mmsghdr, msg_len);
    return tracee_write(made->thread, address, &(unsigned){(unsigned)result}, sizeof(unsigned)) ? 1 : -EFAULT;
}

void deputy_hear_of_end(pid_t child) {
    struct deputy *deputy = at_work ? with_pid(child) : NULL;
    if (!deputy) return;
    deputy->pid = 0;
    at_work--;
    const struct held_call *held = &deputy->held;
    if (!held_call_still_waits(held)) return;
    if (makes_datagram_socket(&held->made) && deputy->result == 0) {
        sends = SENDS_CHECKED;
        held_call_proceed(held);
    } else {
        held_call_answer(held, conclude(&held->made, deputy->result));
    }
}

int deputy_watch(void) {
    static int64_t due;
    if (at_work == 0) {
        due = 0;
        return -1;
    }
    int64_t now = clock_millis();
    if (now < due) return (int)(due - now);
    for (struct deputy *deputy = deputies; due && deputy < deputies + MOST_DEPUTIES; deputy++) {
        if (deputy->pid == 0) continue;
        if (!held_call_still_waits(&deputy->held)) {
            kill(deputy->pid, SIGKILL);
        } else if (tracee_is_signalled(deputy->held.made.thread)) {
            kill(deputy->pid, INTERRUPT);
        }
    }
    due = now + WATCH_MILLIS;
    return WATCH_MILLIS;
}
