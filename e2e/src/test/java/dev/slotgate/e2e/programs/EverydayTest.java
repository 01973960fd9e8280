package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Connection;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.Exited;
import dev.slotgate.e2e.harness.NeedsRoot;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.e2e.harness.Tree;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary commands work, what a healthy program only tries fails nothing, and what cannot work is explained. */
@OnSharedInstance
class EverydayTest {
    private Scenario scenario;

    @BeforeEach
    void remember(Scenario given) {
        scenario = given;
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "off"})
    @NeedsRoot
    void copyingATreeOntoAPreparedFolderSucceedsAndLeavesItsMode(String trace) {
        Result result = step("""
                mkdir -m 700 /tmp/s; echo a > /tmp/s/f; tar cf /tmp/a.tar -C /tmp/s .
                for folder in . $HOME; do
                    tar xf /tmp/a.tar -C $folder; cp -a /tmp/s/. $folder
                    python3 -c 'import shutil, sys; shutil.copytree("/tmp/s", sys.argv[1], dirs_exist_ok=True)' $folder
                    rm $folder/f
                done
                """)
                .with(fields -> fields.setTrace(trace).setFailOnDenial(trace.equals("full")))
                .send();

        assertResult(result).succeeded().returns("", Result::getStderr);
        assertThat(Tree.entry(scenario.path("out"))).isEqualTo(new Tree.Entry(Owner.SHARED, "2770"));
        assertResult(step("chmod 777 $1", scenario.folder("in"))
                        .read(scenario.path("in"))
                        .send())
                .exited(1);
    }

    @Test
    void queuesThreadNamesTemporaryFoldersAndThePackageListWork() {
        Result result = step("""
                python3 -c '
                import ctypes, os
                libc = ctypes.CDLL(None)
                queue = libc.mq_open(b"/jobs", os.O_CREAT | os.O_RDWR, 0o600, None)
                got = ctypes.create_string_buffer(65536)
                libc.mq_send(queue, b"one", 3, 0), libc.mq_receive(queue, got, len(got), None)
                print(got.value.decode())'
                printf renamed > /proc/$$/task/$$/comm; cat /proc/$$/comm
                dirname $(mktemp)
                if command -v dpkg > /dev/null; then dpkg -l dpkg > /dev/null; fi
                """)
                .with(fields -> fields.setEnv(Map.of("TMPDIR", "/tmp/user/1000")))
                .send();

        assertResult(result).succeeded().printed("one\nrenamed\n/tmp/user/1000\n");
    }

    @Test
    void personalRunHasItsOwnVarTmpAndNoWriteToTheKernelsSettings() {
        Path project = Tree.temporaryIn(Path.of("/tmp"));
        String script = """
                echo x > /var/tmp/$0 && cat /var/tmp/$0 && printf y > /proc/$$/comm && cat /proc/$$/comm
                for file in /proc/sys/kernel/hostname /proc/sysrq-trigger /proc/version; do test -w $file && echo $file; done
                """;

        Exited run = scenario.instance()
                .cli("run", "--personal", "--", "sh", "-c", script, scenario.name())
                .in(project)
                .run();

        assertThat(run.stdout()).as(run.stderr()).isEqualTo("x\ny\n");
        assertThat(Path.of("/var/tmp", scenario.name())).doesNotExist();
        Tree.delete(project);
    }

    @Test
    @NeedsRoot
    void settingsBehindLinkedFoldersAreReadableUnlessTheyArePrivate() {
        String script = """
                mount -t tmpfs none /run; mkdir -p /run/o/u /run/o/w /run/store/a /run/generation
                mount -t overlay none -o lowerdir=/etc,upperdir=/run/o/u,workdir=/run/o/w /etc
                echo 'nameserver 127.0.0.9' > /run/store/a/dns; echo open > /run/store/a/app; (umask 077; echo shut > /run/store/a/key)
                ln -s ../store/a/dns ../store/a/app ../store/a/key /run/generation; ln -s /run/generation /etc/static
                ln -sfn static/dns /etc/resolv.conf; ln -s static/app static/key /etc
                echo planted > /run/other; ln -s /run/other /run/generation; chown -h 61008 /run/generation/other
                for network in none host; do "$@" --network $network -- cat /etc/resolv.conf /etc/app /etc/key /run/other || true; done
                """;

        Exited run = scenario.instance()
                .cli("run", "--personal")
                .under("unshare", "-m", "--propagation", "private", "sh", "-ec", script, "sh")
                .in(scenario.folder("project", Owner.CALLER, "0755"))
                .run();

        assertThat(run.stdout()).as(run.stderr()).isEqualTo("nameserver 127.0.0.1\nopen\nnameserver 127.0.0.9\nopen\n");
    }

    @Test
    void probeExplainsAFailureButCausesNone() {
        Path in = scenario.file("f", "x");

        assertResult(step("cp -p $1 .; chown 1 f || true; test -w /usr || true", in)
                        .read(in)
                        .send())
                .succeeded();
        assertThat(step("touch g; chown 1 g").send().getDenials())
                .extracting(Denial::getCode, Denial::getOperation)
                .containsExactly(tuple("UNIX_PERMISSIONS", "chown"));
    }

    @Test
    void swallowedReadStillFailsTheStepEvenOfTheFolderAboveItsOwn() {
        assertResult(step("cat $1 || true", scenario.file("f", "x")).send()).failed(Code.DENIED_AT_RUNTIME);
        assertResult(step("python3 -c 'import glob; glob.glob(\"../*\")'").send())
                .failed(Code.DENIED_AT_RUNTIME);
    }

    @Test
    void swallowedOpeningOfAnUngrantedDatabaseFailsTheStep() {
        assertResult(step("(exec 3<> $1) || true", scenario.file("state.db", "x"))
                        .send())
                .failed(Code.DENIED_AT_RUNTIME);
    }

    @Test
    void listingAFolderMoreOftenThanTheRootIsNotPassing() {
        assertResult(step("ls / .. .. || true").send()).failed(Code.DENIED_AT_RUNTIME);
    }

    @Test
    void failedTestIsNotBlamedOnItsCache() {
        Path project = scenario.folder("project");

        Result result = step("mkdir $1/pytest-cache-files-x7 $1/.mypy_cache || exit 1", project)
                .read(project)
                .send();

        assertResult(result).exited(1);
        assertThat(result.getDenials()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unshare -Urm true                                                              | unshare | own sandbox
            python3 -c 'import ctypes; ctypes.CDLL(None).mount(0, 0, 0, 0, 0)'             | mount   | grant the folder
            python3 -c 'import ctypes; ctypes.CDLL(None).ptrace(0, 0, 0, 0)'               | ptrace  | trace: off
            gcc -fsanitize=address -xc - <<< 'int main() {}'; ./a.out                      | clone   | trace: off
            chromium --headless --dump-dom about:blank                                     | clone   | --no-sandbox
            """)
    void callThatIsNeverAllowedIsNamedWithTheWayOut(String script, String call, String wayOut) {
        Result result = step(script).send();

        assertResult(result).failed(Code.DENIED_AT_RUNTIME);
        assertThat(result.getDenials())
                .filteredOn(denial -> denial.getCode().equals("SYSCALL_REFUSED")
                        && denial.getOperation().equals(call))
                .isNotEmpty()
                .allSatisfy(denial -> assertThat(denial.getFix()).contains(wayOut));
    }

    @Test
    @EnabledIfSystemProperty(named = "os.arch", matches = "amd64", disabledReason = "the program is for x86")
    void programOf32BitsIsExplainedWithOrWithoutTracing() {
        String script =
                "echo '.globl _start; _start: mov $1, %eax; int $0x80' | as --32; ld -m elf_i386 -o p a.out; exec ./p";

        Result traced = step(script).send();

        assumeTrue(traced.getSignal() != null, "this kernel runs no 32-bit program");
        assertThat(traced.getDenials())
                .singleElement()
                .satisfies(denial -> assertThat(denial.getMessage()).contains("/p is a 32-bit"));
        assertResult(step(script)
                        .with(fields -> fields.setTrace("off").setFailOnDenial(false))
                        .send())
                .says("32-bit");
    }

    private Draft step(String script, Object... arguments) {
        return scenario.launch("bash", "-ec", script, "bash")
                .arguments(arguments)
                .user(Connection.USER)
                .outputs(scenario.relative("out"))
                .with(fields -> fields.setFailOnDenial(true));
    }
}
