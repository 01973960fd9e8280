package dev.slotgate.client.hosts;

import dev.slotgate.events.Heartbeat;
import java.time.Duration;

/**
 * One service of one host, by its newest heartbeat.
 *
 * @param age by the host's clock against the reader's, and never negative
 * @param silent it has missed three heartbeats
 * @param policyDiffers the services that are not silent disagree on the policy, and this one is not in the largest group
 */
public record HostService(Heartbeat heartbeat, Duration age, boolean silent, boolean policyDiffers) {}
