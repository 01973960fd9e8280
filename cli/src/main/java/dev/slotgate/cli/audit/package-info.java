/** The audit commands: searches through audit-svc's API, and the topic itself. */
@NullMarked
package dev.slotgate.cli.audit;

import org.jspecify.annotations.NullMarked;
