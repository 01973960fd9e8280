package dev.slotgate.hostfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTreeTest {
    private final HostTree tree = new HostTree();
    private Path root;
    private Scratch scratch;

    @BeforeEach
    void makeRoot(@TempDir Path folder) throws Exception {
        root = folder.toRealPath();
        scratch = new Scratch(root);
    }

    @AfterEach
    void closeTree() {
        tree.close();
    }

    @Test
    void rootMayBeALink() throws Exception {
        Path real = Files.createDirectories(root.resolve("real/out"));
        Scratch linked = new Scratch(Files.createSymbolicLink(root.resolve("alias"), Path.of("real")));

        CheckedPath checked =
                tree.walk(linked.place("out")).target().orElseThrow().checked();

        assertThat(checked.path()).hasToString(root + "/alias/out");
        assertThat(checked.realPath()).hasToString(real.toString());
        assertThat(checked.device()).isEqualTo(Files.getAttribute(real, "unix:dev"));
        assertThat(checked.inode()).isEqualTo(Files.getAttribute(real, "unix:ino"));
    }

    @Test
    void linkBelowTheRootIsRefusedWithBothSpellings() throws Exception {
        Files.createDirectory(root.resolve("a"));
        Files.createSymbolicLink(root.resolve("a/first"), Path.of("../second"));
        Files.createSymbolicLink(root.resolve("second"), root.resolve("dangling"));

        Refusal refusal = refusalOf("a/first/out");

        assertThat(refusal.code()).isEqualTo(Code.PATH_IS_LINK);
        assertThat(refusal.path()).isEqualTo("a/first/out");
        assertThat(refusal.resolvedPath()).isEqualTo(root + "/dangling/out");
    }

    @Test
    void loopingLinkIsRefusedEveryTime() throws Exception {
        Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));

        assertThat(refusalOf("loop").code()).isEqualTo(Code.PATH_IS_LINK);
        assertThat(refusalOf("loop").code()).isEqualTo(Code.PATH_IS_LINK);
    }

    @Test
    void linkTargetThatIsNotUtf8IsEscaped() throws Exception {
        shell("ln -s \"$(printf 'caf\\351')\" link");

        assertThat(refusalOf("link").resolvedPath()).isEqualTo(root + "/caf\\xe9");
    }

    @Test
    void namesAreUtf8WhateverTheLocale() throws Exception {
        String name = "\"$(printf 'caf\\303\\251')\"";
        shell("mkdir " + name);

        assertThat(tree.walk(scratch.place("café")).target()).isPresent();
        shell("rmdir " + name);
    }

    @Test
    void fifoIsOpenedWithoutBlockingAndNeverRead() throws Exception {
        shell("mkfifo pipe");

        Descriptor pipe = tree.walk(scratch.place("pipe")).target().orElseThrow();

        assertThat(pipe.status().type()).isEqualTo(FileStatus.Type.SPECIAL);
        assertThatThrownBy(pipe::read).hasMessageContaining("not a regular file");
    }

    @Test
    void checkedNameKeepsItsInodeWhenSwappedForALink() throws Exception {
        Path folder = Files.createDirectory(root.resolve("out"));
        CheckedPath before =
                tree.walk(scratch.place("out")).target().orElseThrow().checked();

        Files.move(folder, root.resolve("moved"));
        Files.createSymbolicLink(folder, root);

        assertThat(tree.walk(scratch.place("out")).target().orElseThrow().checked())
                .isEqualTo(before);
    }

    @Test
    void descriptorsAreCloseOnExecAndEndWithTheTree() throws Exception {
        Descriptor descriptor = tree.walk(scratch.place("")).target().orElseThrow();
        String flags = Files.readAllLines(Path.of("/proc/self/fdinfo/" + descriptor.number()))
                .get(1);

        assertThat(Integer.parseInt(flags.substring("flags:".length()).trim(), 8) & Linux.O_CLOEXEC)
                .isNotZero();
        tree.close();
        assertThatThrownBy(descriptor::status).isInstanceOf(IllegalStateException.class);
    }

    private Refusal refusalOf(String name) {
        return catchThrowableOfType(RefusedException.class, () -> tree.walk(scratch.place(name)))
                .refusal();
    }

    private void shell(String script) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", script)
                        .directory(root.toFile())
                        .start()
                        .waitFor())
                .isZero();
    }
}
