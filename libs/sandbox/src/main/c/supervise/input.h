/* Input that the launcher sends while the step runs, on its way to a terminal or a pipe. */
#pragma once

#include "protocol/channel.h"

/* The launcher never has more than this unacknowledged. As BACKLOG_BYTES in StepInput.java. */
enum { INPUT_BACKLOG = 1 << 20 };

/* False if the order is none about input. */
bool input_obey(const struct frame *order);

bool input_is_waiting(void);

/* Whether the launcher has sent all, and all has been written. */
bool input_is_over(void);

/* Writes what the descriptor takes at once. False if nobody reads it any more. */
bool input_feed(int descriptor);

/* Whether some has been written that the launcher does not know of yet. */
bool input_owes_report(void);
void input_report(void);
