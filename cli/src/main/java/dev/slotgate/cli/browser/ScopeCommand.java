package dev.slotgate.cli.browser;

import picocli.CommandLine.Command;

@Command(
        name = "scope",
        description = "Open or close the folder of a browser connection.",
        subcommands = {OpenCommand.class, CloseCommand.class},
        footer = {"%nExample:", "  slotgate scope open --user alice --connection tab-1 --transport headless"})
public final class ScopeCommand {}
