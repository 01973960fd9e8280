package dev.slotgate.sandbox.calls;

import org.jspecify.annotations.Nullable;

/** What a failed call was aimed at. */
public sealed interface Target {
    /**
     * A path, as it stood in the step's own view when the call returned.
     *
     * @param written as the program passed it. Empty for a call by descriptor, and if the program's memory could not be
     *     read, in which case {@code resolved} is the root.
     * @param resolved through the working folder, descriptors and links; lexical from the first missing name on
     * @param missing how many trailing names of {@code resolved} do not exist
     * @param onHost whether the deepest inode that exists is the host's, and not one of the sandbox's own making
     */
    record File(
            String written,
            RawPath resolved,
            Need need,
            int missing,
            boolean onHost,
            @Nullable Barrier barrier) implements Target {}

    /** An IPv4 or IPv6 peer. The text is the address alone, without port or brackets. */
    record Address(String text, int port, boolean loopback) implements Target {}

    /** A system call that is refused whatever its target. */
    record SystemCall(String name, Reason reason) implements Target {
        /** In the order of refusals.h. */
        public enum Reason {
            SANDBOXING,
            DEBUGGING,
            SHARED_KERNEL,
            PROGRAM_OF_32_BITS
        }
    }

    /** A Unix socket without a path. The name lacks its leading NUL. */
    record AbstractSocket(String name) implements Target {}
}
