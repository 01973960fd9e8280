package dev.slotgate.sandbox.calls;

import org.jspecify.annotations.Nullable;

/**
 * A system call of a step that the kernel refused. It is evidence, and says nothing of the cause.
 *
 * @param errno by name
 * @param program the path of the caller's executable, or empty if the caller keeps that from the tracer
 * @param other the new name of a rename or link
 * @param count how many such calls there were since the last batch
 */
public record FailedCall(
        Operation operation,
        String errno,
        String program,
        Target target,
        @Nullable Target other,
        long count) {}
