/* The pseudo-terminal of a command that has asked for one. */
#pragma once

#include "protocol/plan.h"

struct terminal {
    int device;         /* Kept open, so that the terminal stays usable while no process has it; -1 if there is none. */
    size_t line;        /* The most that the kernel's line editor can be holding. */
    int64_t typed, busy; /* When input was last written, and last seen unread. */
    bool after_key;
};

/* Opens it in the step's own /dev/pts. Returns its master, or -1. */
int terminal_open(struct terminal *terminal, const struct account *account, struct window size);

/* For the command's process, once it leads a session. */
void terminal_control(void);

void terminal_resize(int master, struct window size);

/* Milliseconds until it is worth asking again, or 0 if the next input may be typed now. */
int terminal_delay(struct terminal *terminal, int master, bool is_key);

/* As write. */
ssize_t terminal_type(struct terminal *terminal, int master, const unsigned char *bytes, size_t length, bool is_key);
