/* A helper that stays, and forks a PID 1 for each step. That costs a fraction of starting a program from a JVM. */
#pragma once

#include "setup/namespaces.h"

/* Listens in the folder, writes one byte to stdout, and returns when stdin ends. Its steps go on without it. */
void resident_serve(const char *folder, struct owner owner);
