package dev.slotgate.e2e.programs;

import static dev.slotgate.e2e.harness.ResultAssert.assertResult;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.slotgate.e2e.harness.Command;
import dev.slotgate.e2e.harness.Draft;
import dev.slotgate.e2e.harness.OnSharedInstance;
import dev.slotgate.e2e.harness.Owner;
import dev.slotgate.e2e.harness.Scenario;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Result;
import dev.slotgate.schemas.Code;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ordinary programs do real work in a service-owned folder, as a slot under root, and meet no denial but noise. */
@OnSharedInstance
class ToolsTest {
    private Scenario scenario;
    private Path work;

    @BeforeEach
    void makeWorkFolder(Scenario scenario) {
        this.scenario = scenario;
        work = scenario.folder("work");
    }

    @Test
    void bashHasItsDevicesAndJobs() {
        assertPrints("out\nsubstituted\nfd\nshared\nhere\njob\n", bash("""
                echo out > /dev/stdout; echo err > /dev/stderr
                cat <(echo substituted)
                exec 5> fd; echo fd > /dev/fd/5; cat fd
                echo shared > /dev/shm/note; cat /dev/shm/note
                cat /dev/stdin <<< here
                mkfifo pipe; echo job > pipe & cat pipe; wait
                test -z "$(command -v no-such-program)"
                cp -p fd "$(mktemp -d)"; ls -l . /dev > /dev/null; find . -type f | sort | xargs wc > /dev/null
                """));
    }

    @Test
    void pythonRunsPoolsAsyncioAndTerminals() {
        require("python3");
        assertPrints("9 9\nb'child\\n' b'served'\nTrue\n", step("/usr/bin/python3", "-c", """
                import asyncio, concurrent.futures, multiprocessing, os, pty
                with multiprocessing.get_context('spawn').Pool(2) as pool, \\
                        concurrent.futures.ProcessPoolExecutor(2) as executor:
                    print(sum(pool.map(abs, [-4, -5])), sum(executor.map(abs, [-4, -5])))

                async def main():
                    child = await asyncio.create_subprocess_exec('echo', 'child', stdout=-1)
                    server = await asyncio.start_server(lambda _, out: out.write(b'served'), '127.0.0.1', 0)
                    reader, _ = await asyncio.open_connection(*server.sockets[0].getsockname())
                    print((await child.communicate())[0], await reader.readexactly(6))
                asyncio.run(main())
                print(os.ttyname(pty.openpty()[1]).startswith('/dev/pts/'))
                """));
    }

    @Test
    void pythonMakesAVirtualEnvironmentWithItsOwnPip() {
        requireModule("ensurepip");
        assertPrints("pip\n", bash("""
                /usr/bin/python3 -m venv env; . env/bin/activate
                pip list --disable-pip-version-check --format freeze | grep -o '^pip'
                """));
    }

    @Test
    void systemPipListsItsPackages() {
        requireModule("pip");
        assertPrints("pip\n", bash("/usr/bin/python3 -m pip list --disable-pip-version-check | grep -o '^pip\\b'"));
    }

    @Test
    void pythonImportsFromAReadGrant() {
        require("python3");
        Path packages = scenario.folder("packages");
        scenario.folder("packages/rates");
        scenario.file("packages/rates/__init__.py", "VAT = 19");

        assertPrints(
                "19\n",
                step("/usr/bin/python3", "-c", "import rates; print(rates.VAT)")
                        .read(packages)
                        .with(fields -> fields.setEnv(Map.of("PYTHONPATH", packages.toString()))));
    }

    @Test
    void gitCommitsAndClones() {
        require("git");
        assertPrints("first\ntext\n", bash("""
                git init -q .; echo text > file; git add file
                git -c user.name=t -c user.email=t@example.invalid commit -qm first
                git gc -q; git log --format=%s
                git clone -q . copy; cat copy/file
                """));
    }

    @Test
    void gitWorksInTheServicesRepositoryBelowTheGrant() {
        require("git");
        String asService = """
                umask 007; git init -q --shared=group nested/repo; cd nested/repo; echo text > file; git add file
                git -c user.name=t -c user.email=t@example.invalid commit -qm first; chown -R "$0" ..
                """;
        Command.of("sh", "-ec", asService, Owner.SHARED.uid() + ":" + Owner.SHARED.gid())
                .in(work)
                .run()
                .orFail();

        assertPrints("second\nfirst\ntext\nmore\n", bash("""
                cd nested/repo; echo more >> file
                git -c user.name=t -c user.email=t@example.invalid commit -qam second; git log --format=%s
                git clone -q --no-hardlinks . ../copy; cat ../copy/file
                """));
    }

    @Test
    void gitClonesFromAReadGrant() {
        require("git");
        assertPrints("", bash("""
                git init -q .; echo text > file; git add file
                git -c user.name=t -c user.email=t@example.invalid commit -qm first
                """));
        Path origin = work;
        work = scenario.folder("elsewhere");

        assertPrints(
                "text\n",
                bash("git clone -q --no-hardlinks ../work copy; cat copy/file").read(origin));
    }

