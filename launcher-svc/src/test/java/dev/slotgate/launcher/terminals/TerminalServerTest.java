package dev.slotgate.launcher.terminals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.terminal.LauncherSocket;
import dev.slotgate.terminal.Message;
import dev.slotgate.terminal.MessageChannel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerminalServerTest {
    @TempDir
    Path folder;

    @Test
    void servesItsOwnerFromAPathTooLongForAnAddress() throws IOException {
        LauncherSocket socket = new LauncherSocket(folder.resolve("long".repeat(60)));
        socket.listen().close();

        try (TerminalServer unused = new TerminalServer(socket, "local", new RunningLaunches());
                MessageChannel line = socket.connect()) {
            line.send(new Message.ListLaunches());

            assertThat(line.receive()).contains(new Message.Done());
            assertThat(Files.getPosixFilePermissions(socket.path()))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(socket.path()).doesNotExist();
    }

    @Test
    void turnsAnotherAccountAwayWhateverTheModes() throws IOException {
        assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "needs root, to call as another account");
        LauncherSocket socket = new LauncherSocket(folder);
        String client = "import socket; s = socket.socket(socket.AF_UNIX); s.connect('socket'); print(s.recv(999))";

        try (TerminalServer unused = new TerminalServer(socket, "local", new RunningLaunches())) {
            Files.setPosixFilePermissions(socket.path().getParent(), PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.setPosixFilePermissions(socket.path(), PosixFilePermissions.fromString("rw-rw-rw-"));
            Process stranger = new ProcessBuilder(
                            "setpriv",
                            "--reuid=61099",
                            "--regid=61099",
                            "--clear-groups",
                            "/usr/bin/python3",
                            "-c",
                            client)
                    .directory(socket.path().getParent().toFile())
                    .redirectErrorStream(true)
                    .start();

            assertThat(new String(stranger.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .contains("only the launcher's owner", "you are 61099");
        }
    }
}
