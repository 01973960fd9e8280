package dev.slotgate.sandbox.denials;

import dev.slotgate.events.Remedy;
import org.jspecify.annotations.Nullable;

/**
 * What to do about a denial.
 *
 * @param words for people. A command, if there is one, comes last, so that nothing is glued to it.
 */
record Advice(String words, @Nullable Remedy remedy) {
    static Advice of(String words) {
        return new Advice(words, null);
    }

    static Advice add(String field, String value, String words) {
        return new Advice(words, new Remedy(field, value, null));
    }

    static Advice onTheHost(String command) {
        return new Advice("on the host, run: " + command, new Remedy(null, null, command));
    }

    Advice after(String preface) {
        return new Advice(preface + words, remedy);
    }

    /** The remedy stays this one's. */
    Advice andThen(Advice next) {
        return new Advice(words + ", and " + next.words, remedy);
    }
}
