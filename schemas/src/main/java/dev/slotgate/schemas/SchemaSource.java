package dev.slotgate.schemas;

import java.util.Optional;
import org.apache.avro.Schema;

/** Finds the schema that another version of Slotgate, or another client, wrote an event with. */
@FunctionalInterface
public interface SchemaSource {
    /** Knows no schema, so that only this version's events can be read. */
    SchemaSource NONE = fingerprint -> Optional.empty();

    /** Empty only if nobody has published that schema. A source that cannot tell throws instead. */
    Optional<Schema> find(long fingerprint);
}
