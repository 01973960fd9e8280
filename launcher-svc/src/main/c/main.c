/*
 * slotgate-sandbox: reads a plan from stdin, carries it out, and reports on stdout. It is never setuid.
 *
 *   launcher -- helper (waits) -- PID 1 (builds the root, then supervises and traces) -- the command
 *
 * With --resident FOLDER it stays, and forks such a helper for each of the launcher's connections.
 * If any stage fails, it reports which and the command never starts.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "namespaces.h"
#include "privileges.h"
#include "resident.h"
#include "rootfs.h"
#include "seccomp.h"
#include "supervisor.h"
#include "tally.h"
#include "tracer.h"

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

static _Noreturn void run_as_pid_1(struct plan *plan, bool as_root) {
    stage("landlock");
    struct ruleset ruleset = landlock_create();
    stage("mounts");
    int host_cwd = plan->host_cwd[0] ? open_checked(plan->host_cwd, plan->cwd_identity) : -1;
    rootfs_enter(plan, &ruleset);
    struct command command = command_fork(plan, &ruleset, host_cwd, as_root);
    bool traced = plan->trace != TRACE_OFF;
    if (traced) {
        stage("tracing");
        tracer_attach(plan, &command, as_root);
    }

    stage("supervision");
    if (host_cwd >= 0) close(host_cwd);
    if (plan->limits.tally >= 0) close(plan->limits.tally);
    close(ruleset.fd);
    for (int inherited = 0; inherited < 3; inherited++) close(inherited);
    privileges_keep_for_supervision(traced);
    if (traced) {
        /* With the tracer's capabilities, a file handle would reach any file of the host. */
        stage("seccomp");
        seccomp_enforce(TRACE_OFF);
        stage("supervision");
    }
    supervise(plan, command);
}

static struct frame next_order(void) {
    stage("plan");
    struct frame frame;
    if (!channel_receive(&frame)) _exit(EXIT_FAILURE);
    return frame;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "--resident") == 0) resident_serve(argv[2]);
    channel_open();
    reset_signals();
    /* Ctrl-C at the launcher's terminal is for the launcher, which ends its steps in good order. */
    must(setsid(), "leave the launcher's session", NULL);

    struct frame frame = next_order();
    struct opening opening = opening_parse(&frame);
    bool as_root = geteuid() == 0;
    int tally = as_root && opening.counts_processes ? tally_create() : -1;
    pid_t pid_1 = namespaces_fork(opening.host_network, as_root);
    if (pid_1 == 0) {
        frame = next_order();
        struct plan plan = plan_parse(&frame);
        plan.limits.tally = tally;
        namespaces_complete(&plan.account, as_root);
        run_as_pid_1(&plan, as_root);
    }

    int status;
    if (waitpid(pid_1, &status, 0) < 0) return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
