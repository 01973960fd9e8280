package dev.slotgate.sandbox.helper;

import dev.slotgate.sandbox.mounts.MountLayout;
import java.util.List;

/** The namespaces of a step, and the first nodes of its root. Most steps agree on it, so it can be built ahead. */
record SandboxBase(boolean hostNetwork, List<MountLayout.Node> nodes) {}
