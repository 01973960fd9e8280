/** The process that reads what steps send, for an instance or a personal run: egress-svc's work, and decoding images. */
@NullMarked
package dev.slotgate.unprivileged;

import org.jspecify.annotations.NullMarked;
