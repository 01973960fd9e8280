package dev.slotgate.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.slotgate.schemas.egress.AddressRange;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A model's API on loopback. Like many real ones, it quotes the key that it was given. */
final class MockModelApi implements AutoCloseable {
    static final String NAME = "api.model.example";

    private static final String PASSWORD = "throwaway";

    private final HttpsServer server =
            HttpsServer.create(new InetSocketAddress(AddressRange.address("127.0.0.1"), 0), 0);
    private final List<String> keys = new CopyOnWriteArrayList<>();

    /** Only takes a port. */
    MockModelApi() throws IOException {}

    String destination() {
        return NAME + ":" + server.getAddress().getPort();
    }

    List<String> keysSeen() {
        return keys;
    }

    /** Writes its self-signed certificate to the file. */
    void start(Path certificate) throws IOException {
        Path file = certificate.resolveSibling("mock-api.p12");
        try {
            Process keytool = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin/keytool")
                                    .toString(),
                            "-genkeypair",
                            "-keyalg",
                            "EC",
                            "-alias",
                            NAME,
                            "-dname",
                            "CN=" + NAME,
                            "-ext",
                            "san=dns:" + NAME,
                            "-storepass",
                            PASSWORD,
                            "-keystore",
                            file.toString())
                    .start();
            if (keytool.onExit().join().exitValue() != 0) {
                throw new IOException("keytool could not make a certificate");
            }
            KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            Files.write(certificate, store.getCertificate(NAME).getEncoded());
            KeyManagerFactory identity = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            identity.init(store, PASSWORD.toCharArray());
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(identity.getKeyManagers(), null, null);
            server.setHttpsConfigurator(new HttpsConfigurator(tls));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
        server.createContext("/", exchange -> {
            String key = String.valueOf(exchange.getRequestHeaders().getFirst("x-api-key"));
            keys.add(key);
            byte[] answer = ("the model says hello to the holder of " + key + "\n").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, answer.length);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write(answer);
            }
        });
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
