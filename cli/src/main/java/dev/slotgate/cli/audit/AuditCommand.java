package dev.slotgate.cli.audit;

import picocli.CommandLine.Command;

@Command(
        name = "audit",
        description = "Search the audit trail.",
        subcommands = {
            DenialsCommand.class,
            RequestsCommand.class,
            TraceCommand.class,
            SuggestCommand.class,
            WhatIfCommand.class,
            ReplayCommand.class,
            RebuildCommand.class
        },
        footer = {"%nExample:", "  slotgate audit denials --user alice --since 2h"})
public final class AuditCommand {}
