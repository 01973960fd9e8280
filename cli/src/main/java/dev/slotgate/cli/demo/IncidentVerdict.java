package dev.slotgate.cli.demo;

import java.util.List;

/** How one incident went. This is also its line under {@code --json}. */
record IncidentVerdict(String incident, Outcome outcome, List<String> requests, List<Check> checks) {
    enum Outcome {
        RIGHT,
        WRONG,
        NEEDS_ROOT,
        NEEDS_CURL
    }

    record Check(String claim, boolean holds) {}

    static long count(List<IncidentVerdict> verdicts, Outcome outcome) {
        return verdicts.stream().filter(verdict -> verdict.outcome == outcome).count();
    }
}
