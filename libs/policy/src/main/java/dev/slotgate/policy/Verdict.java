package dev.slotgate.policy;

import dev.slotgate.events.Approved;
import dev.slotgate.schemas.Refusal;
import org.jspecify.annotations.Nullable;

/** What the rules make of a request. */
public sealed interface Verdict {
    record Allow(Approved approved) implements Verdict {}

    /** {@code owner} is the user whose request it is, as far as that was known when it was refused. */
    record Refuse(Refusal refusal, @Nullable String owner) implements Verdict {}
}
