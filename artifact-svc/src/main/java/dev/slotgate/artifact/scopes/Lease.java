package dev.slotgate.artifact.scopes;

import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Transport;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** A scope's right to its folder. It holds the whole path, so that it can end while the policy is broken or changed. */
record Lease(AbsolutePath dir, Transport transport, Instant expires) {
    String name() {
        return dir.name();
    }

    boolean hasExpired(Instant now) {
        return !now.isBefore(expires);
    }

    /** The path comes last, because it may hold any character. */
    String format() {
        return expires + " " + transport.word() + " " + dir;
    }

    static Optional<Lease> parse(String text) {
        String[] fields = text.split(" ", 3);
        try {
            return fields.length < 3
                    ? Optional.empty()
                    : Optional.of(new Lease(
                            AbsolutePath.of(fields[2]),
                            Keyword.of(Transport.class, fields[1]),
                            Instant.parse(fields[0])));
        } catch (IllegalArgumentException | DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
