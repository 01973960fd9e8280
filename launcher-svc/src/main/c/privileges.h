#pragma once

#include "plan.h"

/* Becomes the account for good: no capability is left, and no exec brings one back, not even for uid 0. */
void privileges_become(const struct account *account, bool as_root);

/* Leaves PID 1 only what it needs to end and trace the step, and closes its memory and descriptors to the step. */
void privileges_keep_for_supervision(bool traced);
