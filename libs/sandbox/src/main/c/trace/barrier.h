/* Finds the inode of the host's whose owner and mode deny the account. A place keeps the first that is found. */
#pragma once

#include "protocol/plan.h"
#include "trace/evidence.h"

void barrier_open(const struct account *account, bool as_root);

/* False in a user namespace, where all owners but the account look alike. */
bool barrier_knows_owners(void);

/* The place is a folder in which a name is about to be looked up. */
void barrier_check_passage(struct place *place);

/* `access` is of R_OK, W_OK and X_OK. Like those below, it passes a place that does not exist. */
void barrier_check_access(struct place *place, int access);

void barrier_check_owner(struct place *place);

/* Setting the times to now is open to the owner and to writers. */
void barrier_check_touch(struct place *place);

/* The place is the source of a hard link. */
void barrier_check_link(struct place *place);

/* The place's name is to be added, replaced or removed. */
void barrier_check_name(struct place *place);
