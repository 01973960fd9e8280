package dev.slotgate.launcher.sandbox;

/** What a helper must know to make its namespaces. Most steps agree on it, so that work can be done ahead. */
record Opening(boolean hostNetwork, boolean countsProcesses) {
    static final Opening USUAL = new Opening(false, true);

    static Opening of(Step step) {
        return new Opening(step.hostNetwork(), step.limits().processes() > 0);
    }
}
