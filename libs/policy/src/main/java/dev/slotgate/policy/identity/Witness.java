package dev.slotgate.policy.identity;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Refusal;

/** A part of a request that names an owner. */
public sealed interface Witness {
    String owner();

    /** What it says, as a clause of a message. */
    String testimony();

    /** Adds this witness's path to a refusal, if it is one. */
    default Refusal locate(Refusal refusal) {
        return refusal;
    }

    record UserField(String owner) implements Witness {
        @Override
        public String testimony() {
            return "user is " + owner;
        }
    }

    record SlotField(String owner, String slot) implements Witness {
        @Override
        public String testimony() {
            return "slot is " + slot + " (" + owner + "'s)";
        }
    }

    /** A path in a slot's run folder, found in the command. */
    record Script(String owner, String slot, String written, AbsolutePath path) implements Witness {
        @Override
        public String testimony() {
            return "the command names " + path + " of " + slot + " (" + owner + "'s)";
        }

        @Override
        public Refusal locate(Refusal refusal) {
            return refusal.at(written, path);
        }
    }

    record Cwd(String owner, String written, AbsolutePath path) implements Witness {
        @Override
        public String testimony() {
            return "cwd " + path + " is " + owner + "'s";
        }

        @Override
        public Refusal locate(Refusal refusal) {
            return refusal.at(written, path);
        }
    }
}
