package dev.slotgate.proxy.tunnel;

import dev.slotgate.schemas.egress.EgressDestination;
import dev.slotgate.schemas.egress.EgressEvent.Reason;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds the names that a step sends to the one that it connected to. One server often answers for many. */
public final class ClaimedNames {
    private static final Pattern ABSOLUTE = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*://([^/?#]*).*", Pattern.DOTALL);
    private static final int LONGEST_LINE = 32 * 1024;
    private static final int MOST_HEADER_BYTES = 64 * 1024;

    private ClaimedNames() {}

    public static HttpDecoderConfig httpLimits() {
        return new HttpDecoderConfig()
                .setMaxInitialLineLength(LONGEST_LINE)
                .setMaxHeaderSize(MOST_HEADER_BYTES)
                .setMaxChunkSize(1 << 20);
    }

    public static void require(HttpObject part, EgressDestination destination) {
        if (part.decoderResult().isFailure()) {
            throw Rejection.malformed("its HTTP is malformed, or has over 64 KiB of headers");
        }
        if (part instanceof HttpRequest request) {
            request.headers().getAll(HttpHeaderNames.HOST).forEach(host -> requireAuthority(host, destination));
            String target = request.uri();
            Matcher absolute = ABSOLUTE.matcher(target);
            if (!target.startsWith("/") && !target.equals("*")) {
                requireAuthority(absolute.matches() ? absolute.group(1) : target, destination);
            }
        }
    }

    static void requireAuthority(String hostAndPort, EgressDestination destination) {
        require(hostAndPort.replaceFirst(":[0-9]{0,5}$", ""), destination);
    }

    static void require(String sent, EgressDestination destination) {
        String name = EgressDestination.nameIn(sent)
                .orElseThrow(() -> Rejection.malformed("the name that it sent is no host's"));
        if (!name.equals(destination.host())) {
            throw new Rejection(Reason.OTHER_NAME, name);
        }
    }
}
