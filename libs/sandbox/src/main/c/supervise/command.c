#include "supervise/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/handover.h"
#include "session/spawner.h"
#include "setup/cgroup.h"
#include "setup/privileges.h"
#include "setup/rlimits.h"
#include "setup/seccomp.h"
#include "supervise/access_probe.h"
#include "supervise/exec.h"
#include "supervise/gate.h"
#include "supervise/terminal.h"
#include "trace/tracee.h"

static void adopt_streams(const int streams[3]) {
    for (int i = 0; i < 3; i++) must(dup2(streams[i], i), "attach a standard stream", NULL);
    exec_prepare();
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

static void settle_in(const struct plan *plan, const struct invocation *invocation, int host_cwd, bool as_root) {
    stage("process");
    must(setsid(), "start a session", NULL);
    if (invocation->terminal.rows) terminal_control();

    stage("account");
    privileges_become(&plan->account, as_root);

    /* As the account. What stands at the path may be scaffolding, so the host's folder has its say too. */
    stage("cwd");
    if (host_cwd >= 0) must(faccessat(host_cwd, ".", X_OK, 0), "enter", invocation->cwd);
    must(chdir(invocation->cwd), "enter", invocation->cwd);
}

static _Noreturn void start(const struct plan *plan, const struct invocation *invocation, int gate, bool as_root) {
    rlimits_apply(&plan->limits, as_root);
    /* The kernel exempts the host's uid 0 from the limit on processes. */
    bool counted_alone = !as_root || (plan->limits.counter >= 0 && plan->account.uid != 0);
    /* In this order, a launcher that has heard of no start knows that nothing ran. */
    channel_send(REPORT_STARTED, &counted_alone, 1);
    channel_flush();
    if (plan->probe.kind != PROBE_NONE) access_probe_run(&plan->probe, gate);
    exec_command(invocation->argv, invocation->env, gate);
}

struct command command_fork(const struct plan *plan, const struct invocation *invocation, const struct ruleset *ruleset,
                            struct host_folders host, bool as_root) {
    stage("process");
    struct command command;
    int streams[3], gate[2], spawner[2];
    if (!streams_open(&command.streams, FIRST_COMMAND, &plan->account, invocation, streams)) {
        fail("open the standard streams", NULL);
    }
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate), "create the start gate", NULL);
    must(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, spawner), "create the spawner's socket", NULL);

    command.pid = cgroup_fork(host.cgroup);
    stage("process");
    if (command.pid == 0) {
        close(gate[0]);
        close(CONTROL_FD);
        adopt_streams(streams);
        confine(plan, ruleset, gate[1]);
        gate_await(gate[1]);
        settle_in(plan, invocation, host.cwd, as_root);
        spawner_fork(plan, spawner[1], as_root);
        start(plan, invocation, gate[1], as_root);
    }
    for (int i = 0; i < 3; i++) close(streams[i]);
    close(gate[1]);
    close(spawner[1]);
    command.gate = gate[0];
    command.spawner = spawner[0];
    command.listener = plan->stops == TRACE_OFF ? take_over_listener(&command) : -1;
    return command;
}
