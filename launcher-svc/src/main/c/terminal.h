/* The command's pseudo-terminal, from the sandbox's own devpts, and the input that waits to go into it. */
#pragma once

#include "plan.h"

/* The launcher never has more than this on its way: see Keyboard.java. */
enum { TERMINAL_BACKLOG = 1 << 20 };

/* In place of three pipes. PID 1 writes to ours[0] and reads ours[1]; there is no ours[2]. */
void terminal_open(const struct plan *plan, int ours[3], int theirs[3]);

/* In the command's process, once it leads a session: makes its stdin the controlling terminal. */
void terminal_control(void);

/* Carries out an order for input or a resize, without waiting. False if it is neither, or there is no terminal. */
bool terminal_obey(const struct frame *order);

bool terminal_has_input(void);

/* Types as much of the waiting input as the terminal takes now. */
void terminal_feed(void);

/* Whether the launcher has yet to hear of room that was made, and the report that tells it. */
bool terminal_owes_report(void);
void terminal_report(void);
