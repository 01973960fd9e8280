/*
 * A restriction is a mount on an inode, and the host can put another inode under its name, as editors do when they save.
 * So a call that names a restricted path is refused before the kernel sees it, and no other call begins or returns until
 * every restriction has been seen to hold.
 */
#pragma once

#include "protocol/plan.h"
#include "trace/calls.h"
#include "trace/tracee.h"

/* Once the root is built. */
void guard_open(const struct plan *plan);

/* The error that a restriction's mount would give this call, or 0 if the call touches none. */
int guard_objection(const struct call *call, const struct made_call *made);

/* Looks at every restriction. The first loss stands, even if the inode comes back. */
bool guard_holds(void);

/* Tells the launcher of that loss, if there was one. */
void guard_report(void);
