/* All the commands that have joined the step, as PID 1's event loop sees them. */
#pragma once

#include <netinet/in.h>

#include "session/joined.h"

/* Running, or lingering. The launcher runs far fewer at once. */
enum { MOST_JOINED = 1024 };

/* Where the first command is on a terminal, nothing that the others leave behind may write on it. */
void session_open(const struct plan *plan, int spawner, bool keeps_late_output);

/* For an order about any command but the first. */
void session_obey(const struct frame *order);

/* Fills in what to poll and returns how many that is. It lowers the timeout, in milliseconds or -1, as needed. */
unsigned session_watch(struct pollfd *watched, int *timeout);

/* Each takes what was polled. They come before any order is obeyed. */
void session_feed(const struct pollfd *watched);
void session_report(const struct pollfd *watched);

bool session_has_live_commands(void);

/* The step is ending, and nothing more may join. Unless it is being terminated, the commands are killed. */
void session_close(bool terminated);

/* Once no process of the step is left: reports all that remains. */
void session_finish(void);

/* The live command that a thread belongs to, or NULL for the first. */
struct joined *session_command_of(pid_t thread);

/* The number of the command that holds a datagram port. */
uint32_t session_command_on_port(in_port_t port);
