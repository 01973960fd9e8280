#pragma once

#include "protocol/plan.h"

/* Sees that no exec brings a capability back, not even for uid 0. It needs one, so it comes before the change of uid. */
void privileges_seal(void);

/* Becomes the account for good, with no capability left. */
void privileges_become(const struct account *account, bool as_root);

/* For root: lets a later fork call privileges_become_saved, though it has no capability to change its ids. */
void privileges_save_account(const struct account *account);

/* For a fork of PID 1: becomes the account for good, with no capability left. False if it could not. */
bool privileges_become_saved(const struct account *account);

/* For root: changes whose files the process may use, and nothing else. */
void privileges_use_files_as_nobody(void);
void privileges_use_files_as_root(void);

/*
 * Leaves PID 1 only what it needs to end and trace the step, and closes its memory and descriptors to the step. It may
 * change no file that the account may not.
 */
void privileges_keep_for_supervision(const struct account *account, bool as_root, bool has_egress);
