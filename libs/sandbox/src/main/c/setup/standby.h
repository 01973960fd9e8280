/*
 * A sandbox that is made ahead holds a copy of the host's mounts. It may serve a step only while that copy is true:
 * else a grant could show what a later mount has covered, and a filesystem that the host has unmounted would stay busy.
 */
#pragma once

/* To be called before the mounts are copied. */
int standby_watch_mounts(void);

/* Returns when an order has come. Fails as soon as the host's mounts have changed. */
void standby_await_order(int watch);
