/*
 * Whether to keep asking for a traced thread's next stop, or to sleep. Stops come in quick runs, and waking a sleeping
 * processor costs more than the stop itself. But where the two share a processor, asking only keeps the thread waiting:
 * it is in another session, to which a yield need not give way. So asking in vain is followed by a rest.
 */
#pragma once

#include <stdbool.h>

/* To be called when a stopped thread has been resumed. */
void spin_note_stop(void);

/* To be called when no thread has news. True if it is worth asking again at once. */
bool spin_once_more(void);
