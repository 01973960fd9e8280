/** The pages for people. They only read, and are rendered on the server. */
@NullMarked
package dev.slotgate.audit.console;

import org.jspecify.annotations.NullMarked;
