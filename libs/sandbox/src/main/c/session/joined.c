#include "session/joined.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/batch.h"
#include "session/ancestry.h"
#include "session/spawner.h"
#include "supervise/clock.h"
#include "supervise/gate.h"

/* Processes may fork between a look and a kill, so killing is repeated. What outruns that is left to the step's end. */
enum { KILL_ROUND_MILLIS = 10, KILLING_MILLIS = 5000 };

/* The steps of reporting an end. A background job may write on, so each stream gets only as many reads as empty any pipe. */
enum { READS = 32, STDOUT_READ = READS, STDERR_READ = 2 * READS, CALLS_SENT = STDERR_READ + 2, USAGE_SENT };

static bool open_socket(int type, int *ours, int *theirs) {
    int ends[2];
    if (socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends) < 0) return false;
    *ours = ends[0];
    *theirs = ends[1];
    return true;
}

/* It may be larger than a socket takes without blocking. */
static bool store_order(const struct frame *order, int *file) {
    *file = memfd_create("command", MFD_CLOEXEC);
    return *file >= 0 && write(*file, order->body, order->length) == (ssize_t)order->length;
}

static void leave_life(struct joined *command) {
    if (command->gate >= 0) close(command->gate);
    if (command->line >= 0) close(command->line);
    command->gate = command->line = -1;
    command->phase = JOINED_REPORTING;
}

void joined_start(struct joined *command, const struct plan *plan, const struct frame *order, int spawner) {
    *command = (struct joined){.gate = -1, .line = -1, .obstacle = EAGAIN, .ending.status = SIGKILL, .usage = usage_begin()};
    struct invocation invocation = invocation_parse(order, plan);
    int theirs[SPAWN_DESCRIPTORS] = {-1, -1, -1, -1, -1, -1};
    if (!streams_open(&command->streams, order->command, &plan->account, &invocation, theirs) ||
        !open_socket(SOCK_STREAM, &command->gate, &theirs[SPAWN_GATE]) ||
        !open_socket(SOCK_SEQPACKET, &command->line, &theirs[SPAWN_LINE]) || !store_order(order, &theirs[SPAWN_ORDER]) ||
        !spawner_ask(spawner, theirs)) {
        command->obstacle = errno;
        leave_life(command);
    }
    for (int i = 0; i < SPAWN_DESCRIPTORS; i++) {
        if (theirs[i] >= 0) close(theirs[i]);
    }
    invocation_free(&invocation);
}

void joined_end(struct joined *command, uint32_t grace_millis) {
    if (command->phase != JOINED_ALIVE) return;
    if (!command->keeper) {
        /* Its gate has not been opened, and now never is. */
        command->obstacle = ECANCELED;
        leave_life(command);
        return;
    }
    if (!command->kill_at) send(command->line, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    command->kill_at = clock_millis() + grace_millis;
    kill(command->keeper, SIGCONT);
    if (grace_millis == 0) return;
    ancestry_signal_below(command->keeper, SIGTERM);
    ancestry_signal_below(command->keeper, SIGCONT);
}

static int kill_if_due(struct joined *command) {
    if (command->phase != JOINED_ALIVE || !command->kill_at) return -1;
    int64_t now = clock_millis();
    if (now < command->kill_at) return (int)(command->kill_at - now);
    ancestry_signal_below(command->keeper, SIGKILL);
    if (now - command->kill_at > KILLING_MILLIS) kill(command->keeper, SIGKILL);
    return KILL_ROUND_MILLIS;
}

int joined_watch(struct joined *command, struct pollfd watched[JOINED_WATCHED]) {
    int timeout = clock_sooner(streams_watch(&command->streams, watched), kill_if_due(command));
    watched[JOINED_LINE] = (struct pollfd){.fd = channel_pending() ? -1 : command->line, .events = POLLIN};
    return command->phase == JOINED_REPORTING && !channel_pending() ? 0 : timeout;
}

/* The keeper is closed to the step, and all the same nothing that it says is taken for more than news of this command. */
static void hear_keeper(struct joined *command) {
    static unsigned char frame[HEADER_BYTES + 4096];
    const unsigned char *body = frame + HEADER_BYTES;
    errno = 0;
    ssize_t length = recv(command->line, frame, sizeof frame, MSG_DONTWAIT) - HEADER_BYTES;
    /* A keeper that leaves PID 1's byte unread resets the line, and what it has said comes after that. */
    if (length < 0 && errno == ECONNRESET) length = recv(command->line, frame, sizeof frame, MSG_DONTWAIT) - HEADER_BYTES;
    pid_t keeper = 0;
    if (length == sizeof keeper && frame[0] == KEEPER_READY) memcpy(&keeper, body, sizeof keeper);
    if (keeper > 1 && !command->keeper) {
        command->keeper = keeper;
        gate_open(command->gate);
    } else if (length == 0 && frame[0] == REPORT_STARTED && !command->started) {
        command->started = true;
        channel_send_about(command->streams.command, REPORT_STARTED, "", 0);
    } else {
        if (length == sizeof command->ending && frame[0] == KEEPER_DONE) memcpy(&command->ending, body, sizeof command->ending);
        command->refused = length > 0 && frame[0] == REPORT_FAILED && !command->started;
        if (command->refused) channel_send_about(command->streams.command, REPORT_FAILED, body, (size_t)length);
        leave_life(command);
    }
}

static void linger(struct joined *command) {
    streams_close_input(&command->streams);
    command->streams.input.unreported = 0;
    command->streams.command = FIRST_COMMAND;
    command->phase = JOINED_LINGERING;
}

static void report_exit(const struct joined *command) {
    int status = command->ending.status;
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (command->step == STEP_IS_TERMINATED || (command->step == STEP_IS_KILLED && (killed || !command->started))) {
        channel_send_about(command->streams.command, REPORT_CUT_SHORT, "", 0);
    } else if (command->started) {
        channel_send_exit(command->streams.command, status);
    } else {
        channel_send_failure(command->streams.command, "join", "start a process", NULL, command->obstacle);
    }
}

static void report_end(struct joined *command) {
    unsigned step = command->last_words++;
    if (command->refused) {
        linger(command);
    } else if (step < STDOUT_READ) {
        if (!streams_relay(&command->streams, STDOUT_FILENO)) command->last_words = STDOUT_READ;
    } else if (step < STDERR_READ) {
        if (!streams_relay(&command->streams, STDERR_FILENO)) command->last_words = STDERR_READ;
    } else if (step < CALLS_SENT) {
        if (batch_due_in() >= 0) batch_send();
    } else if (step < USAGE_SENT) {
        usage_look_at_scratch();
        usage_report(command->streams.command, &command->usage, &command->ending.used);
    } else {
        report_exit(command);
        linger(command);
    }
}

void joined_report(struct joined *command, const struct pollfd *watched) {
    if (command->phase == JOINED_ALIVE && (!watched || watched[JOINED_LINE].revents)) hear_keeper(command);
    while (command->phase == JOINED_REPORTING && !channel_pending()) report_end(command);
}
