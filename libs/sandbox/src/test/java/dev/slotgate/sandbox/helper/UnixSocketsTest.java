package dev.slotgate.sandbox.helper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slotgate.sandbox.calls.Operation;
import dev.slotgate.schemas.TraceMode;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A step reaches a Unix socket only where it may write, whichever layer sees to that on this kernel. */
class UnixSocketsTest {
    private static final String PRELUDE = """
            import errno, os, signal, sys, threading
            from socket import *
            def attempt(call):
                try:
                    call()
                    print("ok")
                except OSError as e:
                    print(errno.errorcode[e.errno])
            """;

    @RegisterExtension
    final TestHost host = new TestHost();

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void connectsOnlyInWriteGrantsByAnySpelling(TraceMode trace) throws Exception {
        try (ServerSocketChannel visible = listen("ws");
                ServerSocketChannel readable = listen("in");
                ServerSocketChannel writable = listen("out")) {
            TestStep step = python(trace, """
                    os.chdir(sys.argv[1])
                    os.symlink(sys.argv[1] + "/ws/socket", "out/link")
                    held = os.open("in", os.O_PATH)
                    for path in "ws/socket", "in/socket", "out/link", f"/proc/self/fd/{held}/socket", "out/none", "out/socket":
                        attempt(lambda: socket(AF_UNIX).connect(path))
                    """);

            assertThat(step.succeed().lines()).containsExactly("EACCES", "EACCES", "EACCES", "EACCES", "ENOENT", "ok");
            assertThat(visible.accept()).isNull();
            assertThat(readable.accept()).isNull();
            assertThat(writable.accept()).isNotNull();
            assertThat(step.failed().stream()
                            .filter(call -> call.operation() == Operation.CONNECT
                                    && call.errno().equals("EACCES")))
                    .hasSize(trace == TraceMode.FULL ? 4 : 0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void sendsDatagramsOnlyIntoWriteGrants(TraceMode trace) throws Exception {
        Process forbidden = receiveDatagrams("ws");
        Process allowed = receiveDatagrams("out");

        String said = python(trace, """
                for folder in "ws", "out":
                    path = f"{sys.argv[1]}/{folder}/socket"
                    attempt(lambda: socket(AF_UNIX, SOCK_DGRAM).sendto(b"a", path))
                    attempt(lambda: socket(AF_UNIX, SOCK_RAW).sendmsg([b"b", b"c"], [], 0, path))
                    attempt(lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"d", path))
                """).succeed();

        assertThat(said.lines()).containsExactly("EACCES", "EACCES", "EACCES", "ok", "ok", "ok");
        assertThat(received(forbidden)).isEmpty();
        assertThat(received(allowed)).containsExactly("a", "bc", "d");
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void changingTheAddressMeanwhileGainsNothing(TraceMode trace) throws Exception {
        Path program = host.compile("swap-address", "-pthread");
        try (ServerSocketChannel forbidden = listen("ws");
                ServerSocketChannel unused = listen("wr")) {
            assertThat(race(program, trace, "connect", "wr", "ws")).isEqualTo("both\n");
            assertThat(forbidden.accept()).isNull();
        }
        Process forbidden = receiveDatagrams("ds");
        Process allowed = receiveDatagrams("dr");
        assertThat(race(program, trace, "send", "dr", "ds")).isEqualTo("both\n");
        assertThat(received(forbidden)).isEmpty();
        assertThat(received(allowed)).isNotEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void itsOwnSocketsCarryItsIdentityAndDescriptors(TraceMode trace) throws Exception {
        String said = python(trace, """
                import struct
                server = create_server("/tmp/s", family=AF_UNIX)
                client = socket(AF_UNIX)
                client.connect("/tmp/s")
                peer = server.accept()[0]
                print(struct.unpack("3I", peer.getsockopt(SOL_SOCKET, SO_PEERCRED, 12))[1:] == (os.getuid(), os.getgid()))
                for kind in SOCK_STREAM, SOCK_DGRAM:
                    socketpair(AF_UNIX, kind)
                    out, into = os.pipe()
                    send_fds(client, [b"x"], [into])
                    os.write(recv_fds(peer, 1, 1)[1][0], b"passed")
                    print(os.read(out, 9).decode())
                peer.close()
                signal.signal(signal.SIGPIPE, lambda *_: print("SIGPIPE"))
                attempt(lambda: client.sendmsg([b"x"]))
                web = create_server(("127.0.0.1", 0))
                attempt(lambda: create_connection(web.getsockname()))
                """).succeed();

        assertThat(said.lines()).containsExactly("True", "passed", "passed", "SIGPIPE", "EPIPE", "ok");
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void aDatagramSocketIsPassedOnOnlyIfTheKernelChecksItsSends(TraceMode trace) throws Exception {
        String said = python(trace, """
                ends, passed = socketpair(), socket(AF_UNIX, SOCK_DGRAM)
                server = create_server("/tmp/s", family=AF_UNIX)
                socket(AF_UNIX).connect("/tmp/s")
                by_deputy = server.accept()[0].getsockopt(SOL_SOCKET, SO_PEERCRED) != os.getpid()
                print(by_deputy, end=" ")
                attempt(lambda: send_fds(ends[0], [b"x"], [passed.fileno()]))
                """).succeed();

        assertThat(said).isIn("True EPERM\n", "False ok\n");
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void aConnectThatBlocksStopsNoOtherAndYieldsToASignal(TraceMode trace) throws Exception {
        String said = python(trace, """
                full = create_server("/tmp/full", family=AF_UNIX, backlog=0)
                free = create_server("/tmp/free", family=AF_UNIX)
                socket(AF_UNIX).connect("/tmp/full")
                def interrupt():
                    while not open(f"/proc/self/task/{os.getpid()}/syscall").read().startswith(("42 ", "203 ")):
                        pass
                    attempt(lambda: socket(AF_UNIX).connect("/tmp/free"))
                    signal.pthread_kill(threading.main_thread().ident, signal.SIGALRM)
                signal.signal(signal.SIGALRM, lambda *_: sys.exit(print("interrupted")))
                threading.Thread(target=interrupt).start()
                socket(AF_UNIX).connect("/tmp/full")
                """).succeed();

        assertThat(said.lines()).containsExactly("ok", "interrupted");
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "OFF"})
    void onTheHostsNetworkOnlyItsOwnAbstractSocketsAnswer(TraceMode trace) throws Exception {
        String name = "@" + host.base();
        Process outside = receiveDatagramsAt(name);

        String said = python(trace, """
                name = "\\0" + sys.argv[1]
                attempt(lambda: socket(AF_UNIX, SOCK_DGRAM).connect(name))
                attempt(lambda: socket(AF_UNIX).connect(name + "own"))
                server = create_server(name + "own", family=AF_UNIX)
                attempt(lambda: socket(AF_UNIX).connect(name + "own"))
                """).hostNetwork().succeed();

        assertThat(said.lines()).containsExactly("EPERM", "ECONNREFUSED", "ok");
        assertThat(received(outside)).isEmpty();
    }

    private TestStep python(TraceMode trace, String code) throws IOException {
        return host.command("python3", "-Su", "-c", PRELUDE + code, host.base().toString())
                .trace(trace)
                .visible(host.base())
                .read(host.folder("in"))
                .write(host.folder("out"));
    }

    /** The two paths differ in one byte, so that the address is always one or the other. */
    private String race(Path program, TraceMode trace, String call, String allowed, String forbidden) throws Exception {
        return host.command(
                        program.toString(),
                        call,
                        socketIn(allowed).toString(),
                        socketIn(forbidden).toString())
                .trace(trace)
                .read(program)
                .visible(host.base())
                .write(host.folder(allowed))
                .succeed();
    }

    private Path socketIn(String folder) throws IOException {
        return host.folder(folder).resolve("socket");
    }

    private ServerSocketChannel listen(String folder) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        server.bind(UnixDomainSocketAddress.of(socketIn(folder)), 1000).configureBlocking(false);
        TestHost.chmod(socketIn(folder), "rw-rw-rw-");
        return server;
    }

    private Process receiveDatagrams(String folder) throws IOException {
        return receiveDatagramsAt(socketIn(folder).toString());
    }

    /** Java has no such sockets. It prints what has come once its input ends. */
    private static Process receiveDatagramsAt(String address) throws IOException {
        Process receiver = new ProcessBuilder("/usr/bin/python3", "-Su", "-c", PRELUDE + """
                import select
                os.umask(0)
                inbox = socket(AF_UNIX, SOCK_DGRAM)
                inbox.bind(sys.argv[1].replace("@", "\\0"))
                print()
                sys.stdin.read()
                while select.select([inbox], [], [], 0)[0]:
                    print(inbox.recv(9).decode())
                """, address).start();
        assertThat(receiver.getInputStream().read()).isEqualTo('\n');
        return receiver;
    }

    private static List<String> received(Process receiver) throws IOException {
        receiver.getOutputStream().close();
        return receiver.inputReader(UTF_8).lines().toList();
    }
}
