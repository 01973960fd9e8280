package dev.slotgate.policy;

import dev.slotgate.events.Scope;
import dev.slotgate.schemas.AbsolutePath;
import dev.slotgate.schemas.Digests;

/**
 * Where one owner's connection keeps its browser's sockets and screenshots. The name derives from both, so no request
 * can name another owner's scope, and it has one length, so socket paths stay short whatever the ids. A scope is open
 * exactly while its folder exists.
 */
public record BrowserScope(String name, AbsolutePath dir) {
    public static final String STAGING = "artifacts";

    public static BrowserScope of(Policy policy, String owner, String connection) {
        String name = "session-" + Digests.id(owner, connection).substring(0, 16) + "--browser";
        return new BrowserScope(name, policy.scopeRoot().resolve(name));
    }

    public AbsolutePath staging() {
        return dir.resolve(STAGING);
    }

    public Scope event() {
        return new Scope(name, dir.toString(), staging().toString());
    }
}
