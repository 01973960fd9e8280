package dev.slotgate.audit.access;

import dev.slotgate.keys.ConsolePasses;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

/** Trades a link's pass, or the token, for a cookie. The service keeps no sessions. */
@Path("/")
public final class SignIn {
    public static final String HTML = "text/html;charset=UTF-8";

    private static final Pattern OWN_PAGE = Pattern.compile("/[a-z]*(\\?\\p{Graph}*)?");

    @CheckedTemplate(basePath = "console")
    static final class Templates {
        private Templates() {}

        static native TemplateInstance signIn(String next, String problem);

        static native TemplateInstance noSuchPage();
    }

    private final BearerToken token;

    SignIn(BearerToken token) {
        this.token = token;
    }

    static String form(String next, String problem) {
        return Templates.signIn(next, problem).render();
    }

    static String noSuchPage() {
        return Templates.noSuchPage().render();
    }

    /** The cookie is the link's own pass, so that no pass can be used to get a later one. */
    @GET
    @Path("sign-in")
    public Response byLink(@QueryParam("pass") @DefaultValue("") String pass, HttpServerRequest request) {
        return token.passes().admits(pass, Instant.now())
                ? redirect("/", pass, ConsolePasses.LIFETIME, request)
                : refusal("/", pass.isEmpty() ? "" : "That link has expired, or is another instance's.");
    }

    @POST
    @Path("sign-in")
    public Response byToken(
            @FormParam("token") @DefaultValue("") String typed,
            @FormParam("next") @DefaultValue("/") String next,
            HttpServerRequest request) {
        String page = OWN_PAGE.matcher(next).matches() ? next : "/";
        return token.is(typed)
                ? redirect(page, token.passes().issue(Instant.now()), ConsolePasses.LIFETIME, request)
                : refusal(page, "That is not this instance's token.");
    }

    @POST
    @Path("sign-out")
    public Response signOut(HttpServerRequest request) {
        return redirect("/", "", Duration.ZERO, request);
    }

    private Response redirect(String page, String pass, Duration kept, HttpServerRequest request) {
        boolean overTls = request.isSSL() || "https".equalsIgnoreCase(request.getHeader("X-Forwarded-Proto"));
        String cookie = "%s=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Lax%s"
                .formatted(token.passes().cookieName(), pass, kept.toSeconds(), overTls ? "; Secure" : "");
        return Response.status(Response.Status.SEE_OTHER)
                .header(HttpHeaders.LOCATION, page)
                .header(HttpHeaders.SET_COOKIE, cookie)
                .build();
    }

    private static Response refusal(String next, String problem) {
        return Response.ok(form(next, problem), HTML)
                .status(Response.Status.UNAUTHORIZED)
                .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                .build();
    }
}
