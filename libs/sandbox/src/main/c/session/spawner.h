/*
 * Starts the commands that join a running step. Only a fork shares a process's Landlock domain, which commands need in order to
 * signal and inspect one another. So the first command's process forks a spawner once it is confined and has become the account.
 *
 *   PID 1 -- the first command
 *         -- the spawner
 *         -- a keeper -- a command that has joined
 *
 * The spawner has no right that the step lacks. A step that kills it can be joined no more.
 */
#pragma once

#include "protocol/plan.h"

/* What comes with each request on the spawner's socket, and the numbers that a keeper has them under. */
enum { SPAWN_GATE = 3, SPAWN_LINE = REPORT_FD, SPAWN_ORDER, SPAWN_DESCRIPTORS };

/* Returns once the spawner has let go of every descriptor but that socket. */
void spawner_fork(const struct plan *plan, int socket, bool as_root);

/* For PID 1. Never blocks. */
bool spawner_ask(int socket, const int descriptors[SPAWN_DESCRIPTORS]);
