package dev.slotgate.sandbox;

import dev.slotgate.policy.PolicySource;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How launches get their way out.
 *
 * @param folder where egress-svc has its socket, if this host has the service
 * @param policy what running steps are held to as it changes
 */
public record EgressService(Optional<Path> folder, PolicySource policy) {}
