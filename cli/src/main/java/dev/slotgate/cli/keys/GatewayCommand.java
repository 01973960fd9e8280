package dev.slotgate.cli.keys;

import dev.slotgate.cli.ExitCode;
import dev.slotgate.cli.Fault;
import dev.slotgate.client.SlotgateHome;
import dev.slotgate.keys.GatewayToken;
import dev.slotgate.policy.Names;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.Text;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "gateway",
        description =
                "Manage the tokens of the HTTP gateway. A new one works at once, and a revoked one ends within 2 s.%n",
        subcommands = {GatewayCommand.AddToken.class, GatewayCommand.ListTokens.class, GatewayCommand.RevokeToken.class
        },
        footer = {"%nExample:", "  slotgate gateway add ci --user alice"})
public final class GatewayCommand {
    static final class TokenFolder {
        private static final String VARIABLE = "SLOTGATE_GATEWAY_TOKENS";

        @Option(
                names = "--folder",
                paramLabel = "DIR",
                description = "Where the tokens' hashes are. Default: " + VARIABLE + ", else the instance's.")
        @Nullable
        Path named;

        Path path() {
            String variable = System.getenv().getOrDefault(VARIABLE, "");
            return named != null
                    ? named
                    : variable.isEmpty() ? SlotgateHome.locate().gatewayTokens() : Path.of(variable);
        }
    }

    @Command(
            name = "add",
            description = "Print a new token. Only its hash is kept.%n",
            footer = {"%nExample:", "  slotgate gateway add ci --user alice --user bob"})
    static final class AddToken implements Callable<Integer> {
        @Spec
        CommandSpec spec = CommandSpec.create();

        @Mixin
        TokenFolder folder = new TokenFolder();

        @Parameters(paramLabel = "NAME", description = "What the audit trail calls it.")
        String name = "";

        @Option(names = "--user", arity = "1..*", paramLabel = "USER", description = "A user whom it acts for.")
        List<String> users = new ArrayList<>();

        @Option(names = "--any-user", description = "Let it act for every user.")
        boolean anyUser;

        @Option(names = "--json", description = "Print it as a JSON object.")
        boolean json;

        @Override
        public Integer call() throws IOException {
            CommandLine cli = spec.commandLine();
            if (!GatewayToken.isName(name)) {
                throw new ParameterException(cli, "a token's name has " + GatewayToken.NAME_RULE);
            }
            if (users.isEmpty() != anyUser) {
                throw new ParameterException(cli, "give either --user or --any-user");
            }
            for (String user : users) {
                if (!Names.isFileName(user) || !user.equals(user.strip()) || user.contains(",")) {
                    throw new ParameterException(
                            cli, "\"" + user + "\" is not one user's name: repeat --user for each");
                }
            }
            try {
                String secret = GatewayToken.create(
                        folder.path(), name, users.stream().distinct().toList());
                cli.getOut().println(json ? EventJson.of(Map.of("name", name, "token", secret)) : secret);
            } catch (FileAlreadyExistsException e) {
                throw new Fault("there is a token " + name + " already: revoke it, or choose another name");
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "list",
            description = "List the tokens' names and users.%n",
            footer = {"%nExample:", "  slotgate gateway list"})
    static final class ListTokens implements Callable<Integer> {
        record Row(String name, List<String> users, boolean anyUser) {}

        @Spec
        CommandSpec spec = CommandSpec.create();

        @Mixin
        TokenFolder folder = new TokenFolder();

        @Option(names = "--json", description = "Print one JSON object a line.")
        boolean json;

        @Override
        public Integer call() throws IOException {
            for (String name : GatewayToken.namesIn(folder.path())) {
                GatewayToken token = GatewayToken.read(folder.path(), name);
                String users = token.isForAnyUser() ? "(any user)" : String.join(" ", token.users());
                spec.commandLine()
                        .getOut()
                        .println(
                                json
                                        ? EventJson.of(new Row(name, token.users(), token.isForAnyUser()))
                                        : Text.printable("%-24s %s".formatted(name, users)));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "revoke",
            description = "End a token, and its open calls. The launches that it sent go on.%n",
            footer = {"%nExample:", "  slotgate gateway revoke ci"})
    static final class RevokeToken implements Callable<Integer> {
        @Mixin
        TokenFolder folder = new TokenFolder();

        @Parameters(paramLabel = "NAME", description = "The token's name.")
        String name = "";

        @Override
        public Integer call() throws IOException {
            if (!GatewayToken.revoke(folder.path(), name)) {
                throw new Fault("there is no token \"" + name + "\" in " + folder.path());
            }
            return ExitCode.OK;
        }
    }
}
