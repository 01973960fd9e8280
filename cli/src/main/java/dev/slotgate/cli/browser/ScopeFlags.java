package dev.slotgate.cli.browser;

import dev.slotgate.cli.RequestFlags;
import dev.slotgate.events.Request;
import dev.slotgate.schemas.Kind;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of every request about a scope: an owner and a connection name it. */
final class ScopeFlags {
    @Option(names = "--connection", required = true, paramLabel = "NAME", description = "Which of the owner's scopes.")
    String connection = "";

    @Mixin
    RequestFlags common = new RequestFlags();

    @Option(names = "--json", description = "Print the result as JSON.")
    boolean json;

    Request.Builder request(Kind kind, CommandLine command) {
        return common.request(kind, command).setConnection(connection);
    }
}
