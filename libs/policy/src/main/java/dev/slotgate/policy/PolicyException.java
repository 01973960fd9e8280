package dev.slotgate.policy;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A policy file that must not be used. The message lists the problems, one a line, each with the file's name. */
public final class PolicyException extends Exception {
    private static final long serialVersionUID = 1;

    /** The message travels in refusals, so it stays small however wrong the file is. */
    private static final int MAX_LISTED = 50;

    private final transient List<PolicyProblem> problems;

    private PolicyException(String message, List<PolicyProblem> problems) {
        super(message);
        this.problems = problems;
    }

    static PolicyException of(Path file, List<PolicyProblem> found) {
        List<PolicyProblem> problems = found.stream()
                .distinct()
                .sorted(Comparator.comparingInt(PolicyProblem::line))
                .toList();
        String listed = problems.stream()
                .limit(MAX_LISTED)
                .map(problem ->
                        file + (problem.line() > 0 ? ", line " + problem.line() : "") + ": " + problem.message())
                .collect(Collectors.joining("\n"));
        int more = problems.size() - MAX_LISTED;
        return new PolicyException(more > 0 ? listed + "\n" + file + ": and " + more + " more" : listed, problems);
    }

    /** All of them, in the order of their lines. */
    public List<PolicyProblem> problems() {
        return problems;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
