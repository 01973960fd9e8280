/** What a client in another language needs: its settings and the schemas. */
@NullMarked
package dev.slotgate.cli.clients;

import org.jspecify.annotations.NullMarked;
