/** Opens the TLS to a destination that a secret is bound to: the step's placeholder becomes the secret, and no response shows it. */
@NullMarked
package dev.slotgate.proxy.secrets;

import org.jspecify.annotations.NullMarked;
