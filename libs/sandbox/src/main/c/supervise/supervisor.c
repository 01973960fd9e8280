#include "supervise/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/batch.h"
#include "session/session.h"
#include "sockets/deputy.h"
#include "supervise/clock.h"
#include "supervise/egress.h"
#include "supervise/gate.h"
#include "supervise/spin.h"
#include "supervise/usage.h"
#include "trace/guard.h"
#include "trace/held_call.h"
#include "trace/tracer.h"

/* How long to serve stops before all else. */
enum { SLICE_MICROS = 1000 };

/* What is polled, after the first command's three standard streams. */
enum { LOOKUPS = 3, CONTROL, REPORT, CHILDREN, LISTENER, SESSION };

/* While CLOSING, the first command has ended, and the keepers of the others get to say how theirs did. */
enum phase { RUNNING, IN_GRACE, CLOSING, KILLING, ENDED };

struct step {
    struct command command;
    uint32_t grace_millis;
    enum phase phase;
    int64_t grace_ends;
    bool traced;
    int child_events;
    bool children_waiting; /* Some may have news although child_events has been read. */
    unsigned turn;
    int status;
};

/* From PID 1, -1 is every other process of the namespace. */
static void signal_all(int signal) {
    if (kill(-1, signal) < 0 && errno != ESRCH) fail("signal the step", NULL);
}

static void kill_all(struct step *step) {
    step->phase = KILLING;
    signal_all(SIGKILL);
    session_close(false);
}

static void close_down(struct step *step) {
    step->phase = CLOSING;
    step->grace_ends = clock_millis() + step->grace_millis;
    session_close(false);
    if (!session_has_live_commands()) kill_all(step);
}

static void terminate(struct step *step) {
    if (step->phase != RUNNING) return;
    step->phase = IN_GRACE;
    step->grace_ends = clock_millis() + step->grace_millis;
    session_close(true);
    signal_all(SIGTERM);
    signal_all(SIGCONT);
}

static void obey(struct step *step) {
    struct frame order;
    if (!channel_receive(&order)) channel_abandon();
    if (order.command != FIRST_COMMAND) {
        session_obey(&order);
    } else if (order.type == ORDER_TERMINATE) {
        terminate(step);
    } else if (order.type == ORDER_KILL) {
        kill_all(step);
    } else if (!streams_obey(&step->command.streams, &order) && !egress_obey(&order)) {
        errno = EPROTO;
        fail("understand an order", NULL);
    }
    free(order.body);
}

static void hear_from(struct step *step, pid_t child, int status) {
    if (WIFSTOPPED(status)) {
        /* In an untraced step, this is a process that asked PID 1 to trace it. */
        if (step->traced && !tracer_resume(child, status)) kill_all(step);
        return;
    }
    usage_look_at_scratch();
    deputy_hear_of_end(child);
    if (child == step->command.pid) {
        step->status = status;
        step->command.pid = 0;
        /* In the grace period the others may finish cleaning up. */
        if (step->phase == RUNNING) close_down(step);
    }
}

/* While the batch is full, traced threads stay in their stops: that is how a slow launcher holds the step back. */
static void serve_children(struct step *step) {
    struct signalfd_siginfo event;
    if (read(step->child_events, &event, sizeof event) < 0 && errno != EAGAIN) fail("watch for exits", NULL);
    step->children_waiting = true;
    for (int64_t began = clock_micros(); clock_micros() - began < SLICE_MICROS && !batch_is_full();) {
        int status;
        pid_t child = waitpid(-1, &status, WNOHANG | __WALL);
        if (child > 0) {
            hear_from(step, child, status);
            if (WIFSTOPPED(status)) spin_note_stop();
        } else if (child < 0) {
            if (errno != ECHILD) fail("wait for the step", NULL);
            step->phase = ENDED;
            return;
        } else if (!spin_once_more()) {
            step->children_waiting = false;
            return;
        }
    }
}

/* It hangs up when the step's last process has gone. */
static void serve_listener(struct step *step, short events) {
    if (events & POLLIN) {
        held_call_receive(step->command.listener);
    } else {
        close(step->command.listener);
        step->command.listener = -1;
    }
}

static int grace_left(struct step *step) {
    if (step->phase != IN_GRACE && step->phase != CLOSING) return -1;
    int64_t left = step->grace_ends - clock_millis();
    if (left > 0 && (step->phase == IN_GRACE || session_has_live_commands())) return (int)left;
    kill_all(step);
    return -1;
}

