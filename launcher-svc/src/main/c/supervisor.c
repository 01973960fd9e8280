#include "supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum phase { RUNNING, IN_GRACE, KILLING, ENDED };

struct step {
    struct command command;
    struct bytes input; /* What is left to feed. */
    uint32_t grace_millis;
    enum phase phase;
    int64_t grace_ends;
    int child_events;
    int status;
};

static int64_t now_millis(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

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
        channel_send(number == STDOUT_FILENO ? REPORT_STDOUT : REPORT_STDERR, chunk, (size_t)count);
    } else if (count == 0 || errno != EAGAIN) {
        close_stream(step, number);
    }
    return count > 0;
}

static void obey(struct step *step) {
    struct frame order;
    if (!channel_receive(&order)) _exit(EXIT_FAILURE);
    free(order.body);
    if (order.type != ORDER_TERMINATE) {
        errno = EPROTO;
        fail("understand an order", NULL);
    }
    if (step->phase != RUNNING) return;
    step->phase = IN_GRACE;
    step->grace_ends = now_millis() + step->grace_millis;
    signal_all(SIGTERM);
    signal_all(SIGCONT);
}

static void reap(struct step *step) {
    struct signalfd_siginfo event;
    while (read(step->child_events, &event, sizeof event) > 0) continue;
    pid_t child;
    int status;
    while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        /* A process that asked PID 1 to trace it reports stops, which are not its end. */
        if (child != step->command.pid || WIFSTOPPED(status)) continue;
        step->status = status;
        step->command.pid = 0;
        /* In the grace period the others may finish cleaning up. */
        if (step->phase == RUNNING) kill_all(step);
    }
    if (child < 0) {
        if (errno != ECHILD) fail("wait for the step", NULL);
        step->phase = ENDED;
    }
}

static int poll_timeout(struct step *step) {
    if (step->phase != IN_GRACE) return -1;
    int64_t left = step->grace_ends - now_millis();
    if (left > 0) return (int)left;
    kill_all(step);
    return -1;
}

/* Output is read only while no report is pending, so this never waits on the launcher. The streams take turns. */
static void serve_once(struct step *step, int first_stream) {
    enum { CONTROL = 3, REPORT, CHILDREN, WATCHED };
    const int *streams = step->command.streams;
    bool pending = channel_pending();
    struct pollfd watched[WATCHED] = {
        [STDIN_FILENO] = {.fd = streams[STDIN_FILENO], .events = POLLOUT},
        [STDOUT_FILENO] = {.fd = pending ? -1 : streams[STDOUT_FILENO], .events = POLLIN},
        [STDERR_FILENO] = {.fd = pending ? -1 : streams[STDERR_FILENO], .events = POLLIN},
        [CONTROL] = {.fd = CONTROL_FD, .events = POLLIN},
        [REPORT] = {.fd = pending ? REPORT_FD : -1, .events = POLLOUT},
        [CHILDREN] = {.fd = step->child_events, .events = POLLIN},
    };
    if (poll(watched, WATCHED, poll_timeout(step)) < 0 && errno != EINTR) fail("wait for events", NULL);

    if (watched[CONTROL].revents) obey(step);
    if (watched[REPORT].revents) channel_write_some();
    if (watched[STDIN_FILENO].revents) feed(step);
    int second_stream = STDOUT_FILENO + STDERR_FILENO - first_stream;
    if (watched[first_stream].revents) relay(step, first_stream);
    if (watched[second_stream].revents && !channel_pending()) relay(step, second_stream);
    if (watched[CHILDREN].revents) reap(step);
}

void supervise(const struct plan *plan, struct command command) {
    struct step step = {.command = command, .input = plan->input, .grace_millis = plan->grace_millis};
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    step.child_events = must(signalfd(-1, &children, SFD_NONBLOCK | SFD_CLOEXEC), "watch for exits", NULL);

    command_release(&step.command);
    for (unsigned turn = 0; step.phase != ENDED; turn++) serve_once(&step, turn % 2 ? STDERR_FILENO : STDOUT_FILENO);

    while (relay(&step, STDOUT_FILENO)) continue;
    while (relay(&step, STDERR_FILENO)) continue;
    bool exited = WIFEXITED(step.status);
    uint8_t number = (uint8_t)(exited ? WEXITSTATUS(step.status) : WTERMSIG(step.status));
    channel_send(exited ? REPORT_EXITED : REPORT_SIGNALLED, &number, 1);
    channel_flush();
    _exit(EXIT_SUCCESS);
}
