package dev.slotgate.policy;

/** Where a service gets the policy from. Ask once for each request, so that one policy decides all of it. */
@FunctionalInterface
public interface PolicySource {
    /** Cheap, and safe from any thread. */
    PolicyState current();
}
