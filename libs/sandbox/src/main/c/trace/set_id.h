/*
 * A setuid or setgid program that a step left behind would lend its account to whoever ran it on the host. Folders need
 * the setgid bit, and a filter cannot tell a folder from a file. So PID 1 makes each chmod that asks for either bit, on an
 * inode that it holds, and leaves the bits out unless that is a folder.
 */
#pragma once

#include "trace/calls.h"
#include "trace/tracee.h"

enum { SET_ID_BITS = 06000 };

bool set_id_is_asked(const struct call *call, const struct made_call *made);

/* Returns 0 or an errno. */
int set_id_chmod(const struct call *call, const struct made_call *made);
