#pragma once

#include "protocol/plan.h"

/* For a command's process, after its change of uid: before it, an account at its limit would have its exec refused. */
void rlimits_apply(const struct limits *limits, bool as_root);
