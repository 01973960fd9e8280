#include "supervise/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/batch.h"
#include "sockets/deputy.h"
#include "supervise/clock.h"
#include "supervise/egress.h"
#include "supervise/input.h"
#include "supervise/spin.h"
#include "supervise/terminal.h"
#include "supervise/usage.h"
#include "trace/guard.h"
#include "trace/held_call.h"
#include "trace/tracer.h"

/* How long to serve stops before all else. */
enum { SLICE_MICROS = 1000 };

/* What is polled, after the three standard streams. */
enum { LOOKUPS = 3, CONTROL, REPORT, CHILDREN, LISTENER, WATCHED };

enum phase { RUNNING, IN_GRACE, KILLING, ENDED };

struct step {
    struct command command;
    struct bytes input; /* What is left to feed. */
    uint32_t grace_millis;
    enum phase phase;
    int64_t grace_ends;
    bool traced, streams_input;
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
}

static void close_stream(struct step *step, int number) {
    close(step->command.streams[number]);
    step->command.streams[number] = -1;
}

static void feed(struct step *step) {
    if (step->streams_input) {
        if (!input_feed(step->command.streams[STDIN_FILENO])) close_stream(step, STDIN_FILENO);
        return;
    }
    ssize_t count = write(step->command.streams[STDIN_FILENO], step->input.data, step->input.length);
    if (count > 0) {
        step->input.data += count;
        step->input.length -= (size_t)count;
    }
    if (step->input.length == 0 || (count < 0 && errno != EAGAIN)) close_stream(step, STDIN_FILENO);
}

/* Relays one chunk. False if there was none. */
static bool relay(struct step *step, int number) {
    static char chunk[MAX_REPORT_BYTES];
    if (step->command.streams[number] < 0) return false;
    ssize_t count = read(step->command.streams[number], chunk, sizeof chunk);
    if (count > 0) {
        if (number == STDERR_FILENO) usage_look_at_scratch();
        channel_send(number == STDOUT_FILENO ? REPORT_STDOUT : REPORT_STDERR, chunk, (size_t)count);
    } else if (count == 0 || errno != EAGAIN) {
        close_stream(step, number);
    }
    return count > 0;
}

static void terminate(struct step *step) {
    if (step->phase != RUNNING) return;
    step->phase = IN_GRACE;
    step->grace_ends = clock_millis() + step->grace_millis;
    signal_all(SIGTERM);
    signal_all(SIGCONT);
}

static void obey(struct step *step) {
    struct frame order;
    if (!channel_receive(&order)) channel_abandon();
    if (order.type == ORDER_TERMINATE) {
        terminate(step);
    } else if (order.type == ORDER_KILL) {
        kill_all(step);
    } else if (!input_obey(&order) && !terminal_obey(&order) && !egress_obey(&order)) {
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
        if (step->phase == RUNNING) kill_all(step);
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
    if (step->phase != IN_GRACE) return -1;
    int64_t left = step->grace_ends - clock_millis();
    if (left > 0) return (int)left;
    kill_all(step);
    return -1;
}

/* -1 is never. */
static int sooner(int one, int other) {
    return one < 0 || (other >= 0 && other < one) ? other : one;
}

static int poll_timeout(struct step *step) {
    int timeout = sooner(grace_left(step), deputy_watch());
    if (step->children_waiting && !batch_is_full()) return 0;
    return sooner(timeout, channel_pending() ? -1 : batch_due_in());
}

/* The batch, the two streams and lookups take turns to go first, so that a flood of one cannot starve another. */
static void report(struct step *step, const struct pollfd *watched) {
    enum { BATCH = 0, SOURCES = LOOKUPS + 1 };
    if (input_owes_report()) input_report();
    step->turn = (step->turn + 1) % SOURCES;
    for (unsigned i = 0; i < SOURCES && !channel_pending(); i++) {
        int source = (int)((step->turn + i) % SOURCES);
        if (source == BATCH) {
            if (batch_due_in() == 0) batch_send();
        } else if (watched[source].revents && source == LOOKUPS) {
            egress_report_lookup();
        } else if (watched[source].revents) {
            relay(step, source);
        }
    }
}

/* A report is begun only while none is pending, so this never waits on the launcher. */
static void serve_once(struct step *step) {
    const int *streams = step->command.streams;
    bool pending = channel_pending();
    if (input_is_over() && streams[STDIN_FILENO] >= 0) close_stream(step, STDIN_FILENO);
    bool no_input = step->streams_input && !input_is_waiting();
    struct pollfd watched[WATCHED] = {
        [STDIN_FILENO] = {.fd = no_input ? -1 : streams[STDIN_FILENO], .events = POLLOUT},
        [STDOUT_FILENO] = {.fd = pending ? -1 : streams[STDOUT_FILENO], .events = POLLIN},
        [STDERR_FILENO] = {.fd = pending ? -1 : streams[STDERR_FILENO], .events = POLLIN},
        [LOOKUPS] = {.fd = pending ? -1 : egress_resolver(), .events = POLLIN},
        [CONTROL] = {.fd = CONTROL_FD, .events = POLLIN},
        [REPORT] = {.fd = pending || input_owes_report() ? REPORT_FD : -1, .events = POLLOUT},
        [CHILDREN] = {.fd = batch_is_full() ? -1 : step->child_events, .events = POLLIN},
        [LISTENER] = {.fd = step->command.listener, .events = POLLIN},
    };
    if (poll(watched, WATCHED, poll_timeout(step)) < 0 && errno != EINTR) fail("wait for events", NULL);

    if (watched[LISTENER].revents) serve_listener(step, watched[LISTENER].revents);
    if (watched[CONTROL].revents) obey(step);
    if (pending && watched[REPORT].revents) channel_write_some();
    if (watched[STDIN_FILENO].revents) feed(step);
    if (!pending) report(step, watched);
    if (watched[CHILDREN].revents || step->children_waiting) serve_children(step);
}

void supervise(const struct plan *plan, const struct invocation *invocation, struct command command) {
    struct step step = {.command = command, .grace_millis = plan->grace_millis};
    step.input = invocation->input;
    step.traced = plan->stops != TRACE_OFF;
    step.streams_input = invocation->streams_input;
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    step.child_events = must(signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC), "watch for exits", NULL);

    /* If the command's process has gone, its own report says why, or else the report of its end is the first. */
    send(command.gate, "", 1, MSG_NOSIGNAL);
    while (step.phase != ENDED) serve_once(&step);

    while (batch_due_in() >= 0) batch_send();
    while (relay(&step, STDOUT_FILENO)) continue;
    while (relay(&step, STDERR_FILENO)) continue;
    guard_report();
    usage_report();
    bool exited = WIFEXITED(step.status);
    uint8_t number = (uint8_t)(exited ? WEXITSTATUS(step.status) : WTERMSIG(step.status));
    channel_send(exited ? REPORT_EXITED : REPORT_SIGNALLED, &number, 1);
    channel_flush();
    _exit(EXIT_SUCCESS);
}
