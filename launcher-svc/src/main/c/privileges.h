#pragma once

#include "plan.h"

/* Sees that no exec brings a capability back, not even for uid 0. It needs one, so it comes before the change of uid. */
void privileges_seal(void);

/* Becomes the account for good, with no capability left. */
void privileges_become(const struct account *account, bool as_root);

/* Leaves PID 1 only what it needs to end and trace the step, and closes its memory and descriptors to the step. */
void privileges_keep_for_supervision(bool traced);
