package dev.slotgate.sandbox;

import dev.slotgate.events.Approved;
import dev.slotgate.events.Limits;
import dev.slotgate.events.Request;
import dev.slotgate.hostfs.Links;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.policy.Policy;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A launch, a preparation or a question that the rules have approved.
 *
 * @param policy the host's own, as it was when it agreed
 * @param subject whom its result and its denials are about
 */
public record ApprovedLaunch(Request request, Approved approved, Policy policy, Subject subject, Extras extras) {
    /** Those that the request or the policy sets. */
    public Limits limits() {
        return LaunchSettings.limits(request, approved);
    }

    /**
     * What a personal run adds to the request.
     *
     * @param visible folders that are present but cannot be read
     * @param links those on the way to the grants, as the caller has spelt them
     * @param gitSettings lines of a git configuration, below the repository's own in rank
     * @param boundVariables the values of secrets that the policy binds under their variables' names
     */
    public record Extras(
            List<AbsolutePath> visible,
            List<Links.Link> links,
            String gitSettings,
            Map<String, String> boundVariables) {
        public static final Extras NONE = new Extras(List.of(), List.of(), "", Map.of());
    }

    /** This launch, with what a command or a question within it sets for itself. */
    public ApprovedLaunch joinedBy(ApprovedLaunch other) {
        Request own = other.request;
        Map<String, String> env = new HashMap<>(request.getEnv());
        env.putAll(own.getEnv());
        Request.Builder joined = Request.newBuilder(request)
                .setKind(own.getKind())
                .setId(own.getId())
                .setWithin(own.getWithin())
                .setCommand(own.getCommand())
                .setEnv(env)
                .setStdin(own.getStdin())
                .setTerminal(own.getTerminal())
                .setTimeoutSeconds(own.getTimeoutSeconds())
                .setFailOnDenial(own.getFailOnDenial())
                .setOutputs(List.of())
                .setPath(own.getPath())
                .setAccess(own.getAccess())
                .setDestination(own.getDestination());
        return new ApprovedLaunch(joined.build(), approved, policy, other.subject, extras);
    }
}
