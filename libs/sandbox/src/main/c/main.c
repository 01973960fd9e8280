/*
 * slotgate-sandbox FOLDER [CGROUP]: listens on a socket in the folder, and forks a PID 1 for each of the launcher's
 * connections. It is never setuid, and ends when its stdin closes. It outlives a launcher that has crashed, so it is the one to
 * remove the cgroup that holds the steps.
 *
 *   launcher -- helper (waits) -- PID 1 (builds the root, then supervises and traces) -- the command
 *
 * If any stage fails, PID 1 reports which and the command never starts.
 */
#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "resident.h"
#include "setup/cgroup.h"
#include "setup/seccomp.h"

static void reset_signals(void) {
    /* By system call, because the C library will not touch the signals that it reserves. All zeros is SIG_DFL. */
    const uint64_t default_action[4] = {0};
    for (int signal = 1; signal < NSIG; signal++) {
        if (signal == SIGKILL || signal == SIGSTOP) continue;
        must(syscall(SYS_rt_sigaction, signal, default_action, NULL, sizeof(uint64_t)), "reset signals", NULL);
    }
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigaddset(&blocked, SIGPIPE);
    must(sigprocmask(SIG_SETMASK, &blocked, NULL), "block signals", NULL);
}

int main(int argc, char **argv) {
    errno = EINVAL;
    if (argc < 2) fail("run without the socket's folder", NULL);
    reset_signals();
    /* Ctrl-C at the launcher's terminal is for the launcher, which ends its steps in good order. */
    must(setsid(), "leave the launcher's session", NULL);
    seccomp_begin();
    resident_serve(argv[1], (struct owner){geteuid(), getegid(), geteuid() == 0});
    if (argc > 2) cgroup_remove_when_empty(argv[2]);
    return 0;
}
