#include "session/keeper.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "session/spawner.h"
#include "setup/rlimits.h"
#include "supervise/exec.h"
#include "supervise/gate.h"
#include "supervise/terminal.h"

void keeper_open_memory_to_tracer(bool as_root) {
    if (!as_root) must(prctl(PR_SET_DUMPABLE, 1, 0, 0, 0), "let PID 1 read the command's process", NULL);
}

static struct invocation read_order(const struct plan *plan) {
    off_t length = lseek(SPAWN_ORDER, 0, SEEK_END);
    unsigned char *body = mmap(NULL, (size_t)length, PROT_READ, MAP_PRIVATE, SPAWN_ORDER, 0);
    if (body == MAP_FAILED) fail("read the command", NULL);
    return invocation_parse(&(struct frame){ORDER_JOIN, !FIRST_COMMAND, (uint32_t)length, body}, plan);
}

static _Noreturn void become_command(const struct plan *plan, bool as_root) {
    /* PID 1 takes a keeper that was killed for a command that was. */
    must(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "tie the command to its keeper", NULL);
    gate_await(SPAWN_GATE);
    struct invocation invocation = read_order(plan);
    must(setsid(), "start a session", NULL);
    if (invocation.terminal.rows) terminal_control();
    stage("cwd");
    if (chdir(invocation.cwd) < 0 && invocation.needs_cwd) fail("enter", invocation.cwd);
    rlimits_apply(&plan->limits, as_root);
    stage("process");
    exec_prepare();
    keeper_open_memory_to_tracer(as_root);
    channel_send(REPORT_STARTED, "", 0);
    exec_command(invocation.argv, invocation.env, SPAWN_GATE);
}

void keeper_run(const struct plan *plan, bool as_root) {
    stage("join");
    must(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopt the command's orphans", NULL);
    pid_t command = must(fork(), "start a process", NULL), self = getpid();
    if (command == 0) become_command(plan, as_root);
    for (int descriptor = 0; descriptor < SPAWN_DESCRIPTORS; descriptor++) {
        if (descriptor != SPAWN_LINE) close(descriptor);
    }
    channel_send((enum report)KEEPER_READY, &self, sizeof self);

    struct ending ending;
    for (pid_t ended = 0; ended != command;) ended = must(waitpid(-1, &ending.status, __WALL), "wait for the command", NULL);
    char stay;
    if (recv(SPAWN_LINE, &stay, 1, MSG_DONTWAIT) == 1) {
        while (waitpid(-1, NULL, __WALL) > 0) continue;
    }
    getrusage(RUSAGE_CHILDREN, &ending.used);
    channel_send((enum report)KEEPER_DONE, &ending, sizeof ending);
    _exit(EXIT_SUCCESS);
}
