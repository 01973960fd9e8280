package dev.slotgate.schemas;

/** How a browser is driven. Only headless scopes count against a host's capacity. */
public enum Transport implements Keyword {
    EXTENSION,
    HEADLESS
}
