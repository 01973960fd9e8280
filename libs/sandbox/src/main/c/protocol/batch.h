/* The failed calls that the launcher has yet to hear of: one report's worth, with repeats merged. */
#pragma once

#include "trace/evidence.h"

/* Must not be called while the batch is full. */
void batch_add(uint32_t command, const struct evidence *evidence);

/* Nothing more can be added until it has been sent. */
bool batch_is_full(void);

/* Milliseconds until it should be sent, or -1 if it is empty. */
int batch_due_in(void);

/* Afterwards it may still hold the one call that did not fit. */
void batch_send(void);
