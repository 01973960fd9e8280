/* A helper that stays, and forks one for each step. That costs a fraction of starting a program from a JVM. */
#pragma once

/*
 * Listens in the folder, writes one byte to stdout, and ends when stdin does. It returns only in a child, whose stdin
 * and stdout are then one connection of the launcher's.
 */
void resident_serve(const char *folder);
