/** File access by descriptor: the inode that was checked is the one that is changed. */
@NullMarked
package dev.slotgate.hostfs;

import org.jspecify.annotations.NullMarked;
