package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.events.BlockedAt;
import dev.slotgate.sandbox.calls.Barrier;
import dev.slotgate.sandbox.calls.FailedCall;
import dev.slotgate.sandbox.calls.Need;
import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.sandbox.calls.RawPath;
import dev.slotgate.sandbox.calls.Target;
import dev.slotgate.sandbox.step.Exit;
import dev.slotgate.schemas.Text;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the tracer says of each family of calls, made by a static program. */
class EvidenceTest {
    /** Call, path, operation, errno, need. Beneath a read grant, in which the folder closed has mode 0. */
    private static final String CALLS = """
            open closed/file READ EACCES READ
            open closed LIST EACCES READ
            open-in-thread closed/file READ EACCES READ
            open-undumpable closed/file READ EACCES READ
            open absent READ ENOENT READ
            open-write file WRITE EROFS WRITE
            open-create file WRITE EROFS WRITE
            open-create absent CREATE EROFS CREATE
            creat absent CREATE EROFS CREATE
            truncate file WRITE EROFS WRITE
            mknod absent CREATE EROFS CREATE
            execve file EXECUTE EACCES EXECUTE
            stat closed/file STAT EACCES LOOKUP
            lstat closed/file STAT EACCES LOOKUP
            statx closed/file STAT EACCES LOOKUP
            statfs closed/file STAT EACCES LOOKUP
            access file ACCESS EROFS WRITE
            faccessat2 closed ACCESS EACCES READ
            readlink closed/file READLINK EACCES LOOKUP
            chdir closed CHDIR EACCES ENTER
            mkdir absent MKDIR EROFS CREATE
            mkdirat absent MKDIR EROFS CREATE
            rmdir closed REMOVE EROFS REMOVE
            unlink file REMOVE EROFS REMOVE
            unlinkat file REMOVE EROFS REMOVE
            symlink absent SYMLINK EROFS CREATE
            symlinkat absent SYMLINK EROFS CREATE
            chmod file CHMOD EROFS OWN
            chown file CHOWN EROFS OWN
            touch file UTIME EROFS WRITE
            utimensat file UTIME EROFS OWN
            getxattr closed XATTR EACCES READ
            listxattr closed/file XATTR EACCES LOOKUP
            setxattr file XATTR EROFS WRITE
            removexattr file XATTR EROFS WRITE
            watch closed WATCH EACCES READ
            connect closed/file CONNECT EACCES WRITE
            sendto closed/file CONNECT EACCES WRITE
            sendmsg closed/file CONNECT EACCES WRITE
            sendmmsg closed/file CONNECT EACCES WRITE
            bind absent BIND EROFS CREATE
            """;

    private static final String CALLS_BY_DESCRIPTOR = """
            execveat file EXECUTE EACCES EXECUTE
            fchdir closed CHDIR EACCES ENTER
            fchmod file CHMOD EROFS OWN
            fchown file CHOWN EROFS OWN
            futimens file UTIME EROFS OWN
            fsetxattr file XATTR EROFS WRITE
            """;

    @RegisterExtension
    final TestHost host = new TestHost();

    private Path program;
    private Path tree;
    private Path file;
    private Path closed;

    @BeforeEach
    void plant() throws Exception {
        program = host.compile("make-call", "-static", "-pthread");
        tree = host.folder("tree");
        file = host.file("tree/file", "text");
        closed = TestHost.chmod(host.file("tree/closed/file", "text").getParent(), "---------");
    }

    @AfterEach
    void letTheTreeBeRemoved() throws IOException {
        TestHost.chmod(closed, "rwx------");
    }

    @Test
    void eachCallIsReportedWithItsOperationErrnoPathAndNeed() throws Exception {
        for (String row : (CALLS + CALLS_BY_DESCRIPTOR).lines().toList()) {
            String[] words = row.split(" ", -1);
            FailedCall call = call(words[0], words[1]).read(tree).onlyFailure();
            Target.File target = fileOf(call);
            assertThat(call.operation() + " " + call.errno() + " " + target.need())
                    .as(row)
                    .isEqualTo(words[2] + " " + words[3] + " " + words[4]);
            boolean byDescriptor = CALLS_BY_DESCRIPTOR.lines().anyMatch(row::equals);
            assertThat(target.written()).as(row).isEqualTo(byDescriptor ? "" : words[1]);
            assertThat(target.resolved()).as(row).isEqualTo(raw(tree.resolve(words[1])));
            assertThat(target.onHost()).as(row).isTrue();
            assertThat(call.program()).isEqualTo(program.toString());
            assertThat(call.count()).isOne();
        }
    }

    @Test
    void whatSucceedsOrIsAbsentFromASystemTreeIsNotReported() throws Exception {
        for (TestStep step : List.of(call("open", "file"), call("open", "/usr/lib/absent"), call("open", ""))) {
            step.read(tree).run();
            assertThat(step.failed()).isEmpty();
        }
    }