static int poll_timeout(struct step *step) {
    int timeout = clock_sooner(grace_left(step), deputy_watch());
    if (step->children_waiting && !batch_is_full()) return 0;
    return clock_sooner(timeout, channel_pending() ? -1 : batch_due_in());
}

/* The batch, the two streams, lookups and the other commands take turns to go first, so that no flood starves another. */
static void report(struct step *step, const struct pollfd *watched) {
    enum { BATCH = 0, OTHERS = LOOKUPS + 1, SOURCES };
    streams_acknowledge(&step->command.streams);
    step->turn = (step->turn + 1) % SOURCES;
    for (unsigned i = 0; i < SOURCES && !channel_pending(); i++) {
        int source = (int)((step->turn + i) % SOURCES);
        if (source == BATCH) {
            if (batch_due_in() == 0) batch_send();
        } else if (source == OTHERS) {
            session_report(watched + SESSION);
        } else if (watched[source].revents && source == LOOKUPS) {
            egress_report_lookup();
        } else if (watched[source].revents) {
            streams_relay(&step->command.streams, source);
        }
    }
}

/* The kernel takes no more entries than a process may have descriptors, so those without one are left out. */
static void await_events(struct pollfd *watched, unsigned count, int timeout) {
    static struct pollfd polled[SESSION + MOST_JOINED * JOINED_WATCHED];
    unsigned open = 0;
    for (unsigned i = 0; i < count; i++) {
        if (watched[i].fd >= 0) polled[open++] = watched[i];
    }
    if (poll(polled, open, timeout) < 0 && errno != EINTR) fail("wait for events", NULL);
    for (unsigned i = count; i-- > 0;) {
        if (watched[i].fd >= 0) watched[i] = polled[--open];
    }
}

/* A report is begun only while none is pending, so this never waits on the launcher. */
static void serve_once(struct step *step) {
    static struct pollfd watched[SESSION + MOST_JOINED * JOINED_WATCHED];
    bool pending = channel_pending();
    int timeout = clock_sooner(poll_timeout(step), streams_watch(&step->command.streams, watched));
    watched[LOOKUPS] = (struct pollfd){.fd = pending ? -1 : egress_resolver(), .events = POLLIN};
    watched[CONTROL] = (struct pollfd){.fd = CONTROL_FD, .events = POLLIN};
    watched[REPORT] = (struct pollfd){.fd = pending ? REPORT_FD : -1, .events = POLLOUT};
    watched[CHILDREN] = (struct pollfd){.fd = batch_is_full() ? -1 : step->child_events, .events = POLLIN};
    watched[LISTENER] = (struct pollfd){.fd = step->command.listener, .events = POLLIN};
    unsigned count = SESSION + session_watch(watched + SESSION, &timeout);
    await_events(watched, count, timeout);

    if (watched[LISTENER].revents) serve_listener(step, watched[LISTENER].revents);
    if (pending && watched[REPORT].revents) channel_write_some();
    if (watched[STDIN_FILENO].revents) streams_feed(&step->command.streams);
    session_feed(watched + SESSION);
    if (!pending) report(step, watched);
    if (watched[CONTROL].revents) obey(step);
    if (watched[CHILDREN].revents || step->children_waiting) serve_children(step);
}

static _Noreturn void report_end(struct step *step) {
    while (batch_due_in() >= 0) batch_send();
    session_finish();
    while (streams_relay(&step->command.streams, STDOUT_FILENO)) continue;
    while (streams_relay(&step->command.streams, STDERR_FILENO)) continue;
    guard_report();
    struct rusage used = {0};
    getrusage(RUSAGE_CHILDREN, &used);
    usage_report(FIRST_COMMAND, usage_of_step(), &used);
    channel_send_exit(FIRST_COMMAND, step->status);
    channel_flush();
    _exit(EXIT_SUCCESS);
}

void supervise(const struct plan *plan, const struct invocation *invocation, struct command command) {
    struct step step = {.command = command, .grace_millis = plan->grace_millis, .traced = plan->stops != TRACE_OFF};
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    step.child_events = must(signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC), "watch for exits", NULL);
    session_open(plan, command.spawner, !invocation->terminal.rows);

    /* If the command's process has gone, its own report says why, or else the report of its end is the first. */
    gate_open(command.gate);
    while (step.phase != ENDED) serve_once(&step);
    report_end(&step);
}
