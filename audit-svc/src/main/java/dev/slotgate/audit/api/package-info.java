/** The audit trail over HTTP, behind a bearer token. */
@NullMarked
package dev.slotgate.audit.api;

import org.jspecify.annotations.NullMarked;
