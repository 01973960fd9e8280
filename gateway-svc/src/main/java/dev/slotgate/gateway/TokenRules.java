package dev.slotgate.gateway;

import dev.slotgate.events.Denial;
import dev.slotgate.events.Request;
import dev.slotgate.events.Stage;
import dev.slotgate.keys.GatewayToken;
import dev.slotgate.policy.Names;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Digests;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.Subject;
import dev.slotgate.schemas.Text;
import java.time.Instant;
import java.util.Map;

/** Whom a token acts for. Admission then makes every other witness of the request agree with its {@code user}. */
final class TokenRules {
    private static final int ECHOED_LABEL_CHARS = 4096;

    private TokenRules() {}

    /** The request, with its user filled in where the token has only one. */
    static Request apply(GatewayToken token, Request request) throws RefusedException {
        String user = request.getUser() == null && token.users().size() == 1
                ? token.users().get(0)
                : request.getUser();
        String own = "the token " + token.name();
        if (user == null) {
            throw refusal(own + " acts for several users, and the request names none", "set user");
        }
        if (!token.isForAnyUser() && !token.users().contains(user)) {
            throw refusal(
                    own + " does not act for " + Names.quote(user),
                    "set user to one of " + String.join(", ", token.users()) + ", or use another token");
        }
        if (!token.isForAnyUser() && request.getAccount() != null) {
            throw refusal(own + " acts for named users, and may not ask for the app account", "leave account out");
        }
        return Request.newBuilder(request).setUser(user).build();
    }

    /** For the audit trail. Nothing of the request has been checked, so all that is repeated is cut short. */
    static Denial denial(Request request, Refusal refusal) {
        String user = request.getUser() == null ? null : cut(request.getUser());
        Map<String, String> labels =
                request.getLabels().toString().length() > ECHOED_LABEL_CHARS ? Map.of() : request.getLabels();
        // With the message in its id, the refusals of two tokens stay apart.
        String identity = Digests.id(Requests.fingerprint(request), refusal.message());
        return new Subject(cut(request.getId()), identity, cut(request.getKind()), null, user, null, labels)
                .denial(Stage.ADMISSION, Instant.now(), refusal);
    }

    private static String cut(String text) {
        return Text.shorten(text, Requests.MAX_ID_LENGTH);
    }

    private static RefusedException refusal(String message, String fix) {
        return Refusal.of(Code.TOKEN_NOT_ALLOWED, message, fix).exception();
    }
}
