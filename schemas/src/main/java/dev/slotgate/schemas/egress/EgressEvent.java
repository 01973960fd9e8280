package dev.slotgate.schemas.egress;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Map;

/** What egress-svc reports. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(EgressEvent.Opened.class),
    @JsonSubTypes.Type(EgressEvent.Rejected.class),
    @JsonSubTypes.Type(EgressEvent.Unreachable.class),
    @JsonSubTypes.Type(EgressEvent.Totals.class),
    @JsonSubTypes.Type(EgressEvent.Finished.class),
    @JsonSubTypes.Type(EgressEvent.Status.class)
})
public sealed interface EgressEvent {
    /** If the step has bound secrets, the authority, in PEM, signs the certificates that it is shown. */
    record Opened(String token, String authority) implements EgressEvent {}

    /** Why a connection was refused or cut. Each says what its detail is. */
    enum Reason {
        LEFT_POLICY,
        /** The address. */
        ADDRESS,
        /** The name that the step sent in TLS or HTTP. */
        OTHER_NAME,
        /** What was wrong. */
        MALFORMED,
        /** What was wrong with the certificate. */
        UNTRUSTED,
        /** The response's encoding. */
        UNMASKABLE,
        /** The limit. */
        TOO_MANY
    }

    record Rejected(String host, int port, Reason reason, String detail, long count) implements EgressEvent {}

    /** Nothing was denied, but the network beyond the host failed. */
    record Unreachable(String destination, String cause) implements EgressEvent {}

    record Total(String destination, long count, long bytesSent, long bytesReceived) {}

    /** Replaces the last. */
    record Totals(List<Total> destinations) implements EgressEvent {}

    /** Nothing more is to come of a {@code Check}, a {@code Flush} or a {@code Finish}. */
    record Finished() implements EgressEvent {}

    /** A metric whose name ends in {@code .total} only grows. */
    record Status(String version, Map<String, Long> metrics) implements EgressEvent {}
}
