#include "session/session.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "session/ancestry.h"
#include "supervise/clock.h"

static const struct plan *step;
static int spawner = -1;
static bool relays_late_output, is_closed;
static struct joined *commands;
static unsigned count, turn;

#define EACH(command) for (struct joined *command = commands; command < commands + count; command++)

void session_open(const struct plan *plan, int spawner_socket, bool keeps_late_output) {
    step = plan;
    spawner = spawner_socket;
    relays_late_output = keeps_late_output;
}

/* With no place left, the output of a background job is closed, as it would be under a shell that has exited. */
static struct joined *free_place(void) {
    if (!commands && !(commands = calloc(MOST_JOINED, sizeof *commands))) fail("allocate the commands", NULL);
    if (count < MOST_JOINED) return &commands[count++];
    EACH(command) {
        if (command->phase != JOINED_LINGERING) continue;
        streams_close(&command->streams);
        return command;
    }
    errno = EPROTO;
    fail("take so many commands", NULL);
}

void session_obey(const struct frame *order) {
    if (order->type == ORDER_JOIN) {
        /* The launcher takes the step's end for the answer to those that come too late. */
        if (!is_closed) joined_start(free_place(), step, order, spawner);
        return;
    }
    EACH(command) {
        if (command->streams.command != order->command) continue;
        if (order->type == ORDER_TERMINATE) {
            if (!command->kill_at) joined_end(command, step->grace_millis);
        } else {
            streams_obey(&command->streams, order);
        }
    }
}

static bool is_over(const struct joined *command) {
    const int *ours = command->streams.ours;
    return command->phase == JOINED_LINGERING && ours[STDOUT_FILENO] < 0 && ours[STDERR_FILENO] < 0;
}

unsigned session_watch(struct pollfd *watched, int *timeout) {
    for (unsigned i = 0; i < count;) {
        if (is_over(&commands[i])) {
            commands[i] = commands[--count];
        } else {
            *timeout = clock_sooner(*timeout, joined_watch(&commands[i], watched + i * JOINED_WATCHED));
            i++;
        }
    }
    return count * JOINED_WATCHED;
}

void session_feed(const struct pollfd *watched) {
    for (unsigned i = 0; i < count; i++) {
        if (watched[i * JOINED_WATCHED + STDIN_FILENO].revents) streams_feed(&commands[i].streams);
    }
}

/* Late output becomes the step's own and goes to Kafka, where nothing of a terminal may. */
static bool relay(struct joined *command, int number) {
    bool is_dropped = command->phase == JOINED_LINGERING && (!relays_late_output || command->streams.began_on_terminal);
    return is_dropped ? streams_drop(&command->streams, number) : streams_relay(&command->streams, number);
}

static void report(struct joined *command, const struct pollfd *watched) {
    joined_report(command, watched);
    if (!channel_pending()) streams_acknowledge(&command->streams);
    for (unsigned i = 0; i < 2 && !channel_pending(); i++) {
        int number = STDOUT_FILENO + (int)((turn / count + i) % 2);
        if (watched[number].revents) relay(command, number);
    }
}

/* Commands take turns to go first, and so do the two streams of each. */
void session_report(const struct pollfd *watched) {
    turn++;
    for (unsigned i = 0; i < count && !channel_pending(); i++) {
        unsigned place = (turn + i) % count;
        report(&commands[place], watched + place * JOINED_WATCHED);
    }
}

bool session_has_live_commands(void) {
    EACH(command) {
        if (command->phase == JOINED_ALIVE) return true;
    }
    return false;
}

void session_close(bool terminated) {
    if (is_closed) return;
    is_closed = true;
    close(spawner);
    EACH(command) {
        if (command->phase != JOINED_ALIVE) continue;
        command->step = terminated ? STEP_IS_TERMINATED : STEP_IS_KILLED;
        if (!terminated || !command->keeper) joined_end(command, 0);
    }
}

void session_finish(void) {
    EACH(command) {
        while (command->phase != JOINED_LINGERING) {
            channel_flush();
            joined_report(command, NULL);
        }
        while (relay(command, STDOUT_FILENO) || relay(command, STDERR_FILENO)) continue;
    }
}

struct joined *session_command_of(pid_t thread) {
    pid_t eldest = session_has_live_commands() ? ancestry_eldest(thread) : 0;
    EACH(command) {
        if (eldest && command->phase == JOINED_ALIVE && command->keeper == eldest) return command;
    }
    return NULL;
}

uint32_t session_command_on_port(in_port_t port) {
    const struct joined *command = session_has_live_commands() ? session_command_of(ancestry_holder_of_port(port)) : NULL;
    return command ? command->streams.command : FIRST_COMMAND;
}
