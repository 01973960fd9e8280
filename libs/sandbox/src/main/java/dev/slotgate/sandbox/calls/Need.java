package dev.slotgate.sandbox.calls;

/** What a call needed of a path. The order is that of evidence.h. */
public enum Need {
    /** Only to reach it. */
    LOOKUP,
    ENTER,
    READ,
    EXECUTE,
    WRITE,
    /** To add its name to its folder. If it is a folder that exists and the operation is CREATE: to add a name to it. */
    CREATE,
    /** To take its name from its folder. */
    REMOVE,
    /** To be its owner, as for chmod, chown and setting explicit times. */
    OWN
}
