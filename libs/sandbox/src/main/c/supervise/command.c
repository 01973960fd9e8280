#include "supervise/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel.h"
#include "protocol/handover.h"
#include "setup/cgroup.h"
#include "setup/privileges.h"
#include "setup/seccomp.h"
#include "supervise/access_probe.h"
#include "supervise/exec.h"
#include "supervise/terminal.h"
#include "trace/tracee.h"

static void adopt_streams(const int streams[3]) {
    for (int i = 0; i < 3; i++) must(dup2(streams[i], i), "attach a standard stream", NULL);
    must(syscall(NR_CLOSE_RANGE, 3, ~0U, K_CLOSE_RANGE_CLOEXEC), "close descriptors at exec", NULL);
    sigset_t none;
    sigemptyset(&none);
    must(sigprocmask(SIG_SETMASK, &none, NULL), "unblock signals", NULL);
    umask(007);
}

static void lower_limit(int resource, rlim_t soft, rlim_t hard, const char *action) {
    struct rlimit limit;
    must(getrlimit(resource, &limit), action, NULL);
    if (hard < limit.rlim_max) limit.rlim_max = hard;
    limit.rlim_cur = soft < limit.rlim_max ? soft : limit.rlim_max;
    must(setrlimit(resource, &limit), action, NULL);
}

static void apply_limits(const struct limits *limits, bool as_root) {
    /* Without root, PID 1 has the account's uid and is counted too. */
    rlim_t processes = limits->processes + !as_root;
    if (limits->processes) lower_limit(RLIMIT_NPROC, processes, processes, "limit processes");
    if (limits->file_bytes) lower_limit(RLIMIT_FSIZE, limits->file_bytes, limits->file_bytes, "limit file size");
    /* The extra second lets SIGXCPU, which names the cause, arrive before SIGKILL. */
    if (limits->cpu_seconds) lower_limit(RLIMIT_CPU, limits->cpu_seconds, limits->cpu_seconds + 1, "limit CPU time");
}

/* Where sendmsg would wait at this very listener, PID 1 is told its number and fetches it. */
static void hand_over_listener(int gate, int listener) {
    if (landlock_governs_sockets()) {
        handover_send(gate, listener);
    } else {
        must(write(gate, &listener, sizeof listener), "name the listener", NULL);
    }
}

static int take_over_listener(const struct command *command) {
    if (landlock_governs_sockets()) return handover_receive(command->gate);
    int number;
    if (read(command->gate, &number, sizeof number) != sizeof number) return -1;
    stage("sockets");
    return must(tracee_descriptor(command->pid, number), "take a descriptor from the command's process", NULL);
}

/* It does this while PID 1 makes ready to supervise. */
static void confine(const struct plan *plan, const struct ruleset *ruleset, int gate) {
    stage("account");
    /* First, since entering brings back every capability and the bounding set. */
    if (plan->limits.counter >= 0) must(setns(plan->limits.counter, CLONE_NEWUSER), "enter a user namespace", NULL);
    privileges_seal();

    stage("landlock");
    landlock_enforce(ruleset);
    /* Last, since a traced call would fail until PID 1 has attached, and wait until PID 1 supervises. */
    stage("seccomp");
    int listener = seccomp_enforce(plan->stops);
    if (listener >= 0) hand_over_listener(gate, listener);
}

static void settle_in(const struct plan *plan, int host_cwd, bool as_root) {
    stage("process");
    must(setsid(), "start a session", NULL);
    if (plan->terminal.rows) terminal_control();

    stage("account");
    privileges_become(&plan->account, as_root);

    /* After the change of uid: before it, an account already at its process limit would have its exec refused. */
    stage("limits");
    apply_limits(&plan->limits, as_root);

    /* As the account. What stands at the path may be scaffolding, so the host's folder has its say too. */
    stage("cwd");
    if (host_cwd >= 0) must(faccessat(host_cwd, ".", X_OK, 0), "enter", plan->cwd);
    must(chdir(plan->cwd), "enter", plan->cwd);
}

static _Noreturn void run_when_told(const struct plan *plan, const struct invocation *invocation, int gate, int host_cwd,
                                    bool as_root) {
    char go;
    if (read(gate, &go, 1) != 1) _exit(EXIT_FAILURE);
    settle_in(plan, host_cwd, as_root);

    /* The kernel exempts the host's uid 0 from the limit on processes. */
    bool counted_alone = !as_root || (plan->limits.counter >= 0 && plan->account.uid != 0);
    /* In this order, a launcher that has heard of no start knows that nothing ran. */
    channel_send(REPORT_STARTED, &counted_alone, 1);
    channel_flush();
    if (plan->probe.kind != PROBE_NONE) access_probe_run(&plan->probe, gate);
    exec_command(invocation->argv, invocation->env, gate);
}

static void open_stream(int number, const struct account *account, int *ours, int *theirs) {
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "create a pipe", NULL);
    /* Opening /dev/stdout checks the pipe's owner. */
    must(fchown(ends[0], account->uid, account->gid), "give a pipe to the account", NULL);
    *ours = ends[number == STDIN_FILENO];
    *theirs = ends[number != STDIN_FILENO];
    must(fcntl(*ours, F_SETFL, O_NONBLOCK), "configure a pipe", NULL);
}

struct command command_fork(const struct plan *plan, const struct invocation *invocation, const struct ruleset *ruleset,
                            struct host_folders host, bool as_root) {
    stage("process");
    struct command command;
    int streams[3], gate[2];
    if (plan->terminal.rows) {
        terminal_open(plan, command.streams, streams);
    } else {
        for (int i = 0; i < 3; i++) open_stream(i, &plan->account, &command.streams[i], &streams[i]);
    }
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate), "create the start gate", NULL);

    command.pid = cgroup_fork(host.cgroup);
    stage("process");
    if (command.pid == 0) {
        close(gate[0]);
        close(CONTROL_FD);
        adopt_streams(streams);
        confine(plan, ruleset, gate[1]);
        run_when_told(plan, invocation, gate[1], host.cwd, as_root);
    }
    for (int i = 0; i < 3; i++) close(streams[i]);
    close(gate[1]);
    command.gate = gate[0];
    command.listener = plan->stops == TRACE_OFF ? take_over_listener(&command) : -1;
    return command;
}
