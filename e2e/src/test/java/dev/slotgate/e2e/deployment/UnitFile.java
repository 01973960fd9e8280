package dev.slotgate.e2e.deployment;

import dev.slotgate.e2e.harness.Checkout;
import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Starts a host service as its unit says: the command, environment files, state folder and umask, and as root the user
 * and capabilities too. The options that only systemd can carry out are not applied.
 */
final class UnitFile {
    static final Path FOLDER = Checkout.ROOT.resolve("deploy/systemd");

    private final List<String> lines;

    UnitFile(String service) throws IOException {
        lines = Files.readAllLines(FOLDER.resolve("slotgate-" + service + ".service"));
    }

    /** {@code blanks} has what an operator fills in. */
    Command command(Layout layout, Map<String, String> blanks) throws IOException {
        Owner user = words("User").isEmpty() ? Owner.CALLER : Owner.SERVICE;
        Tree.folder(layout.path("/var/lib/" + one("StateDirectory")), user, one("StateDirectoryMode"));
        Command command = Command.of(
                        words("ExecStart").stream().map(layout::onHost).toArray())
                .in(Path.of("/"));
        for (String file : words("EnvironmentFile")) {
            for (String line : Files.readAllLines(FOLDER.resolve(Path.of(file).getFileName()))) {
                if (!line.isBlank() && !line.startsWith("#")) {
                    String[] setting = line.split("=", 2);
                    String value = layout.onHost(setting[1].replaceAll("^'(.*)'$", "$1"));
                    for (Map.Entry<String, String> blank : blanks.entrySet()) {
                        value = value.replace(blank.getKey(), blank.getValue());
                    }
                    command.env(setting[0], value);
                }
            }
        }
        if (words("PrivateTmp").contains("yes")) {
            Path own = Tree.folder(layout.path("/tmp-of-" + one("StateDirectory")), user, "0700");
            command.env("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + own);
        }
        if (Owner.isRoot()) {
            String ambient = capabilities("AmbientCapabilities");
            command.under(
                    "setpriv",
                    "--reuid=" + user.uid(),
                    "--regid=" + user.gid(),
                    "--clear-groups",
                    "--bounding-set=" + capabilities("CapabilityBoundingSet"),
                    "--inh-caps=" + ambient,
                    "--ambient-caps=" + ambient);
        }
        if (one("NoNewPrivileges").equals("yes")) {
            command.under("setpriv", "--no-new-privs");
        }
        return command.under("sh", "-c", "umask " + one("UMask") + " && exec \"$@\"", "sh");
    }

    private String capabilities(String option) {
        return words(option).stream()
                .map(name -> name.replace("CAP_", ",+").toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("", "-all", ""));
    }

    private String one(String option) {
        return words(option).get(0);
    }

    private List<String> words(String option) {
        return lines.stream()
                .filter(line -> line.startsWith(option + "="))
                .flatMap(line -> List.of(line.substring(option.length() + 1).split(" ")).stream())
                .toList();
    }
}
