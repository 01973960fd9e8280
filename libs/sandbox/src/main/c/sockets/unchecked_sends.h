/*
 * A send that PID 1 has let go on looks up its descriptor a moment later. If the step got its first Unix datagram socket in
 * that moment, the send would use it unchecked. So that socket is made only when every such moment has passed.
 */
#pragma once

#include <sys/types.h>

void unchecked_sends_note(pid_t thread);

/* For a thread that is in another call now. */
void unchecked_sends_forget(pid_t thread);

/* Returns 0 once every noted thread has been seen asleep or gone, or has run for far longer than that moment takes. */
int unchecked_sends_await(void);
