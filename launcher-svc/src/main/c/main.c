/*
 * slotgate-sandbox: reads orders from stdin, carries them out, and reports on stdout. It is never setuid.
 *
 *   launcher -- helper (waits) -- PID 1 (builds the root, then supervises and traces) -- the command
 *
 * With --resident FOLDER the helper stays, and forks a PID 1 for each of the launcher's connections.
 * If any stage fails, it reports which and the command never starts.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "namespaces.h"
#include "pid_1.h"
#include "resident.h"
#include "seccomp.h"
#include "tally.h"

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

static int serve_one_step(struct owner owner) {
    int tally = owner.is_root ? tally_create(0) : -1;
    pid_t pid_1 = must(namespaces_fork(owner), "create namespaces", NULL);
    if (pid_1 == 0) {
        /* The parent is the helper's one thread. The launcher's threads retire, so its death is seen on the pipe. */
        must(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "follow the parent's death", NULL);
        pid_1_run(owner, tally);
    }
    int status;
    if (waitpid(pid_1, &status, 0) < 0) return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv) {
    bool stays = argc == 3 && strcmp(argv[1], "--resident") == 0;
    if (!stays) channel_open(STDIN_FILENO, STDOUT_FILENO);
    reset_signals();
    /* Ctrl-C at the launcher's terminal is for the launcher, which ends its steps in good order. */
    must(setsid(), "leave the launcher's session", NULL);
    seccomp_begin();
    struct owner owner = {geteuid(), getegid(), geteuid() == 0};
    if (stays) resident_serve(argv[2], owner);
    return serve_one_step(owner);
}
