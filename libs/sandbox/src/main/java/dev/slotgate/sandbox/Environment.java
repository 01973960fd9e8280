package dev.slotgate.sandbox;

import dev.slotgate.events.Place;
import dev.slotgate.hostfs.CheckedPath;
import dev.slotgate.sandbox.grants.OpenGrants;
import dev.slotgate.sandbox.network.Authorities;
import dev.slotgate.sandbox.secrets.Secrets;
import dev.slotgate.sandbox.step.EgressSetup;
import dev.slotgate.sandbox.step.Step;
import dev.slotgate.schemas.AbsolutePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A step's whole environment. Nothing of the service's own is in it. */
final class Environment {
    private static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final Pattern COUNT = Pattern.compile("[0-9]{1,6}");

    private Environment() {}

    static Map<String, String> of(
            ApprovedLaunch launch, OpenGrants grants, AbsolutePath home, Secrets secrets, EgressSetup egress) {
        String account = launch.approved().getAccount().getName();
        Map<String, String> env = new LinkedHashMap<>();
        env.put("PATH", PATH);
        env.put("HOME", home.toString());
        env.put("USER", account);
        env.put("LOGNAME", account);
        env.put("LANG", "C.UTF-8");
        env.put("TMPDIR", "/tmp");
        // Each prevents an attempt that nobody asked for and that would be denied.
        env.put("GIT_OPTIONAL_LOCKS", "0");
        env.put("npm_config_update_notifier", "false");
        env.put("PIP_DISABLE_PIP_VERSION_CHECK", "1");
        if (launch.request().getTerminal()) {
            env.put("TERM", "xterm-256color");
        }
        if (!launch.policy().isPersonal()) {
            env.put("SLOTGATE_WORKSPACE", launch.policy().workspace().toString());
        }
        Place outputDir = launch.approved().getOutputDir();
        if (outputDir != null) {
            env.put("STEP_OUTPUT_DIR", outputDir.getPath());
        }
        ScopeGrant.of(launch).ifPresent(scope -> {
            env.put("BROWSER_SOCKET_DIR", scope.dir().toString());
            env.put("BROWSER_ARTIFACTS_DIR", scope.staging().toString());
        });
        env.putAll(launch.request().getEnv());
        env.putAll(secrets.environment());
        if (!egress.files().isEmpty()) {
            Authorities.addTo(env);
        }
        markSafeForGit(env, grants);
        return env;
    }

    /**
     * Git refuses a repository that another account owns, and granted folders belong to the service. The entries go
     * after any that the request has set.
     */
    private static void markSafeForGit(Map<String, String> env, OpenGrants grants) {
        String given = env.getOrDefault("GIT_CONFIG_COUNT", "0");
        int count = COUNT.matcher(given).matches() ? Integer.parseInt(given) : 0;
        Stream<String> granted = Stream.concat(grants.write().stream(), grants.read().stream())
                .filter(CheckedPath::directory)
                .map(grant -> grant.path().toString());
        // Before 2.46, git has no other way to name the repositories below a folder. A step can read only granted ones.
        List<String> safe = Stream.concat(granted, Stream.of("*")).toList();
        for (String folder : safe) {
            env.put("GIT_CONFIG_KEY_" + count, "safe.directory");
            env.put("GIT_CONFIG_VALUE_" + count, folder);
            count++;
        }
        env.put("GIT_CONFIG_COUNT", Integer.toString(count));
        // Git drops those variables before it reads the source of a local clone, fetch or push, but keeps this one.
        env.putIfAbsent("GIT_CONFIG_SYSTEM", Step.GIT_CONFIG.toString());
    }
}
