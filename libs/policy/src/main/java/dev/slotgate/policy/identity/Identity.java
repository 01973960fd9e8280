package dev.slotgate.policy.identity;

import dev.slotgate.events.Notice;
import dev.slotgate.policy.Slot;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.NoticeCode;
import dev.slotgate.schemas.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who carries out a request. "No slot" and "the witnesses disagree" are different types, so that a disagreement can
 * never fall through to the app account.
 */
public sealed interface Identity {
    /** The user whose request it is, whichever account runs. */
    @Nullable
    String owner();

    /** What the sender should know about this choice. */
    default Optional<Notice> notice() {
        return Optional.empty();
    }

    record AsSlot(Slot slot, Witness namedBy) implements Identity {
        @Override
        public String owner() {
            return slot.user();
        }

        @Override
        public Optional<Notice> notice() {
            return namedBy instanceof Witness.Cwd cwd
                    ? Optional.of(NoticeCode.SLOT_FALLBACK.notice(
                            "only cwd names an owner, so this runs as %s, the slot of %s; set user to say so"
                                    .formatted(slot.name(), slot.user()),
                            cwd.path()))
                    : Optional.empty();
        }
    }

    record AsApp(@Nullable String owner, Reason why) implements Identity {
        @Override
        public Optional<Notice> notice() {
            return why == Reason.OUTSIDE_CANARY
                    ? Optional.of(NoticeCode.OUTSIDE_CANARY.notice(
                            owner + " is not in the policy's canary, so this runs as the app account"))
                    : Optional.empty();
        }
    }

    /** Why no slot runs. */
    enum Reason {
        REQUESTED,
        NO_OWNER,
        OWNER_HAS_NO_SLOT,
        OUTSIDE_CANARY
    }

    /** Nothing may run. */
    sealed interface Refused extends Identity {
        Refusal refusal();
    }

    /** Two witnesses name different owners. */
    record Mismatch(Witness first, Witness second) implements Refused {
        @Override
        public String owner() {
            return first.owner();
        }

        @Override
        public Refusal refusal() {
            return second.locate(Refusal.of(
                    Code.SLOT_EXPLICIT_MISMATCH,
                    first.testimony() + ", but " + second.testimony(),
                    "make user, slot, the command's run folder and cwd all belong to one user"));
        }
    }

    /** The request asks for the app account and for a slot. */
    record AppAndSlot(Witness slotNamedBy) implements Refused {
        @Override
        public String owner() {
            return slotNamedBy.owner();
        }

        @Override
        public Refusal refusal() {
            return slotNamedBy.locate(Refusal.of(
                    Code.SLOT_EXPLICIT_MISMATCH,
                    "account is app, but " + slotNamedBy.testimony(),
                    "drop account to run as the slot, or name neither a slot nor its run folder"));
        }
    }

    /** The policy does not confirm the slot that was named, or does not allow the app account. */
    record NotPermitted(@Nullable String owner, Refusal refusal) implements Refused {}
}
