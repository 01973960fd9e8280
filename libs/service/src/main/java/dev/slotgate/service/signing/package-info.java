/** Ed25519 signatures on decisions, with keys in the PEM files that OpenSSL reads and writes. */
@NullMarked
package dev.slotgate.service.signing;

import org.jspecify.annotations.NullMarked;
