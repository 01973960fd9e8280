package dev.slotgate.schemas;

/** What a request asks for. */
public enum Kind implements Keyword {
    LAUNCH,
    PREPARE,
    EXPLAIN,
    CANCEL,
    OPEN_SCOPE,
    CLOSE_SCOPE,
    PUBLISH;

    /** Whether artifact-svc answers it. The launcher answers all else. */
    public boolean concernsBrowserScopes() {
        return this == OPEN_SCOPE || this == CLOSE_SCOPE || this == PUBLISH;
    }
}
