package dev.slotgate.policy.format;

import static dev.slotgate.policy.Names.quote;

import dev.slotgate.events.ExpectedDenial;
import dev.slotgate.events.Request;
import dev.slotgate.policy.Expectation;
import dev.slotgate.policy.LaunchSettings;
import dev.slotgate.policy.Names;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Access;
import dev.slotgate.schemas.Code;
import dev.slotgate.schemas.Keyword;
import dev.slotgate.schemas.Kind;
import dev.slotgate.schemas.Limit;
import dev.slotgate.schemas.Network;
import dev.slotgate.schemas.Refusal;
import dev.slotgate.schemas.RefusedException;
import dev.slotgate.schemas.Requests;
import dev.slotgate.schemas.TraceMode;
import dev.slotgate.schemas.Transport;
import dev.slotgate.schemas.egress.EgressDestination;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a malformed request, naming the field. No message quotes a value of {@code env} or {@code stdin}, and maps
 * are checked in the order of their keys, so that equal requests meet the same fault first.
 */
public final class RequestFormat {
    /** About 68 years, which no clock that counts in nanoseconds overflows on. */
    private static final long MAX_SECONDS = Integer.MAX_VALUE;

    private static final int MAX_DESTINATIONS = 256;
    private static final int MAX_EXPECTATIONS = 256;

    private RequestFormat() {}

    public static void check(Request request) throws RefusedException {
        Sizes.check(request);
        Characters.check(request);
        checkKeyword("kind", Kind.class, request.getKind());
        Fields.check(Keyword.of(Kind.class, request.getKind()), request);
        checkKeywords(request);
        checkNames(request);
        checkVariables(request);
        checkNumbers(request);
        checkPaths(request);
        checkLaunch(request);
        checkEgress(request);
        checkExpectations(request);
    }

    static RefusedException invalid(String message, String fix) {
        return Refusal.of(Code.INVALID_REQUEST, message, fix).exception();
    }

    private static void checkKeywords(Request request) throws RefusedException {
        checkKeyword("network", Network.class, request.getNetwork());
        checkKeyword("trace", TraceMode.class, request.getTrace());
        checkKeyword("access", Access.class, request.getAccess());
        checkKeyword("transport", Transport.class, request.getTransport());
        String account = request.getAccount();
        if (account != null && !account.equalsIgnoreCase(Requests.APP_ACCOUNT)) {
            throw invalid("account cannot be " + quote(account), "set account to app, or name a slot with slot");
        }
    }

    private static <K extends Enum<K> & Keyword> void checkKeyword(String field, Class<K> type, @Nullable String word)
            throws RefusedException {
        if (word != null && Keyword.parse(type, word).isEmpty()) {
            throw invalid(field + " cannot be " + quote(word), "set " + field + " to one of: " + Keyword.choices(type));
        }
    }

    private static void checkNames(Request request) throws RefusedException {
        checkIdentifier("id", request.getId());
        checkIdentifier("target", request.getTarget());
        checkIdentifier("within", request.getWithin());
        if (request.getId().equals(request.getWithin())) {
            throw invalid("a launch cannot run within itself", "give this request an id of its own");
        }
        checkIdentifier("connection", request.getConnection());
        String user = request.getUser();
        if (user != null && !Names.isFileName(user)) {
            throw invalid("user cannot be " + quote(user), "use a name of " + Names.FILE_NAME_RULE);
        }
        for (String label : new TreeSet<>(request.getLabels().keySet())) {
            checkIdentifier("a name in labels", label);
        }
    }

    private static void checkIdentifier(String field, @Nullable String text) throws RefusedException {
        if (text != null && (!Names.isOneLine(text) || text.length() > Requests.MAX_ID_LENGTH)) {
            throw invalid(
                    field + " cannot be " + quote(text),
                    "use 1 to " + Requests.MAX_ID_LENGTH + " characters, none of them a control character");
        }
    }

