package dev.slotgate.policy.reading;

import java.util.List;

/** What a request file says, in either syntax. A scalar keeps its spelling, so that the name 007 stays 007. */
sealed interface RequestValue {
    /** Far deeper than any request, and far shallower than the stack. */
    int MAX_DEPTH = 32;

    /** Text is also a number or a truth value, where its field wants one. */
    enum Type {
        TEXT,
        NUMBER,
        BOOLEAN,
        NULL
    }

    record Scalar(Type type, String text) implements RequestValue {}

    record Sequence(List<RequestValue> items) implements RequestValue {}

    /** Repeated names are kept, for the reader to refuse. */
    record Mapping(List<Field> fields) implements RequestValue {}

    record Field(String name, int line, RequestValue value) {}
}
