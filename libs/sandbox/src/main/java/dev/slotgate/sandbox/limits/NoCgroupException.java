package dev.slotgate.sandbox.limits;

/** Why this process has no cgroup that it may manage. */
final class NoCgroupException extends Exception {
    private static final long serialVersionUID = 1;

    private final String fix;

    NoCgroupException(String obstacle, String fix) {
        super(obstacle);
        this.fix = fix;
    }

    String fix() {
        return fix;
    }
}