    private static void checkVariables(Request request) throws RefusedException {
        for (String variable : new TreeSet<>(request.getEnv().keySet())) {
            checkVariable("env", variable);
        }
        for (Map.Entry<String, String> secret : new TreeMap<>(request.getSecrets()).entrySet()) {
            checkVariable("secrets", secret.getKey());
            if (request.getEnv().containsKey(secret.getKey())) {
                throw invalid("both env and secrets set " + quote(secret.getKey()), "remove it from one of them");
            }
            // Not quoted: a sender who misreads the field puts the secret itself here.
            if (!Names.isFileName(secret.getValue())) {
                throw invalid(
                        "secrets gives " + quote(secret.getKey()) + " a name that is not a file's",
                        "name a file in the owner's secrets folder: " + Names.FILE_NAME_RULE);
            }
        }
    }

    private static void checkVariable(String field, String name) throws RefusedException {
        if (!Names.isOneLine(name) || name.contains("=")) {
            throw invalid(
                    field + " cannot set a variable named " + quote(name),
                    "use a name that is not empty and has no = or control character");
        }
    }

    private static void checkNumbers(Request request) throws RefusedException {
        checkRange("timeoutSeconds", request.getTimeoutSeconds(), 0, MAX_SECONDS);
        checkRange("leaseSeconds", request.getLeaseSeconds(), 1, MAX_SECONDS);
        for (Limit limit : Limit.values()) {
            Optional<Double> wrong = limit.in(request.getLimits()).filter(value -> !limit.allows(value));
            if (wrong.isPresent()) {
                throw invalid(
                        limit + " cannot be " + Limit.spell(wrong.get()), "use " + limit.range() + ", or leave it out");
            }
        }
    }

    private static void checkRange(String field, @Nullable Long value, long min, long max) throws RefusedException {
        if (value != null && (value < min || value > max)) {
            throw invalid(
                    field + " cannot be " + value, "use a number from " + min + " to " + max + ", or leave it out");
        }
    }

    private static void checkPaths(Request request) throws RefusedException {
        for (WrittenPath path : WrittenPath.allIn(request)) {
            if (path.text().isEmpty()) {
                throw invalid(path.field() + " holds an empty path", "write the path, or leave it out");
            }
        }
    }

    private static void checkLaunch(Request request) throws RefusedException {
        if (!request.getCommand().isEmpty() && request.getCommand().get(0).isEmpty()) {
            throw invalid("command starts with an empty string", "put the program first, then its arguments");
        }
        if (!request.getOutputs().isEmpty() && request.getOutputDir() == null) {
            throw invalid("outputs needs outputDir", "set outputDir to the folder that the step writes them in");
        }
        TraceMode trace = LaunchSettings.of(request).trace();
        if (request.getFailOnDenial() && trace != TraceMode.FULL) {
            throw invalid(
                    "failOnDenial needs trace full, because trace " + trace.word() + " does not see every denial",
                    "leave trace out, or drop failOnDenial");
        }
    }

    private static void checkEgress(Request request) throws RefusedException {
        if (request.getEgress().size() > MAX_DESTINATIONS) {
            throw invalid("egress has more than " + MAX_DESTINATIONS + " entries", "name a domain with *.NAME");
        }
        for (String entry : request.getEgress()) {
            destination("egress", entry);
        }
        if (!request.getEgress().isEmpty() && LaunchSettings.of(request).network() == Network.HOST) {
            throw invalid("egress cannot narrow network: host", "leave network out");
        }
        String asked = request.getDestination();
        if (asked != null
                && Keyword.of(Kind.class, request.getKind()) == Kind.EXPLAIN
                && destination("destination", asked).isWildcard()) {
            throw invalid("destination cannot be a wildcard", "ask about one host");
        }
    }

    private static void checkExpectations(Request request) throws RefusedException {
        if (request.getExpectedDenials().size() > MAX_EXPECTATIONS) {
            throw invalid(
                    "expectedDenials has more than " + MAX_EXPECTATIONS + " entries",
                    "name the folders that hold the paths");
        }
        for (ExpectedDenial entry : request.getExpectedDenials()) {
            try {
                Expectation.of(entry, AbsolutePath.ROOT);
            } catch (IllegalArgumentException e) {
                throw invalid(
                        "an entry of expectedDenials " + e.getMessage(), "give each a code, a path or a destination");
            }
        }
    }

    private static EgressDestination destination(String field, String written) throws RefusedException {
        try {
            return EgressDestination.parse(written);
        } catch (IllegalArgumentException e) {
            throw invalid(
                    field + " has " + quote(written) + ", which " + e.getMessage(), "write NAME, NAME:PORT or *.NAME");
        }
    }
}
