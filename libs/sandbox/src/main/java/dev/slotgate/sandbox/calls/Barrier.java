package dev.slotgate.sandbox.calls;

import dev.slotgate.events.BlockedAt;

/**
 * The first inode of the host's whose owner and mode denied the account a call's need, whatever errno the call got.
 *
 * @param onTheWay whether it is a folder that could not be passed, rather than the target or the folder that it changes
 */
public record Barrier(BlockedAt inode, boolean onTheWay) {}
