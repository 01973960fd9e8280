package dev.slotgate.policy.file;

import dev.slotgate.policy.PolicyProblem;
import java.util.ArrayList;
import java.util.List;

/** Collects what is wrong with one file. */
public final class Problems {
    private final List<PolicyProblem> found = new ArrayList<>();

    public void add(int line, String message) {
        found.add(new PolicyProblem(line, message));
    }

    public List<PolicyProblem> all() {
        return List.copyOf(found);
    }
}