    @Test
    void nodeRunsWorkersAndChildren() {
        require("node");
        assertPrints("child\nworker\n", step("node", "-e", """
                const fs = require('fs'), os = require('os');
                os.userInfo(); os.cpus(); os.networkInterfaces();
                fs.promises.writeFile('note', require('child_process').execSync('echo child')).then(() => {
                    process.stdout.write(fs.readFileSync('note'));
                    new (require('worker_threads').Worker)('console.log("worker")', {eval: true});
                });
                """));
    }

    @Test
    void npmRunsAScript() {
        require("npm");
        scenario.file("work/package.json", "{\"scripts\": {\"greet\": \"echo hello\"}}");

        assertPrints("hello\n", bash("npm --version > version; npm run --silent --no-update-notifier greet"));
    }

    @Test
    void jvmCompilesAndRunsAProgram() {
        require("javac");
        scenario.file("work/Main.java", """
                import java.nio.file.*;
                class Main {
                    public static void main(String[] arguments) throws Exception {
                        Path note = Files.writeString(Files.createTempFile("note", null), "child");
                        new ProcessBuilder("cat", note.toString()).inheritIO().start().waitFor();
                        System.out.println(" " + System.getProperty("user.home").equals(System.getenv("HOME")));
                    }
                }
                """);

        assertPrints("child true\n", bash("javac Main.java; java Main"));
    }

    @Test
    void gccBuildsAProgramThatRuns() {
        require("gcc");
        scenario.file("work/main.c", "#include <stdio.h>\nint main(void) { puts(\"built\"); }\n");

        assertPrints("built\n", bash("gcc -O2 -o main main.c; ./main"));
    }

    @Test
    void sqliteSpillsATemporaryTableAndKeepsAWriteAheadLog() {
        require("sqlite3");
        assertPrints("wal\n20000\n", step("sqlite3", "rows.db", """
                pragma journal_mode = wal; pragma temp_store = file; pragma temp.cache_size = 5;
                create temp table spilled as
                    with recursive n(i) as (select 1 union all select i + 1 from n limit 20000)
                    select randomblob(200) as bytes from n;
                create table kept as select * from spilled order by bytes;
                vacuum; select count(*) from kept;
                """));
    }

    @Test
    void tarPacksAndUnpacks() {
        require("tar");
        scenario.folder("in");
        scenario.file("in/invoice", "total\n");

        assertPrints("total\n", bash("""
                mkdir tree copy; tar -C ../in -cf - invoice | tar -C tree -xf -
                ln -s invoice tree/link; ln tree/invoice tree/twin
                tar -czf tree.tgz tree; tar -C copy -xpzf tree.tgz; cat copy/tree/link
                """).read(scenario.path("in")));
    }

    @Test
    void tmuxRunsAShellInAPane() {
        require("tmux");
        assertPrints("42\n", bash("""
                tmux new-session -d -s main
                tmux send-keys -t main 'echo; echo $((6 * 7)); tmux wait-for -S done' Enter
                tmux wait-for done
                until tmux capture-pane -p -t main | grep -x 42; do :; done
                tmux kill-server
                """));
    }

    @Test
    void pdftotextExtractsText() {
        require("pdftotext");
        scenario.file("work/page.pdf", """
                %PDF-1.4
                1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
                2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
                3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R
                    /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
                4 0 obj <</Length 38>> stream
                BT /F 12 Tf 20 100 Td (Total 17) Tj ET
                endstream endobj
                trailer <</Root 1 0 R>>
                """);

        assertPrints("Total 17\n", bash("pdftotext page.pdf; head -n 1 page.txt"));
    }

    @Test
    void askingWhetherAPlainFileIsAProgramIsNoDenialButRunningItIs() {
        scenario.file("work/notes", "true");

        assertPrints("no\n", bash("test -x notes || echo no"));
        assertResult(bash("./notes").send()).failed(Code.DENIED_AT_RUNTIME).says("cannot execute ./notes");
    }

    @Test
    void slotHasANameGroupsAndAHomeThatLasts() {
        assumeTrue(Owner.isRoot(), "only root can act as a slot");
        String home = scenario.site().slotRoot().resolve("home/slot08").toString();

        assertPrints("slot08 slot08 slot08 slotgate-61001\n" + home + "\n", bash("""
                echo $(whoami) $(id -gn) $(id -Gn); getent passwd slot08 | cut -d: -f6; echo kept > ~/tools-note
                """));
        assertPrints("kept\n", bash("cat ~/tools-note; rm ~/tools-note"));
    }

    private Draft bash(String script) {
        return step("bash", "-euo", "pipefail", "-c", script);
    }

    private Draft step(Object... command) {
        return scenario.launch(command)
                .user(Owner.isRoot() ? "alice" : "carol")
                .cwd(work)
                .write(work)
                .with(fields -> fields.setFailOnDenial(true).setTimeoutSeconds(80L));
    }

    private static void assertPrints(String stdout, Draft step) {
        Result result = step.send();

        assertThat(result.getDenials()).extracting(Denial::getMessage).isEmpty();
        assertResult(result).succeeded().printed(stdout);
    }

    private static void require(String program) {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin", program)), "/usr/bin/" + program + " is not installed");
    }

    private static void requireModule(String module) {
        require("python3");
        assumeTrue(
                Command.of("/usr/bin/python3", "-c", "import " + module).run().code() == 0,
                "/usr/bin/python3 lacks the module " + module);
    }
}
