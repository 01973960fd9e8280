/*
 * The kernel counts processes against RLIMIT_NPROC by uid and user namespace. Under root, the command therefore gets a
 * user namespace that maps every id to itself and serves for nothing but that count.
 */
#pragma once

/* Needs root and the host's /proc. Returns a descriptor for setns, or -1 where the host allows no such namespace. */
int tally_create(void);
