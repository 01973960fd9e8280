package dev.slotgate.standalone.state;

import dev.slotgate.cli.instance.Caller;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/** The policy of an instance that was given none. It is written once, and is then the user's to edit. */
public final class StarterPolicy {
    private static final int SERVICE_ID = 61_000;
    private static final int SHARED_GID = 61_001;

    private static final String TEXT = """
            # A change takes effect within 2 s. Try it first with: slotgate policy check FILE
            workspace: %s
            slotRoot: %s
            scopeRoot: %s
            secretsDir: %s
            hostRoots: []            # folders outside the workspace that may be granted
            hosts: [local]
            service: {uid: %d, gid: %d}
            sharedGid: %d
            appAccount: allow        # a user without a slot runs as the service account; or: refuse
            allowHostNetwork: false  # or true, or a list of users

            # A slot is a user's own Unix account. Slots need an instance that runs as root.
            # slots:
            #   slot08: {user: alice, uid: 61008, gid: 61008}
            """;

    private StarterPolicy() {}

    public static Path ensure(InstanceFolder state, PrintWriter log) throws IOException {
        Path file = state.starterPolicy();
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return file;
        }
        Caller self = Caller.process();
        boolean root = self.uid() == 0;
        // Beside the state folder, since no step may see anything inside it.
        Path work = Path.of(state.folder() + "-work");
        Path workspace = work.resolve("workspace");
        Path slots = work.resolve("slots");
        for (Path folder : List.of(workspace, slots)) {
            if (OpenFolders.create(folder) && root) {
                Files.setAttribute(folder, "unix:uid", SERVICE_ID, LinkOption.NOFOLLOW_LINKS);
                Files.setAttribute(folder, "unix:gid", SERVICE_ID, LinkOption.NOFOLLOW_LINKS);
            }
        }
        state.write(
                file,
                TEXT.formatted(
                        quote(workspace),
                        quote(slots),
                        quote(work.resolve("scopes")),
                        quote(state.folder().resolve("secrets")),
                        root ? SERVICE_ID : self.uid(),
                        root ? SERVICE_ID : self.gid(),
                        root ? SHARED_GID : self.gid()));
        log.println("slotgate: wrote a starter policy to " + file + ", with the workspace " + workspace);
        return file;
    }

    private static String quote(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
