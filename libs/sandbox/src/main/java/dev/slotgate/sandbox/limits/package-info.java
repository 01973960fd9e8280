/** Gives each step a cgroup, where the host has one to give, and shares the host's memory among them. */
@NullMarked
package dev.slotgate.sandbox.limits;

import org.jspecify.annotations.NullMarked;
