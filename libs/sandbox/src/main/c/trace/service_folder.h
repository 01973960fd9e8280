/*
 * A slot works in folders that the service owns, and only an owner may set a folder's mode or times. tar, cp -a and their like
 * do that to the folder that they fill, and fail if they cannot. So there, such a call succeeds and changes nothing.
 */
#pragma once

#include "protocol/plan.h"
#include "trace/calls.h"
#include "trace/tracee.h"

void service_folder_open(const struct plan *plan);

/* Whether only an owner could make the call, and its target is a folder of the service's that the step may write. */
bool service_folder_is_target(const struct call *call, const struct made_call *made);
