package dev.slotgate.cli.policy;

import picocli.CommandLine.Command;

@Command(
        name = "policy",
        description = "Work with a policy file.",
        subcommands = CheckCommand.class,
        footer = {"%nExample:", "  slotgate policy check policy.yaml"})
public final class PolicyCommand {}
