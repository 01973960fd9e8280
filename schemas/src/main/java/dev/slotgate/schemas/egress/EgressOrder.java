package dev.slotgate.schemas.egress;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What egress-svc is told. A connection to it serves one step, which loses the network when that connection ends. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(EgressOrder.Open.class),
    @JsonSubTypes.Type(EgressOrder.Update.class),
    @JsonSubTypes.Type(EgressOrder.Name.class),
    @JsonSubTypes.Type(EgressOrder.Check.class),
    @JsonSubTypes.Type(EgressOrder.Flush.class),
    @JsonSubTypes.Type(EgressOrder.Finish.class),
    @JsonSubTypes.Type(EgressOrder.Listeners.class),
    @JsonSubTypes.Type(EgressOrder.Ping.class)
})
public sealed interface EgressOrder {
    /** Comes first, and is answered with {@link EgressEvent.Opened}. */
    record Open(StepRules rules) implements EgressOrder {}

    /** The policy has changed. Connections that it would not allow are cut. */
    record Update(StepRules rules) implements EgressOrder {}

    /** The step has been told that the host has this address. */
    record Name(String address, String host) implements EgressOrder {}

    /** Asks for the refusal that a connection would meet, if any, and makes none. */
    record Check(EgressDestination destination) implements EgressOrder {}

    /** Asks for all that has yet to be reported, and then {@link EgressEvent.Finished}. */
    record Flush() implements EgressOrder {}

    /** The step has ended. What it sent is delivered, and then {@link EgressEvent.Finished} follows. */
    record Finish() implements EgressOrder {}

    /** From a step's PID 1, on a connection of its own. It gets one byte back, and then sends only listening sockets. */
    record Listeners(String token) implements EgressOrder {}

    /** Is answered with {@link EgressEvent.Status}. */
    record Ping() implements EgressOrder {}
}