    @Test
    void opensLeavesOutTheCallsThatOnlyLookAndOffLeavesOutAll() throws Exception {
        for (String name : List.of("open", "stat", "access", "readlink")) {
            for (TraceMode mode : List.of(TraceMode.OPENS, TraceMode.OFF)) {
                TestStep step = call(name, "closed/file").read(tree).trace(mode);
                assertThat(step.run().exit()).isEqualTo(new Exit.Exited(13));
                assertThat(step.failed())
                        .hasSize(List.of("open", "readlink").contains(name) && mode == TraceMode.OPENS ? 1 : 0);
            }
        }
    }

    @Test
    void renamesAndLinksCarryBothPaths() throws Exception {
        Path name = host.folder("other").resolve("new");
        for (String call : List.of("rename", "renameat2", "link", "linkat")) {
            FailedCall failed = call(call, "file", "../other/new")
                    .write(tree, name.getParent())
                    .onlyFailure();
            Need need = call.startsWith("rename") ? Need.REMOVE : Need.READ;
            assertThat(failed.errno()).isEqualTo("EXDEV");
            assertThat(failed.target()).isEqualTo(new Target.File("file", raw(file), need, 0, true, null));
            assertThat(failed.other())
                    .isEqualTo(new Target.File("../other/new", raw(name), Need.CREATE, 1, true, null));
        }
    }

    @Test
    void pathsResolveThroughLinksDotsDescriptorsAndProc() throws Exception {
        Path sub = host.folder("tree/sub");
        Files.createSymbolicLink(tree.resolve("relative"), Path.of("sub/../file"));
        Files.createSymbolicLink(sub.resolve("absolute"), tree.resolve("relative"));
        for (TestStep step : List.of(
                call("open", "sub//./absolute"),
                call("open", "/proc/self/cwd/file"),
                call("open", "/proc/thread-self/root" + file),
                call("openat", "../file", "sub"),
                call("openat", "/dev/fd/3/absolute", "sub"))) {
            assertThat(fileOf(step.visible(tree).onlyFailure()).resolved()).isEqualTo(raw(file));
        }
        assertThat(fileOf(call("unlink", "relative").read(tree).onlyFailure()).resolved())
                .isEqualTo(raw(tree.resolve("relative")));
    }

    @Test
    void fromTheFirstMissingNameThePathIsLexical() throws Exception {
        assertThat(fileOf(call("open", "a/b/../c").read(tree).onlyFailure()))
                .isEqualTo(new Target.File("a/b/../c", raw(tree.resolve("a/c")), Need.READ, 2, true, null));
        Path hidden = host.file("hidden/file", "");
        assertThat(fileOf(call("open", hidden.toString()).read(tree).onlyFailure()))
                .isEqualTo(new Target.File(hidden.toString(), raw(hidden), Need.READ, 2, false, null));
    }

    @Test
    void bytesThatAreNotUtf8AreKept() throws Exception {
        TestStep step = host.sh("exec " + program + " open \"/tmp/$(printf '\\377')\"");
        step.read(program).run();
        assertThat(step.failed())
                .map(call -> fileOf(call).resolved())
                .contains(new RawPath(new byte[] {'/', 't', 'm', 'p', '/', -1}));
    }

    @Test
    void aDeletedWorkingFolderKeepsItsName() throws Exception {
        Path gone = host.folder("tree/gone");
        TestStep step = host.sh("cd " + gone + " && rmdir " + gone + " && exec " + program + " open-create new");
        step.read(program).write(tree).run();
        assertThat(step.failed())
                .map(FailedCall::target)
                .contains(new Target.File("new", raw(gone.resolve("new")), Need.CREATE, 2, true, null));
    }

    @Test
    void aGrantThatTheHostRemovedKeepsItsName() throws Exception {
        Path grant = host.folder("tree/grant");
        TestStep step = host.sh("echo up; until [ -e " + tree + "/go ]; do :; done; exec " + program + " creat new");
        RunningStep running =
                step.read(program).visible(tree).write(grant).cwd(grant).startUp();
        Files.delete(grant);
        host.file("tree/go", "");
        running.await();
        assertThat(step.failed())
                .map(FailedCall::target)
                .contains(new Target.File("new", raw(grant.resolve("new")), Need.CREATE, 2, true, null));
    }

    @Test
    void masksDenyAsTheSandboxsOwnAndAreNoBarrier() throws Exception {
        Path folder = host.file("tree/folder/file", "").getParent();
        for (String row : List.of("open file", "open-write file", "open folder", "creat folder/file", "unlink file")) {
            String[] words = row.split(" ", -1);
            FailedCall call = call(words).write(tree).blocked(file, folder).onlyFailure();
            assertThat(call.errno()).as(row).isEqualTo(words[0].equals("unlink") ? "EBUSY" : "EACCES");
            assertThat(fileOf(call).onHost()).isFalse();
            assertThat(fileOf(call).barrier()).isNull();
        }
    }

