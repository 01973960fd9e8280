package dev.slotgate.launcher.sandbox;

import java.util.List;

/** The namespaces of a step, and the first nodes of its root. Most steps agree on it, so it can be built ahead. */
record Opening(boolean hostNetwork, List<Layout.Node> nodes) {}
