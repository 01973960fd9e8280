package dev.slotgate.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slotgate.schemas.AbsolutePath;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Certificate authorities, and the files and variables through which a step's programs come to trust them. */
public record Authorities(List<Certificate> certificates) {
    private static final AbsolutePath PEM_FILE = AbsolutePath.of("/slotgate/authorities.pem");
    private static final AbsolutePath JAVA_FILE = AbsolutePath.of("/slotgate/authorities.jks");
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]+)-----END CERTIFICATE-----");

    /** Debian's and most others', Fedora's, and openSUSE's. */
    private static final List<Path> BUNDLES = Stream.of(
                    "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")
            .map(Path::of)
            .toList();

    /** Each runtime has a store of its own. */
    private static final List<String> VARIABLES = List.of(
            "SSL_CERT_FILE",
            "REQUESTS_CA_BUNDLE",
            "CURL_CA_BUNDLE",
            "GIT_SSL_CAINFO",
            "NODE_EXTRA_CA_CERTS",
            "PIP_CERT",
            "AWS_CA_BUNDLE",
            "CARGO_HTTP_CAINFO",
            "DENO_CERT",
            "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH");

    /** The host's, and those in a PEM or DER file. */
    public static Authorities ofHostAnd(Optional<AbsolutePath> file) throws IOException {
        Optional<Path> bundle = hostBundle();
        Authorities hosts = bundle.isPresent() ? in(Files.readAllBytes(bundle.get())) : new Authorities(List.of());
        if (file.isEmpty()) {
            return hosts;
        }
        Path path = Path.of(file.get().toString());
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new IOException(path + " is not a file that can be read");
        }
        Authorities more = in(Files.readAllBytes(path));
        if (more.certificates.isEmpty()) {
            throw new IOException(path + " holds no certificate");
        }
        return hosts.and(more);
    }

    /** What is no certificate is left out, so a private key beside one never reaches a step. */
    public static Authorities in(byte[] file) {
        // Without its NULs, UTF-16 reads as ASCII.
        List<byte[]> blocks = PEM.matcher(new String(file, ISO_8859_1).replace("\0", ""))
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
        return new Authorities((blocks.isEmpty() ? List.of(file) : blocks)
                .stream().flatMap(Authorities::parse).toList());
    }

    private static Stream<Certificate> parse(byte[] der) {
        try {
            return Stream.of(
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der)));
        } catch (CertificateException e) {
            return Stream.empty();
        }
    }

    public Authorities and(Authorities more) {
        return new Authorities(
                Stream.concat(certificates.stream(), more.certificates.stream()).toList());
    }

    public String pem() throws IOException {
        StringBuilder text = new StringBuilder();
        try {
            for (Certificate certificate : certificates) {
                text.append("-----BEGIN CERTIFICATE-----\n")
                        .append(Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded()))
                        .append("\n-----END CERTIFICATE-----\n");
            }
        } catch (CertificateException e) {
            throw new IOException(e);
        }
        return text.toString();
    }

    /** One of them covers the host's own bundle, for programs that heed no variable. */
    public Map<AbsolutePath, byte[]> files() throws IOException {
        byte[] pem = pem().getBytes(UTF_8);
        Map<AbsolutePath, byte[]> files = new HashMap<>(Map.of(PEM_FILE, pem, JAVA_FILE, javaStore()));
        Optional<Path> bundle = hostBundle();
        if (bundle.isPresent()) {
            files.put(AbsolutePath.of(bundle.get().toRealPath().toString()), pem);
        }
        return files;
    }

    /** Points a step's programs at {@link #files}. What its request has set stays. */
    public static void addTo(Map<String, String> environment) {
        VARIABLES.forEach(name -> environment.putIfAbsent(name, PEM_FILE.toString()));
        environment.merge(
                "JAVA_TOOL_OPTIONS", "-Djavax.net.ssl.trustStore=" + JAVA_FILE, (theirs, ours) -> ours + " " + theirs);
    }

    private byte[] javaStore() throws IOException {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            for (Certificate certificate : certificates) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, "changeit".toCharArray());
            return bytes.toByteArray();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static Optional<Path> hostBundle() {
        return BUNDLES.stream().filter(Files::isReadable).findFirst();
    }
}
