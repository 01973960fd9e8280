package dev.slotgate.schemas;

/** Which of a step's calls are watched for denials. */
public enum TraceMode implements Keyword {
    FULL,
    /** All but the stat and access calls. */
    OPENS,
    OFF
}
