package dev.slotgate.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.slotgate.client.SlotgateClient;
import dev.slotgate.events.Denial;
import dev.slotgate.events.Request;
import dev.slotgate.events.Result;
import dev.slotgate.keys.GatewayToken;
import dev.slotgate.policy.reading.Entry;
import dev.slotgate.policy.reading.RequestReader;
import dev.slotgate.schemas.Codec;
import dev.slotgate.schemas.EventJson;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.service.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One posted request, from its body to its answer. Its methods run on the connection's event loop, unless they say otherwise. */
final class Call {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);

    /** JSON spells a request in more bytes than Avro does. */
    private static final int MOST_BODY_BYTES = 4 * Requests.MAX_BYTES;

    private static final Duration USUAL_WAIT = Duration.ofSeconds(60);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(20);
    private static final Duration PING = Duration.ofSeconds(15);

    /** What a call needs of the service. All are used off the event loop. */
    record Backend(BrokerLink broker, SharedAttempts attempts, Consumer<Denial> audit) {}

    private final RoutingContext http;
    private final Context context;
    private final GatewayToken token;
    private final TokenQuota quota;
    private final Backend backend;
    private final Duration wait;
    private final Optional<EventStream> stream;
    private final Promise<Void> over = Promise.promise();
    private Buffer body = Buffer.buffer();
    private volatile @Nullable String id;
    private @Nullable CompletableFuture<Result> result;
    private int received;
    private long timer = -1;
    private boolean answered;

    Call(RoutingContext http, Tokens.Bearer bearer, Backend backend) throws HttpError {
        this.http = http;
        this.context = http.vertx().getOrCreateContext();
        this.token = bearer.token();
        this.quota = bearer.quota();
        this.backend = backend;
        this.wait = waitIn(http);
        boolean streams = String.valueOf(http.request().getHeader("Accept"))
                .toLowerCase(Locale.ROOT)
                .contains(EventStream.TYPE);
        this.stream = streams ? Optional.of(new EventStream(context, http.response())) : Optional.empty();
    }

    /** A longer wait is cut short, since the server closes a connection that has been idle for half an hour. */
    private static Duration waitIn(RoutingContext http) throws HttpError {
        String query = requireNonNullElse(http.request().query(), "");
        if (query.isEmpty()) {
            return USUAL_WAIT;
        }
        if (!query.matches("wait=[0-9]{1,18}([.][0-9]{1,20})?")) {
            throw HttpError.invalid("the only parameter is wait, a number of seconds from 0 on");
        }
        double seconds = Double.parseDouble(query.substring("wait=".length()));
        return Duration.ofMillis(Math.min(Math.round(seconds * 1000), LONGEST_WAIT.toMillis()));
    }

    GatewayToken token() {
        return token;
    }

    /** The future completes once the answer has left or the caller has gone, so an answer that nobody reads keeps its place. */
    Future<Void> begin() throws HttpError {
        quota.open();
        http.addEndHandler(end -> {
            if (end.failed()) {
                abandon();
                over.tryComplete();
            }
        });
        HttpServerRequest request = http.request();
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            http.response().writeContinue();
        }
        request.handler(this::receive);
        request.endHandler(end -> {
            byte[] json = body.getBytes();
            body = Buffer.buffer(0);
            if (!answered) {
                context.executeBlocking(() -> submit(json), false)
                        .onSuccess(this::await)
                        .onFailure(this::failFor);
            }
        });
        return over.future().andThen(done -> quota.close(received));
    }

    private void receive(Buffer piece) {
        if (answered) {
            return;
        }
        try {
            if (received + piece.length() > MOST_BODY_BYTES) {
                throw HttpError.tooLarge();
            }
            quota.receive(piece.length());
            received += piece.length();
            body.appendBuffer(piece);
        } catch (HttpError e) {
            fail(e);
        }
    }

    /** On a worker thread. */
    private SlotgateClient.Receipt submit(byte[] json) throws HttpError, IOException {
        Entry entry = RequestReader.one(json);
        if (entry instanceof Entry.Refused refused) {
            throw HttpError.invalid(String.valueOf(refused.result().getMessage()));
        }
        Request written = ((Entry.Sendable) entry).request();
        if (Codec.encode(written).length > Requests.MAX_BYTES) {
            throw HttpError.tooLarge();
        }
        // First, since a refusal that cannot be audited would wait in memory.
        SlotgateClient client = backend.broker().client();
        Request request;
        try {
            request = TokenRules.apply(token, written);
        } catch (RefusedException e) {
            backend.audit().accept(TokenRules.denial(written, e.refusal()));
            throw new HttpError(
                    403,
                    e.refusal().code().name(),
                    e.refusal().message() + ": " + e.refusal().fix());
        }
        id = request.getId();
        String sender = "token " + token.name();
        String fingerprint = Requests.fingerprint(request);
        Supplier<SlotgateClient.Receipt> send = () -> backend.attempts()
                .join(fingerprint + request.getId() + " " + sender, () -> client.submit(request, sender));
        // Output that no host has marked as this very request's could be another token's.
        return stream.isPresent() ? client.watch(request.getId(), fingerprint::equals, stream.get(), send) : send.get();
    }

    private void await(SlotgateClient.Receipt receipt) {
        result = receipt.result();
        if (answered) {
            abandon();
            return;
        }
        Future.fromCompletionStage(receipt.result(), context)
                .onSuccess(outcome -> answer(200, "result", EventJson.of(outcome)))
                .onFailure(cause -> fail(HttpError.brokerAway()));
        Future.fromCompletionStage(receipt.accepted(), context).onSuccess(accepted -> beginWaiting());
    }

    private void beginWaiting() {
        if (answered) {
            return;
        }
        if (stream.isPresent()) {
            stream.get().ping();
            timer = http.vertx()
                    .setPeriodic(PING.toMillis(), tick -> stream.get().ping());
        } else {
            timer = http.vertx()
                    .setTimer(
                            Math.max(1, wait.toMillis()),
                            late -> answer(202, "", EventJson.of(Map.of("id", requireNonNull(id)))));
        }
    }

    private void failFor(Throwable cause) {
        if (cause instanceof HttpError error) {
            fail(error);
        } else {
            LOG.error("A call failed inside the gateway", cause);
            fail(new HttpError(500, "INTERNAL_ERROR", "the gateway failed; its log says why"));
        }
    }

    /** From any thread. */
    void interrupt(HttpError error) {
        context.runOnContext(later -> fail(error));
    }

    private void fail(HttpError error) {
        answer(error.status(), "error", error.json(id));
    }

    /** Only the first answer counts. A stream that has begun takes it as its last event. */
    private void answer(int status, String event, String json) {
        if (answered) {
            return;
        }
        abandon();
        if (stream.isPresent() && (status == 200 || http.response().headWritten())) {
            Meters.gatewayAnswered(status);
            stream.get().end(event, json).onComplete(sent -> over.tryComplete());
        } else {
            Replies.json(http, status, json).onComplete(sent -> over.tryComplete());
        }
    }

    /** The caller has its answer, or has gone. The request goes on. */
    private void abandon() {
        answered = true;
        body = Buffer.buffer(0);
        http.vertx().cancelTimer(timer);
        if (result != null) {
            result.cancel(false);
        }
    }
}