    @Test
    void theBarrierIsTheFirstInodeWhoseModeDenies() throws Exception {
        Path sealed = TestHost.chmod(host.folder("tree/sealed"), "r-xr-xr-x");
        assertThat(barrierOf(call("open", "closed/../file"))).isEqualTo(barrier(closed, true));
        assertThat(barrierOf(call("open", "closed"))).isEqualTo(barrier(closed, false));
        assertThat(barrierOf(call("mkdir", "sealed/new"))).isEqualTo(barrier(sealed, false));
        assertThat(barrierOf(call("execve", "file"))).isEqualTo(barrier(file, false));
        assertThat(barrierOf(call("creat", "/usr/new"))).isEqualTo(barrier(Path.of("/usr"), false));
        assertThat(barrierOf(call("open", "/"))).isNull();
    }

    @Test
    void anotherOwnersFilesAreBarriersToo() throws Exception {
        assumeTrue(TestHost.ROOT, "files of another owner need root");
        Path sticky = Files.setAttribute(host.file("tree/sticky/file", "").getParent(), "unix:mode", 01777);
        Path readable = TestHost.chmod(host.file("tree/readable", ""), "rw-r--r--");
        Files.createSymbolicLink(closed.resolve("link"), file);
        assertThat(barrierOf(call("unlink", "sticky/file"))).isEqualTo(barrier(sticky, false));
        assertThat(barrierOf(call("chmod", "file"))).isEqualTo(barrier(file, false));
        assertThat(barrierOf(call("touch", "readable"))).isEqualTo(barrier(readable, false));
        assertThat(fileOf(call("open", "closed/link").read(tree).onlyFailure()))
                .isEqualTo(new Target.File("closed/link", raw(file), Need.READ, 0, true, barrier(closed, true)));
    }

    @Test
    void aDeniedOrHiddenInterpreterIsTheTarget() throws Exception {
        Path shell = TestHost.chmod(host.file("tools/shell", ""), "rwxr-xr-x");
        Path script = TestHost.chmod(host.file("tree/script", "#! " + shell + " -e\n"), "rwxr-xr-x");
        Path linked = host.compile("make-call", "-pthread", "-Wl,--dynamic-linker=" + shell);
        for (Path executable : List.of(script, linked)) {
            assertThat(fileOf(call("execve", executable.toString())
                            .read(executable)
                            .onlyFailure()))
                    .isEqualTo(new Target.File(shell.toString(), raw(shell), Need.EXECUTE, 2, false, null));
        }
        assertThat(fileOf(call("execve", "script")
                        .read(tree)
                        .visible(shell.getParent())
                        .onlyFailure()))
                .isEqualTo(new Target.File(shell.toString(), raw(shell), Need.EXECUTE, 0, true, null));
        assertThat(fileOf(call("execve", "script").visible(tree).onlyFailure()).resolved())
                .isEqualTo(raw(script));
    }

    @Test
    void thePathSearchReportsOnlyTheFailureThatItEndsWith() throws Exception {
        Path denied = TestHost.chmod(host.file("tree/make-call", ""), "rwxr-xr-x");
        String path = "/absent:" + closed + ":" + tree;
        TestStep found = host.command("make-call", "open", "/dev/null").env("PATH", path + ":" + program.getParent());
        found.visible(tree).read(program).succeed();
        assertThat(found.failed()).isEmpty();
        FailedCall call =
                host.command("make-call").env("PATH", path).visible(tree).onlyFailure();
        assertThat(call.operation()).isEqualTo(Operation.EXECUTE);
        assertThat(fileOf(call).resolved()).isEqualTo(raw(denied));
    }

    @Test
    void refusedConnectionsAreReportedAndTheProgramStillHearsOfThem() throws Exception {
        for (String name : List.of("connect-port", "connect-port-async")) {
            TestStep step = call(name, "5432");
            assertThat(step.run().exit()).isEqualTo(new Exit.Exited(111));
            Target address = new Target.Address("127.0.0.1", 5432, true);
            assertThat(step.failed())
                    .containsExactly(
                            new FailedCall(Operation.CONNECT, "ECONNREFUSED", program.toString(), address, null, 1));
        }
        assertThat(call("connect", "@name").onlyFailure().target()).isEqualTo(new Target.AbstractSocket("name"));
    }

    private TestStep call(String... words) throws IOException {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(words));
        return host.command(command.toArray(String[]::new)).read(program).cwd(tree);
    }

    private Barrier barrierOf(TestStep step) throws Exception {
        return fileOf(step.write(tree).onlyFailure()).barrier();
    }

    private static Barrier barrier(Path path, boolean onTheWay) throws IOException {
        long uid = (Integer) Files.getAttribute(path, "unix:uid");
        long gid = (Integer) Files.getAttribute(path, "unix:gid");
        String mode = Text.mode((Integer) Files.getAttribute(path, "unix:mode"));
        return new Barrier(new BlockedAt(path.toString(), uid, gid, mode), onTheWay);
    }

    static Target.File fileOf(FailedCall call) {
        return (Target.File) call.target();
    }

    static RawPath raw(Path path) {
        return new RawPath(path.toString().getBytes(UTF_8));
    }
}
