/* An exec fails with the same errno whether the kernel could not run the file or what the file names to run it. */
#pragma once

#include <sys/types.h>

#include "trace/evidence.h"

/* If the file itself can be executed but a script's interpreter or an ELF loader cannot, makes that the target. */
void interpreter_blame(pid_t thread, struct file_target *target);
