/*
 * A socket between PID 1 and a command's process. The process waits at it until PID 1 is ready, and keeps its end open for as long
 * as it runs the helper's own code.
 */
#pragma once

#include <stdbool.h>

void gate_open(int gate);

/* For the process. It exits if PID 1 closes the gate instead. */
void gate_await(int gate);

/* Whether the process has closed its end, by exec or by hand. Then PID 1's is closed too, and becomes -1. */
bool gate_is_passed(int *gate);
