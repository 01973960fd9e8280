package dev.slotgate.schemas;

/** What a grant allows. Write includes read. */
public enum Access implements Keyword {
    READ,
    WRITE
}
